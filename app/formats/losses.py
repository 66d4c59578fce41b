"""What a file says in its own header when its syntax could not hold the whole ontology."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from ontocarve.formats.functional import render
from ontocarve.formats.xml import NOT_XML
from ontocarve.owl.axioms import Annotation, Axiom, LogicalAxiom, bare
from ontocarve.owl.expressions import AnnotationProperty, Literal
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.vocabulary import COMMENT

GUARANTEE_NOTE = "Ontocarve guarantee: "
"""Starts the header comment in which a fragment states its guarantee."""
LOSS_NOTE = "Ontocarve left out: "
WITHDRAWAL = GUARANTEE_NOTE + "none, since this syntax cannot hold all the logic. Functional syntax can."

_SHOWN_AXIOMS = 20
_SHOWN_CHARACTERS = 300


def with_losses_noted(ontology: Ontology, left_out: Sequence[Axiom], lost_logic: Sequence[Axiom]) -> Ontology:
    """`lost_logic` are those of `left_out` that are not in the file even without their annotations."""
    if not left_out:
        return ontology
    kinds = sorted(Counter(type(axiom).__name__ for axiom in left_out).items())
    counted = ", ".join(f"{count} {kind}" for kind, count in kinds)
    logic = sorted({render(bare(axiom)) for axiom in lost_logic if isinstance(axiom, LogicalAxiom)})
    lines = [f"{LOSS_NOTE}this syntax cannot hold all or part of these axioms: {counted}."]
    lines.append(f"Logical axioms that are missing: {len(logic)}." if logic else "The logic is complete.")
    lines += [NOT_XML.sub("?", text[:_SHOWN_CHARACTERS]) for text in logic[:_SHOWN_AXIOMS]]
    if len(logic) > _SHOWN_AXIOMS:
        lines.append(f"and {len(logic) - _SHOWN_AXIOMS} more")
    kept = [note for note in ontology.annotations if not (logic and _text(note).startswith(GUARANTEE_NOTE))]
    texts = ["\n".join(lines), *([WITHDRAWAL] if logic else [])]
    added = (Annotation(AnnotationProperty(COMMENT), Literal(text)) for text in texts)
    return replace(ontology, annotations=(*kept, *added))


def lacks_logic(document: Ontology) -> bool:
    """Whether it was read from a file that says so."""
    return any(_text(note) == WITHDRAWAL for note in document.annotations)


def _text(note: Annotation) -> str:
    return note.value.text if isinstance(note.value, Literal) else ""
