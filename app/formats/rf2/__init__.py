"""SNOMED CT releases in Release Format 2."""

from ontocarve.formats.rf2.reader import read
from ontocarve.formats.rf2.tables import is_release

__all__ = ["is_release", "read"]
