"""The clauses before the first stanza."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ontocarve.formats import functional
from ontocarve.formats.obo import syntax
from ontocarve.formats.obo.annotations import AnnotationMapping
from ontocarve.formats.obo.stanzas import Clause, syntax_error
from ontocarve.formats.obo.syntax import ClauseError
from ontocarve.formats.obo.tags import SCOPES, UNDEFINED, UNDESCRIBED
from ontocarve.owl import axioms as ax
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import AnnotationProperty, Literal
from ontocarve.owl.ontology import Ontology

_DIRECTIVES = ("ontology", "idspace", "import")


def setting(clauses: Iterable[Clause], tag: str) -> str | None:
    return next((syntax.free_text(value)[0] for _, found, value in clauses if found == tag and value), None)


def idspaces(clauses: Iterable[Clause]) -> dict[str, str]:
    found = {}
    for line, tag, value in clauses:
        if tag == "idspace":
            words, _ = syntax.tokens(value)
            if len(words) < 2:
                raise syntax_error(line, "idspace takes a prefix and a namespace")
            found[words[0].text] = words[1].text
    return found


@dataclass
class Header:
    mapping: AnnotationMapping
    annotations: list[ax.Annotation] = field(default_factory=list)
    axioms: list[ax.Axiom] = field(default_factory=list)
    embedded_axioms: list[ax.Axiom] = field(default_factory=list)
    embedded: Ontology = field(default_factory=Ontology)
    """The last `owl-axioms` document, whose own header has what OBO's could not hold."""

    def add(self, tag: str, value: str) -> None:
        if tag == "owl-axioms":
            self._embed(value)
        elif tag in ("subsetdef", "synonymtypedef"):
            self._define(tag, value)
        elif tag not in _DIRECTIVES:
            stated = self.mapping.assertion("comment" if tag == "remark" else tag)("", value)
            self.annotations.append(
                ax.Annotation(stated.property, stated.value, annotations=stated.annotations)
            )

    def _embed(self, value: str) -> None:
        try:
            self.embedded = functional.parse(syntax.unescape(value))
        except InputError as error:
            raise ClauseError(f"in its owl-axioms: {error.detail.rstrip('.')}") from error
        self.embedded_axioms += self.embedded.axioms
        self.annotations += self.embedded.annotations

    def _define(self, tag: str, value: str) -> None:
        found, rest = syntax.tokens(value)
        words, mapping = [token.text for token in found], self.mapping
        if not words:
            raise ClauseError(f"{tag} takes an id and a description in quotes")
        if rest.endswith(UNDEFINED):
            return
        defined = AnnotationProperty(mapping.iri(words.pop(0)))
        notes = mapping.of_qualifiers(syntax.ending(rest))
        self.axioms.append(ax.SubAnnotationPropertyOf(defined, mapping.property(tag), annotations=notes))
        if tag == "synonymtypedef" and len(words) > 1 and words[-1] in SCOPES:
            scope = mapping.property(words.pop()).iri
            self.axioms.append(ax.AnnotationAssertion(mapping.property("scope"), defined.iri, scope))
        if words and not rest.endswith(UNDESCRIBED):
            described = mapping.property("comment" if tag == "subsetdef" else "name")
            self.axioms.append(ax.AnnotationAssertion(described, defined.iri, Literal(" ".join(words))))
