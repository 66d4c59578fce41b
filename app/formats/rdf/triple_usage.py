"""Tracks which triples were used, so that none is dropped without a warning."""

from collections.abc import Callable
from typing import Any, TypeVar

from ontocarve.formats.context import Context
from ontocarve.formats.rdf.graph import Term, shown
from ontocarve.formats.rdf.vocabulary import EXPRESSION_TYPES, rdf

T = TypeVar("T")


class Unmappable(Exception):
    """The triples at hand do not have the shape of anything in OWL."""


class TripleUsage:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.parts: list[tuple[Term, str, Term]] = []
        """Triples that are mapped only if some axiom turns out to use them."""
        self.just_read: list[tuple[Term, str, Term]] = []
        """The parts that the current attempt has read."""
        self._used: set[tuple[Term, str, Term]] = set()

    def attempt(self, build: Callable[..., T], *arguments: Any) -> T | None:
        """Calls `build`. If that fails, returns None, and the triples that it read do not count as used."""
        try:
            built = build(*arguments)
        except Unmappable:
            return None
        else:
            self._used.update(self.just_read)
            return built
        finally:
            self.just_read.clear()

    def leave_out(self, *triple: Term) -> None:
        detail = "Triples that map to no OWL axiom were left out."
        self._context.warn("unmapped_triples", detail, shown(*triple))

    def close(self) -> None:
        """Reports the parts that no axiom has used."""
        used_nodes = {node for node, _, _ in self._used}
        for subject, predicate, value in self.parts:
            is_marker = predicate == rdf.type and value in EXPRESSION_TYPES and subject in used_nodes
            if not is_marker and (subject, predicate, value) not in self._used:
                self.leave_out(subject, predicate, value)
