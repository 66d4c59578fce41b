"""SNOMED CT releases in Release Format 2."""

from ontocarve.formats.rf2.reader import read
from ontocarve.formats.rf2.tables import packages

__all__ = ["packages", "read"]
