"""Finds the axioms that a syntax cannot hold, and notes them in the file's header."""

from collections.abc import Callable
from functools import cache
from itertools import filterfalse

import numpy as np
from msgspec.structs import replace

from ontocarve.formats.functional import render
from ontocarve.formats.patterns import Pattern, Patterns
from ontocarve.formats.xml import NOT_XML
from ontocarve.owl.axioms import Annotated, Annotation, AnnotationAssertion, LogicalAxiom, bare
from ontocarve.owl.code import NODE_TYPES
from ontocarve.owl.coded import CodedAxioms
from ontocarve.owl.expressions import AnnotationProperty, Literal
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.vocabulary import COMMENT

GUARANTEE_NOTE = "Ontocarve guarantee: "
"""Starts the header comment in which a fragment states its guarantee."""
LOSS_NOTE = "Ontocarve left out: "
WITHDRAWAL = GUARANTEE_NOTE + "none, since this syntax cannot hold all the logic. Functional syntax can."

_SHOWN_AXIOMS = 20
_SHOWN_CHARACTERS = 300


class Writable:
    """The part of a document that a syntax can hold."""

    def __init__(self, ontology: Ontology, patterns: Patterns, holds: Callable[[Annotated], bool]) -> None:
        self.holds = holds = cache(holds)
        self.patterns = [
            # If only an annotation cannot be written, the axiom is written without its annotations.
            Pattern.of(
                each.axiom, list(dict.fromkeys(one.annotations if holds(one) else () for one in each.stated))
            )
            if holds(each.axiom)
            else None
            for each in patterns
        ]
        """By pattern, the versions to write, or None if the axiom itself cannot be."""
        self.left_out = patterns.where(lambda axiom: not holds(axiom)) + (
            AnnotationAssertion(note.property, ontology.iri or "", note.value, annotations=note.annotations)
            for note in filterfalse(holds, ontology.annotations)
        )
        header = replace(ontology, annotations=tuple(filter(holds, ontology.annotations)))
        self.header = with_losses_noted(header, self.left_out, patterns.where(lambda a: not holds(bare(a))))


def with_losses_noted(ontology: Ontology, left_out: CodedAxioms, lost: CodedAxioms) -> Ontology:
    """`lost` are those of `left_out` that are not in the file even without their annotations."""
    if not left_out:
        return ontology
    counts = np.bincount(left_out.types()[left_out.statements[:, 0]]).tolist()
    kinds = sorted((kind.__name__, count) for kind, count in zip(NODE_TYPES, counts, strict=False) if count)
    counted = ", ".join(f"{count} {kind}" for kind, count in kinds)
    logic = np.flatnonzero(np.array([issubclass(kind, LogicalAxiom) for kind in NODE_TYPES])[lost.types()])
    shown = sorted(map(render, lost.decoded(lost.code, logic[:_SHOWN_AXIOMS])))
    lines = [f"{LOSS_NOTE}this syntax cannot hold all or part of these axioms: {counted}."]
    lines.append(f"Logical axioms that are missing: {len(logic)}." if shown else "The logic is complete.")
    lines += [NOT_XML.sub("?", text[:_SHOWN_CHARACTERS]) for text in shown]
    if len(logic) > _SHOWN_AXIOMS:
        lines.append(f"and {len(logic) - _SHOWN_AXIOMS} more")
    kept = [note for note in ontology.annotations if not (shown and _text(note).startswith(GUARANTEE_NOTE))]
    texts = ["\n".join(lines), *([WITHDRAWAL] if shown else [])]
    added = (Annotation(AnnotationProperty(COMMENT), Literal(text)) for text in texts)
    return replace(ontology, annotations=(*kept, *added))


def lacks_logic(document: Ontology) -> bool:
    """Whether the document's header says that logic was left out when it was written."""
    return any(_text(note) == WITHDRAWAL for note in document.annotations)


def _text(note: Annotation) -> str:
    return note.value.text if isinstance(note.value, Literal) else ""
