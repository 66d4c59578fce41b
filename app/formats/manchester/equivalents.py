"""Equivalents of the axioms that would need a frame about an expression, which Protégé cannot read."""

from collections.abc import Callable

from msgspec.structs import replace

from ontocarve.formats import functional
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.errors import InputError
from ontocarve.owl.vocabulary import COMMENT

_STANDS_FOR = "Stands for "
_MIRRORED: dict[type, type[ax.ObjectPropertyCharacteristic]] = {
    ax.FunctionalObjectProperty: ax.InverseFunctionalObjectProperty,
    ax.InverseFunctionalObjectProperty: ax.FunctionalObjectProperty,
}


def restated(axiom: ax.Axiom, as_text: Callable[[str], str] = str) -> ax.Axiom:
    """The axiom itself, or an equivalent with a comment that says what it stands for.

    For a pattern, `as_text` makes that comment a template.
    """
    equivalent = _equivalent(axiom)
    if equivalent is None:
        return axiom
    text = as_text(_STANDS_FOR + functional.render(ax.bare(axiom)))
    note = ax.Annotation(ex.AnnotationProperty(COMMENT), ex.Literal(text))
    return replace(equivalent, annotations=ex.as_set((*axiom.annotations, note)))


def restored(axiom: ax.Axiom) -> ax.Axiom:
    """Undoes `restated`, unless the axiom has been edited since."""
    for note in axiom.annotations:
        if isinstance(note.value, ex.Literal) and note.value.text.startswith(_STANDS_FOR):
            try:
                stated = functional.parse(f"Ontology({note.value.text.removeprefix(_STANDS_FOR)})").axioms
            except InputError:
                continue
            if len(stated) == 1 and _equivalent(stated[0]) == ax.bare(axiom):
                return replace(stated[0], annotations=tuple(n for n in axiom.annotations if n != note))
    return axiom


def _equivalent(axiom: ax.Axiom) -> ax.Axiom | None:
    match axiom:
        # C ⊑ D  ⟺  C ≡ C ⊓ D
        case ax.SubClassOf(sub, sup) if not isinstance(sub, ex.Class) and not isinstance(sup, ex.Class):
            return ax.EquivalentClasses((sub, ex.ObjectIntersectionOf((sub, sup))))
        case ax.ObjectPropertyDomain(ex.ObjectInverseOf(named), domain):
            return ax.ObjectPropertyRange(named, domain)
        case ax.ObjectPropertyRange(ex.ObjectInverseOf(named), range_):
            return ax.ObjectPropertyDomain(named, range_)
        case ax.ObjectPropertyCharacteristic(ex.ObjectInverseOf(named)):
            return _MIRRORED.get(type(axiom), type(axiom))(named)
        # r ∘ s ⊑ t⁻  ⟺  s⁻ ∘ r⁻ ⊑ t
        case ax.SubObjectPropertyOf(ax.ObjectPropertyChain(links), ex.ObjectInverseOf(named)):
            return ax.SubObjectPropertyOf(ax.ObjectPropertyChain(tuple(map(ex.inverse, links[::-1]))), named)
        # r⁻ ⊑ s⁻  ⟺  r ⊑ s
        case ax.SubObjectPropertyOf(ex.ObjectInverseOf(lower), ex.ObjectInverseOf(upper)):
            return ax.SubObjectPropertyOf(lower, upper)
        case ax.InverseObjectProperties([ex.ObjectInverseOf(first), ex.ObjectInverseOf(second)]):
            return ax.InverseObjectProperties((first, second))
    return None
