"""HermiT's answers about our axioms. A question that it does not decide is `UNDETERMINED`."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import Enum
from functools import cached_property
from itertools import count
from typing import Any, Self

from ontocarve.formats.functional import render
from ontocarve.owl import axioms as ax
from ontocarve.owl.expressions import (
    NOTHING,
    THING,
    AnnotationProperty,
    AnonymousIndividual,
    Class,
    ClassExpression,
    Datatype,
    Entity,
    NamedIndividual,
    ObjectComplementOf,
)
from ontocarve.owl.signature import parts, signature
from ontocarve.reasoning.hermit.child import Child, Refused, Undetermined
from ontocarve.reasoning.hermit.counterexamples import Counterexample, X, Y, counterexamples
from ontocarve.reasoning.hermit.datatypes import doubtful_literals, opaque_datatypes, unsupported_facet
from ontocarve.reasoning.hermit.hierarchy import Hierarchy
from ontocarve.reasoning.hermit.text import as_text, has_opaque_literals

LOADED_AT_ONCE = 4
_SMALLEST_HEAP_MB = 64
_AXIOMS_NAMED = 10
# Whether HermiT accepts an axiom can depend on these, and on no others.
_CONTEXT = (
    ax.SubObjectPropertyOf,
    ax.EquivalentObjectProperties,
    ax.InverseObjectProperties,
    ax.TransitiveObjectProperty,
    ax.SymmetricObjectProperty,
    ax.DatatypeDefinition,
)
_LISTS = (ax.EquivalentClasses, ax.DisjointClasses, ax.SameIndividual, ax.DifferentIndividuals)


class Verdict(Enum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDETERMINED = "undetermined"

    def __bool__(self) -> bool:
        raise TypeError("A verdict has three values: compare it with one.")


class Reasoner:
    """One child process that serves many ontologies. It starts on first use, and again after a time-out.

    `time_limit` bounds each question and `total_time` all of them, in seconds.
    """

    def __init__(self, time_limit: float = 60, total_time: float = math.inf, heap_mb: int = 2048) -> None:
        self.time_limit = time_limit
        self._deadline = time.monotonic() + total_time
        self._patience = math.inf
        self._heap_mb = heap_mb
        self._child: Child | None = None
        self._loaded: list[int] = []
        self._keys = count()

    @classmethod
    def within(cls, seconds: float, memory_mb: int) -> Self:
        """For a job with these limits. Half of the memory is left to Python and to the JVM itself."""
        return cls(seconds, seconds, max(memory_mb // 2, _SMALLEST_HEAP_MB))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        if self._child:
            self._child.kill()

    @property
    def out_of_time(self) -> bool:
        return not self.time_left

    @property
    def time_left(self) -> float:
        return max(0, self._deadline - time.monotonic())

    @contextmanager
    def share_of_time(self, share: float) -> Iterator[None]:
        """Lets the block use only this share of the time that is left."""
        deadline, self._deadline = self._deadline, time.monotonic() + share * self.time_left
        try:
            yield
        finally:
            self._deadline = deadline

    @contextmanager
    def patience(self, seconds: float) -> Iterator[None]:
        """A shorter limit for each question. Loading an ontology keeps the usual one."""
        self._patience = seconds
        try:
            yield
        finally:
            self._patience = math.inf

    def load(self, axioms: Iterable[ax.Axiom]) -> Theory:
        return Theory(self, next(self._keys), axioms)

    def ask(self, key: int, text: str, request: str | None = None, *arguments: Any) -> Any:
        """A request about the ontology `text`, which is loaded first unless the child holds it."""
        if self.out_of_time:
            raise Undetermined("The time limit was reached.")
        if self._child is None or not self._child.alive:
            self.close()
            self._child, self._loaded = Child(self._heap_mb), []
        if key in self._loaded:
            self._loaded.remove(key)
        else:
            if len(self._loaded) == LOADED_AT_ONCE:
                self._child.ask(self._seconds(), "drop", self._loaded.pop(0))
            self._child.ask(self._seconds(), "load", key, text)
        self._loaded.append(key)
        return request and self._child.ask(min(self._seconds(), self._patience), request, key, *arguments)

    def refusals(
        self, axioms: list[ax.Axiom], context: list[ax.Axiom], together: bool
    ) -> dict[ax.Axiom, str]:
        """The axioms that HermiT refuses beside the context, by bisection, each with its reason."""
        try:
            self.ask(next(self._keys), as_text(context + axioms))
        except Refused as refusal:
            if len(axioms) <= 1:
                return dict.fromkeys(axioms, str(refusal))
            first, second = axioms[: len(axioms) // 2], axioms[len(axioms) // 2 :]
            found = self.refusals(first, context, together)
            if together:
                context = context + [axiom for axiom in first if axiom not in found]
            return found | self.refusals(second, context, together)
        return {}

    def _seconds(self) -> float:
        return min(self.time_limit, self.time_left)


class Theory:
    """An ontology as HermiT sees it.

    Axioms that HermiT refuses are `left_out`. What the rest proves still holds, but nothing is then
    refuted. Methods that return no verdict raise `Undetermined` instead.
    """

    def __init__(self, reasoner: Reasoner, key: int, axioms: Iterable[ax.Axiom]) -> None:
        self.reasoner = reasoner
        self._key = key
        self.axioms = dict.fromkeys(ax.bare(axiom) for axiom in axioms if _matters(axiom))
        self.left_out: dict[ax.Axiom, str] = {}
        """Each refused axiom with the reason. It is filled by the first question."""
        self._text = as_text(self.axioms)
        # Searching the text first saves a walk over every axiom in most ontologies.
        if "DatatypeRestriction(" in self._text:
            self._leave_out({axiom: why for axiom in self.axioms if (why := unsupported_facet(axiom))})

    @property
    def supported(self) -> list[ax.Axiom]:
        return [axiom for axiom in self.axioms if axiom not in self.left_out]

    def limitations(self) -> list[str]:
        """What a user should know of how HermiT read the ontology."""
        notes = [f"Left out {render(axiom)[:500]}: {why[:300]}" for axiom, why in self.left_out.items()]
        if len(notes) > _AXIOMS_NAMED:
            notes[_AXIOMS_NAMED:] = [f"Left out {len(notes) - _AXIOMS_NAMED} more axioms."]
        if datatypes := ", ".join(opaque_datatypes(self.axioms)):
            notes.append(
                f"Values of these datatypes, which OWL 2 lacks, are equal only if spelt alike: {datatypes}."
            )
        return notes

    def doubt(self, *questions: ax.Axiom) -> str | None:
        """The reason, if any, why something that HermiT does not prove might still hold."""
        for axiom, reason in self.left_out.items():
            return f"HermiT does not support {render(axiom)}: {reason}"
        for reason in filter(None, map(unsupported_facet, questions)):
            return reason
        if has_opaque_literals(as_text(questions)):
            return doubtful_literals(self.axioms, questions)
        return self._doubtful_literals

    @cached_property
    def _doubtful_literals(self) -> str | None:
        return doubtful_literals(self.axioms) if has_opaque_literals(self._text) else None

    def ask(self, request: str, *arguments: Any) -> Any:
        if self._load_failure:
            raise Undetermined(self._load_failure)
        return self.reasoner.ask(self._key, self._text, request, *arguments)

    def consistency(self) -> Verdict:
        """Proved if the ontology is consistent, refuted if it is not."""
        if self.supported_part_consistent is False:
            return Verdict.REFUTED
        return Verdict.PROVED if self.supported_part_consistent and not self.doubt() else Verdict.UNDETERMINED

    @cached_property
    def supported_part_consistent(self) -> bool | None:
        try:
            return self.ask("consistent")
        except Undetermined:
            return None

    def entails(self, axiom: ax.LogicalAxiom) -> Verdict:
        """An inconsistent ontology entails everything. An anonymous individual reads as "something"."""
        axiom = ax.bare(axiom)
        if self._states(axiom) or self.consistency() is Verdict.REFUTED:
            return Verdict.PROVED
        cases = counterexamples(axiom)
        verdicts = [self._built_in_check(axiom)] if cases is None else map(self._rules_out, cases)
        result = Verdict.PROVED
        for verdict in verdicts:
            if verdict is Verdict.REFUTED:
                complete = self.consistency() is Verdict.PROVED and not self.doubt(axiom)
                return verdict if complete else Verdict.UNDETERMINED
            if verdict is Verdict.UNDETERMINED:
                result = verdict
                if self.reasoner.out_of_time:
                    break
        return result

    def hierarchy(self) -> Hierarchy:
        """In an inconsistent ontology, every class is equivalent to owl:Nothing."""
        if self.consistency() is Verdict.REFUTED:
            classes = {entity for entity in self.signature if isinstance(entity, Class)}
            return Hierarchy([(classes | {THING, NOTHING}, [])])
        self.require_complete()
        return Hierarchy((map(Class, same), map(Class, above)) for same, above in self.ask("hierarchy"))

    def instances(self, expression: ClassExpression) -> set[NamedIndividual]:
        """The named individuals that are provably in the class. `Memberships` is faster for many."""
        individuals = [entity for entity in self.signature if isinstance(entity, NamedIndividual)]
        if self.consistency() is Verdict.REFUTED:
            return set(individuals)
        self.require_complete()

        def among(group: list[NamedIndividual]) -> set[NamedIndividual]:
            outside = [ax.ClassAssertion(ObjectComplementOf(expression), each) for each in group]
            if not group or self.ask("satisfiable", as_text(outside), True):
                return set()
            half = len(group) // 2
            return among(group[:half]) | among(group[half:]) if half else set(group)

        return among(individuals)

    @cached_property
    def signature(self) -> list[Entity]:
        return sorted(signature(self.axioms), key=lambda entity: entity.iri)

    def require_complete(self) -> None:
        if reason := self.doubt():
            raise Undetermined(reason)
        self.require_decided()

    def require_decided(self) -> None:
        if self.supported_part_consistent is None:
            raise Undetermined(
                self._load_failure or "HermiT did not decide whether the ontology is consistent."
            )

    @cached_property
    def _load_failure(self) -> str | None:
        try:
            try:
                self.reasoner.ask(self._key, self._text)
            except Refused:
                self._leave_out_refused()
                self.reasoner.ask(self._key, self._text)
        except Undetermined as error:
            return str(error)
        return None

    def _leave_out_refused(self) -> None:
        context = [axiom for axiom in self.supported if isinstance(axiom, _CONTEXT)]
        self._leave_out(self.reasoner.refusals(list(context), [], together=True))
        others = [axiom for axiom in self.supported if not isinstance(axiom, _CONTEXT)]
        accepted: list[ax.Axiom] = [axiom for axiom in context if axiom not in self.left_out]
        self._leave_out(self.reasoner.refusals(others, accepted, together=False))

    def _leave_out(self, refused: dict[ax.Axiom, str]) -> None:
        if refused:
            self.left_out |= refused
            self._text = as_text(self.supported)

    def _states(self, axiom: ax.LogicalAxiom) -> bool:
        """Whether it is stated, alone or as part of a longer list of operands."""
        if axiom in self.axioms or not isinstance(axiom, _LISTS):
            return axiom in self.axioms
        operands = set(axiom.operands)
        lists = self._lists.get((type(axiom), axiom.operands[0]), ())
        return len(operands) == len(axiom.operands) and any(operands <= each for each in lists)

    @cached_property
    def _lists(self) -> dict[tuple[type, object], list[frozenset[object]]]:
        found: dict[tuple[type, object], list[frozenset[object]]] = {}
        for axiom in self.axioms:
            if isinstance(axiom, _LISTS):
                operands = frozenset[object](axiom.operands)
                for operand in operands:
                    found.setdefault((type(axiom), operand), []).append(operands)
        return found

    def _rules_out(self, case: Counterexample) -> Verdict:
        individuals = (NamedIndividual, AnonymousIndividual)
        alone = all(not isinstance(axiom, ax.SubClassOf) for axiom in case) and all(
            part in (X, Y) for part in parts(*case) if isinstance(part, individuals)
        )
        try:
            possible = self.ask("satisfiable", as_text(case), not alone)
        except Undetermined:
            return Verdict.UNDETERMINED
        return Verdict.REFUTED if possible else Verdict.PROVED

    def _built_in_check(self, axiom: ax.LogicalAxiom) -> Verdict:
        if isinstance(axiom, ax.DLSafeRule):
            return Verdict.UNDETERMINED
        try:
            return Verdict.PROVED if self.ask("entailed", render(axiom)) else Verdict.REFUTED
        except Undetermined:
            return Verdict.UNDETERMINED


def _matters(axiom: ax.Axiom) -> bool:
    if isinstance(axiom, ax.Declaration):
        return not isinstance(axiom.entity, AnnotationProperty | Datatype)
    return isinstance(axiom, ax.LogicalAxiom)
