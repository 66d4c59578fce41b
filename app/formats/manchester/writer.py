"""One frame per entity. What Protégé's parser would refuse is left out, or it would lose the whole file."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

from msgspec.structs import astuple

from ontocarve.formats.grammar import arguments_of
from ontocarve.formats.losses import with_losses_noted
from ontocarve.formats.manchester.keywords import FACETS, FRAMES
from ontocarve.formats.manchester.rendering import CHARACTERISTIC_WORDS, INFIX, NARY, NEGATIVE_FACTS, Renderer
from ontocarve.formats.manchester.restating import restated
from ontocarve.formats.names import Abbreviations, bracketed, literal_text, usable_prefixes
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl import rules
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.signature import parts
from ontocarve.owl.vocabulary import XSD_STRING

_FRAME_KEYWORDS: dict[type, str] = {kind: keyword for keyword, kind in FRAMES.items()} | {
    ex.AnonymousIndividual: "Individual:"
}
_FRAME_ORDER = list(_FRAME_KEYWORDS)
# The parser tells these from each other by name alone, so of an IRI that is both only the second is written.
_RIVALS: dict[type[ex.Entity], type[ex.Entity]] = {ex.DataProperty: ex.ObjectProperty, ex.Datatype: ex.Class}
_UNANNOTATED = (ax.Declaration, ax.DatatypeDefinition, ax.DLSafeRule)
# Each of these holds one list, so two axioms need two headings.
_SINGLE_SECTIONS = ("DisjointUnionOf", "HasKey", "SubPropertyChain")

Subject = ex.Entity | ex.AnonymousIndividual


class _Entry(NamedTuple):
    subject: ex.Node | None
    """None for an axiom that stands outside the frames."""
    keyword: str
    text: str


def write(ontology: Ontology, out: BinaryIO) -> list[ax.Axiom]:
    prefixes = usable_prefixes(ontology.prefixes)
    frames = _Frames(ontology, Abbreviations(prefixes))
    left_out = [axiom for axiom in dict.fromkeys(ontology.axioms) if not frames.add(restated(axiom))]
    lost = [axiom for axiom in left_out if not frames.holds(restated(ax.bare(axiom)))]
    notes = with_losses_noted(ontology, left_out, lost).annotations
    iris = [ontology.iri, ontology.version_iri] if ontology.iri else []
    header = [
        *(f"Prefix: {name}: {bracketed(namespace)}" for name, namespace in prefixes.items()),
        "",
        " ".join(["Ontology:", *(bracketed(iri) for iri in iris if iri)]),
        *(f"Import: {bracketed(iri)}" for iri in ontology.imports),
        *sorted(frames.annotations((annotation,)).strip(" ") for annotation in notes),
    ]
    out.writelines(f"{line}\n".encode() for lines in (header, frames.lines()) for line in lines)
    return left_out


class _Frames:
    def __init__(self, ontology: Ontology, names: Abbreviations) -> None:
        self._renderer = Renderer(lambda entity: names[entity.iri], lambda value: literal_text(value, names))
        subjects, self._unwritable = set[Subject](), set[ex.Node]()
        for part in parts(*ontology.annotations, *ontology.axioms):
            if isinstance(part, Subject):
                subjects.add(part)
            elif isinstance(part, ex.Literal) and part.datatype != XSD_STRING:
                subjects.add(ex.Datatype(part.datatype))
            elif isinstance(part, ex.Facet) and part.iri not in FACETS.values():
                self._unwritable.add(part)
        for kind, rival in _RIVALS.items():
            self._unwritable |= {
                each for each in subjects if isinstance(each, kind) and rival(each.iri) in subjects
            }
        ordered = sorted(
            subjects - self._unwritable, key=lambda each: (_FRAME_ORDER.index(type(each)), astuple(each))
        )
        self._sections: dict[ex.Node | None, defaultdict[str, set[str]]] = {
            subject: defaultdict(set) for subject in (*ordered, None)
        }
        self._by_iri = {subject.iri: subject for subject in ordered if isinstance(subject, ex.Entity)}

    def add(self, axiom: ax.Axiom) -> bool:
        """Whether the whole axiom could be written. It may be written without its annotations."""
        if isinstance(axiom, ax.Declaration):
            return not axiom.annotations and axiom.entity not in self._unwritable
        entry = self._placed(axiom)
        if entry is None:
            return False
        annotations = () if isinstance(axiom, _UNANNOTATED) else axiom.annotations
        self._sections[entry.subject][entry.keyword].add(self.annotations(annotations) + entry.text)
        return annotations == axiom.annotations

    def holds(self, axiom: ax.Axiom) -> bool:
        """Whether a logical axiom has a place."""
        return isinstance(axiom, ax.LogicalAxiom) and self._placed(axiom) is not None

    def annotations(self, annotations: tuple[ax.Annotation, ...]) -> str:
        if not annotations:
            return ""
        items = [self.annotations(each.annotations) + self._renderer.text(each) for each in annotations]
        return f"Annotations: {', '.join(items)} "

    def lines(self) -> Iterator[str]:
        for subject, sections in self._sections.items():
            if subject is None:
                yield from (f"\n{key}: {item}" for key in sorted(sections) for item in sorted(sections[key]))
                continue
            yield f"\n{_FRAME_KEYWORDS[type(subject)]} {self._renderer.text(subject)}"
            for keyword, items in sorted(sections.items()):
                heading = f"    {keyword}:\n        "
                separator = f"\n{heading}" if keyword in _SINGLE_SECTIONS else ",\n        "
                yield heading + separator.join(sorted(items))

    def _placed(self, axiom: ax.Axiom) -> _Entry | None:
        if self._unwritable and not self._unwritable.isdisjoint(parts(axiom)):
            return None
        entry = self._entry(axiom)
        return entry if entry and entry.subject in self._sections else None

    def _entry(self, axiom: Any) -> _Entry | None:
        """Where an axiom goes. The subject may turn out to be an expression, which has no frame."""
        kind, text, joined = type(axiom), self._renderer.text, self._renderer.joined
        match axiom:
            case ax.AnnotationAssertion(property, about, value):
                subject = self._by_iri.get(about) if isinstance(about, str) else about
                return _Entry(subject, "Annotations", joined((property, value), " ")) if subject else None
            case ax.SubClassOf(sub, ex.Class() as sup) if not isinstance(sub, ex.Class):
                return _Entry(sup, "SuperClassOf", text(sub))
            case ax.SubObjectPropertyOf(ax.ObjectPropertyChain() | ex.ObjectInverseOf() as sub):
                keyword = "SuperPropertyOf" if isinstance(sub, ex.ObjectInverseOf) else "SubPropertyChain"
                return _Entry(axiom.sup, keyword, text(sub))
            case ax.ClassAssertion(expression, individual):
                return _Entry(individual, "Types", text(expression))
            case ax.DLSafeRule():
                return _Entry(None, "Rule", self._renderer.axiom(axiom)) if _is_writable(axiom) else None
            case ax.NaryAxiom():
                return self._nary_entry(axiom)
        if kind in INFIX:
            first, *rest, _ = astuple(axiom)
            items = joined(filter(None, rest))
            return _Entry(first, INFIX[kind], items) if items else None
        if kind in CHARACTERISTIC_WORDS:
            return _Entry(axiom.property, "Characteristics", CHARACTERISTIC_WORDS[kind])
        negation = "not " if kind in NEGATIVE_FACTS else ""
        return _Entry(axiom.subject, "Facts", negation + joined((axiom.property, axiom.value), " "))

    def _nary_entry(self, axiom: ax.NaryAxiom[Any]) -> _Entry | None:
        infix, heading = NARY[type(axiom)]
        operands = arguments_of(axiom)
        if len(operands) == 2:
            for subject, other in (operands, operands[::-1]):
                if isinstance(subject, Subject):
                    return _Entry(subject, infix, self._renderer.text(other))
        return _Entry(None, heading, self._renderer.joined(operands)) if heading else None


def _is_writable(rule: ax.DLSafeRule) -> bool:
    return bool(rule.body and rule.head) and all(map(_is_writable_atom, (*rule.body, *rule.head)))


def _is_writable_atom(atom: rules.Atom) -> bool:
    match atom:
        case rules.ObjectPropertyAtom(property):
            return isinstance(property, ex.ObjectProperty)
        case rules.DataRangeAtom(range, argument):
            return isinstance(range, ex.Datatype | ex.DatatypeRestriction) and isinstance(
                argument, rules.Variable
            )
        case rules.BuiltInAtom(_, arguments):
            return bool(arguments)
    return True
