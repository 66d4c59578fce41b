"""Writes a frame per entity. Axioms that Protégé cannot parse are left out, so that it opens the file."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import filterfalse
from typing import Any, BinaryIO, NamedTuple

from msgspec.structs import astuple

from ontocarve.formats.grammar import arguments_of
from ontocarve.formats.losses import with_losses_noted
from ontocarve.formats.manchester.equivalents import restated
from ontocarve.formats.manchester.keywords import FACETS, FRAMES
from ontocarve.formats.manchester.rendering import CHARACTERISTIC_WORDS, INFIX, NARY, NEGATIVE_FACTS, Renderer
from ontocarve.formats.names import Abbreviations, bracketed, literal_text, usable_prefixes
from ontocarve.formats.outline import Entry, Frame, Level, Outline
from ontocarve.formats.patterns import Pattern, Patterns
from ontocarve.formats.slot_values import Values
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl import rules
from ontocarve.owl.coded import CodedAxioms
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.signature import parts, signature
from ontocarve.owl.vocabulary import XSD_STRING

_FRAME_KEYWORDS: dict[type, str] = {kind: keyword for keyword, kind in FRAMES.items()} | {
    ex.AnonymousIndividual: "Individual:"
}
_FRAME_ORDER = list(_FRAME_KEYWORDS)
# The parser tells these kinds apart only by name, so an IRI that has both is written as the second.
_PUNNED_WITH: dict[type[ex.Entity], type[ex.Entity]] = {
    ex.DataProperty: ex.ObjectProperty,
    ex.Datatype: ex.Class,
}
_UNANNOTATED = (ax.Declaration, ax.DatatypeDefinition, ax.DLSafeRule)
# Each of these holds one list, so two axioms need two headings.
_SINGLE_SECTIONS = ("DisjointUnionOf", "HasKey", "SubPropertyChain")

Subject = ex.Entity | ex.AnonymousIndividual


class _Place(NamedTuple):
    subject: ex.Node | None
    """None for an axiom that stands outside the frames."""
    keyword: str
    text: str


def write(ontology: Ontology, out: BinaryIO) -> CodedAxioms:
    prefixes = usable_prefixes(ontology.prefixes)
    axioms = CodedAxioms.of(ontology.axioms).with_all_entities(signature(ontology.annotations))
    patterns = Patterns(Values(axioms))
    frames = _Frames(ontology, patterns, Abbreviations(prefixes).name)
    left_out = patterns.where(lambda axiom: not frames.holds(axiom))
    lost = patterns.where(lambda axiom: not frames.holds(ax.bare(axiom)))
    notes = with_losses_noted(ontology, left_out, lost).annotations
    iris = [ontology.iri, ontology.version_iri] if ontology.iri else []
    header = [
        *(f"Prefix: {name}: {bracketed(namespace)}" for name, namespace in prefixes.items()),
        "",
        " ".join(["Ontology:", *(bracketed(iri) for iri in iris if iri)]),
        *(f"Import: {bracketed(iri)}" for iri in ontology.imports),
        *sorted(frames.annotations((annotation,)).strip(" ") for annotation in notes),
    ]
    out.writelines(f"{line}\n".encode() for line in header)
    out.writelines(Outline(patterns, map(frames.entries, patterns), frames.unstated()).chunks(frames.framed))
    return left_out


class _Frames:
    def __init__(self, ontology: Ontology, patterns: Patterns, name: Callable[[str], str]) -> None:
        self._renderer = Renderer(lambda entity: name(entity.iri), lambda value: literal_text(value, name))
        self._patterns, self._placed = patterns, cache(self._place_of)
        self._restated = cache(partial(restated, as_text=patterns.slots.template))
        nodes = set(
            parts(*ontology.annotations, *(node for each in patterns for node in each.stated or [each.axiom]))
        )
        datatypes = {node.datatype for node in nodes if isinstance(node, ex.Literal)} - {XSD_STRING}
        self._undeclared: set[Subject] = {node for node in nodes if isinstance(node, ex.AnonymousIndividual)}
        """The entities that need a frame although the document does not declare them."""
        self._undeclared.update(
            ex.Datatype(iri) for iri in datatypes if ex.Datatype not in patterns.kinds(iri)
        )
        self._unwritable = {node for node in nodes | self._undeclared if self._is_unwritable(node)}

    def holds(self, axiom: ax.Axiom) -> bool:
        """Whether all of it can be written. If not, it may still be written without its annotations."""
        axiom = self._restated(axiom)
        return bool(self._placed(axiom)) and not (isinstance(axiom, _UNANNOTATED) and axiom.annotations)

    def entries(self, pattern: Pattern) -> Iterator[Entry[_Place]]:
        versions = [pattern.axiom] if isinstance(pattern.axiom, _UNANNOTATED) else pattern.stated
        for axiom in map(self._restated, versions):
            if place := self._placed(axiom):
                yield _entry(place._replace(text=self.annotations(axiom.annotations) + place.text))

    def unstated(self) -> Iterator[Entry[_Place]]:
        return (_entry(_Place(subject, "", "")) for subject in self._undeclared - self._unwritable)

    def framed(self, entry: Entry[_Place], frame: Frame[_Place]) -> str:
        subject, keyword, text = entry.item
        if subject is None:
            return f"\n{keyword}: {text}\n"
        is_single = keyword in _SINGLE_SECTIONS
        lines = []
        if frame.opens >= Level.SUBJECT:
            lines.append(f"\n{_FRAME_KEYWORDS[type(subject)]} {self._renderer.text(subject)}\n")
        if keyword and (frame.opens or is_single):
            lines.append(f"    {keyword}:\n")
        if keyword:
            lines.append(f"        {text}{'' if frame.closes or is_single else ','}\n")
        return "".join(lines)

    def annotations(self, annotations: tuple[ax.Annotation, ...]) -> str:
        if not annotations:
            return ""
        items = [self.annotations(each.annotations) + self._renderer.text(each) for each in annotations]
        return f"Annotations: {', '.join(items)} "

    def _is_unwritable(self, node: ex.Node) -> bool:
        if isinstance(node, ex.Facet):
            return node.iri not in FACETS.values()
        return isinstance(node, ex.Entity) and _PUNNED_WITH.get(type(node)) in self._patterns.kinds(node.iri)

    def _place_of(self, axiom: ax.Axiom) -> _Place | None:
        if self._unwritable and not self._unwritable.isdisjoint(parts(axiom)):
            return None
        place = self._place(axiom)
        return place if place and (place.subject is None or isinstance(place.subject, Subject)) else None

    def _named(self, iri: str) -> Subject | None:
        """The frame that gets the annotations of an IRI."""
        subjects = {kind(iri) for kind in self._patterns.kinds(iri)} | {ex.Datatype(iri)} & self._undeclared
        return max(
            filterfalse(self._is_unwritable, subjects),
            key=lambda each: _FRAME_ORDER.index(type(each)),
            default=None,
        )

    def _place(self, axiom: Any) -> _Place | None:
        """Where an axiom goes. The subject may turn out to be an expression, which has no frame."""
        kind, text, joined = type(axiom), self._renderer.text, self._renderer.joined
        match axiom:
            case ax.Declaration(entity):
                return _Place(entity, "", "")
            case ax.AnnotationAssertion(property, about, value):
                subject = self._named(about) if isinstance(about, str) else about
                return _Place(subject, "Annotations", joined((property, value), " ")) if subject else None
            case ax.SubClassOf(sub, ex.Class() as sup) if not isinstance(sub, ex.Class):
                return _Place(sup, "SuperClassOf", text(sub))
            case ax.SubObjectPropertyOf(ax.ObjectPropertyChain() | ex.ObjectInverseOf() as sub):
                keyword = "SuperPropertyOf" if isinstance(sub, ex.ObjectInverseOf) else "SubPropertyChain"
                return _Place(axiom.sup, keyword, text(sub))
            case ax.ClassAssertion(expression, individual):
                return _Place(individual, "Types", text(expression))
            case ax.DLSafeRule():
                return _Place(None, "Rule", self._renderer.axiom(axiom)) if _is_writable(axiom) else None
            case ax.NaryAxiom():
                return self._nary_place(axiom)
        if kind in INFIX:
            first, *rest, _ = astuple(axiom)
            items = joined(filter(None, rest))
            return _Place(first, INFIX[kind], items) if items else None
        if kind in CHARACTERISTIC_WORDS:
            return _Place(axiom.property, "Characteristics", CHARACTERISTIC_WORDS[kind])
        negation = "not " if kind in NEGATIVE_FACTS else ""
        return _Place(axiom.subject, "Facts", negation + joined((axiom.property, axiom.value), " "))

    def _nary_place(self, axiom: ax.NaryAxiom[Any]) -> _Place | None:
        infix, heading = NARY[type(axiom)]
        operands = arguments_of(axiom)
        if len(operands) == 2:
            for subject, other in (operands, operands[::-1]):
                if isinstance(subject, Subject):
                    return _Place(subject, infix, self._renderer.text(other))
        return _Place(None, heading, self._renderer.joined(operands)) if heading else None


def _entry(place: _Place) -> Entry[_Place]:
    if place.subject is None:
        return Entry(place, len(_FRAME_ORDER), group=place.keyword)
    return Entry(
        place, _FRAME_ORDER.index(type(place.subject)), astuple(place.subject)[0], group=place.keyword
    )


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
