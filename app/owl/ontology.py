"""An ontology document held in memory, as readers return it and writers take it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct, field

from ontocarve.owl.axioms import Annotation, Axiom

if TYPE_CHECKING:
    from ontocarve.owl.coded import CodedAxioms
    from ontocarve.owl.table import AxiomTable


class Ontology(Struct, frozen=True, kw_only=True):
    iri: str | None = None
    version_iri: str | None = None
    imports: tuple[str, ...] = ()
    annotations: tuple[Annotation, ...] = ()
    axioms: list[Axiom] | AxiomTable | CodedAxioms = field(default_factory=list)
    """May hold an axiom twice; the stored form does not."""
    prefixes: dict[str, str] = field(default_factory=dict)
    """Prefix name, without its colon, to namespace."""
