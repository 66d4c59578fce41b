"""Three-valued membership of every individual in a class, in few tableau runs.

To find who is provably in C (and likewise in ¬C):

1. One model proves what it holds without a choice, and refutes what it does not hold.
2. If an individual's description ⊓ ¬C is unsatisfiable, all who share the description are in C.
3. ¬C is asserted of all the rest at once, first in the summary. Only a clash leads to fuller descriptions,
   and then to bisection.
"""

import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, compress
from typing import Any

import numpy as np

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array
from ontocarve.owl.expressions import Class, ClassExpression, Individual, NamedIndividual
from ontocarve.owl.progress import Progress, unreported
from ontocarve.owl.signature import parts
from ontocarve.reasoning.hermit.cells import Cell, Column
from ontocarve.reasoning.hermit.child import Refused, Undetermined
from ontocarve.reasoning.hermit.counterexamples import FRESH
from ontocarve.reasoning.hermit.datatypes import unsupported_facet
from ontocarve.reasoning.hermit.descriptions import Describer, Description
from ontocarve.reasoning.hermit.reasoner import Theory, Verdict
from ontocarve.reasoning.hermit.summary import summarise
from ontocarve.reasoning.hermit.text import as_text

PROBE = Class(FRESH + "probe")
DESCRIPTIONS_AT_ONCE = 500
FACTS_AT_ONCE = 50_000
SUMMARY_FROM = 2000
"""With fewer axioms than this, a run over the whole ABox is cheap enough."""
SUMMARY_RUNS = 50
"""Few, since a clash in the summary must be checked on the whole ABox anyway."""
ROUNDS = 4
"""Each round gives a question six times as long as the round before."""


@dataclass
class _Search:
    """The search for the provable members of one class. The two of a feature share their cells."""

    expression: ClassExpression
    cells: Array
    outcome: Cell
    open: Array
    """By individual: neither proved nor refuted so far."""
    prepared: bool = False
    is_modelled: bool = False

    @property
    def candidates(self) -> Array:
        return np.flatnonzero(self.open & (self.cells == Cell.UNKNOWN))

    def prove(self, places: Any) -> None:
        self.cells[places] = self.outcome

    @cached_property
    def denial(self) -> tuple[str, str, bool]:
        """Further axioms, a named class, and the side of it on which an individual is no member."""
        match self.expression:
            case Class(iri) if self.expression not in (ex.THING, ex.NOTHING):
                return "", iri, False
            case ex.ObjectComplementOf(Class(iri) as named) if named not in (ex.THING, ex.NOTHING):
                return "", iri, True
        return as_text([ax.SubClassOf(PROBE, complement(self.expression))]), PROBE.iri, True


class Memberships:
    """Columns over a theory that is known to be consistent. Raises `Undetermined` if no model is found."""

    def __init__(self, theory: Theory, individuals: Sequence[NamedIndividual]) -> None:
        self.theory = theory
        self.individuals = individuals
        self._iris = [individual.iri for individual in individuals]
        self._places: dict[object, int] = {individual: i for i, individual in enumerate(individuals)}
        classes = [c for c in theory.signature if isinstance(c, Class) and c not in (ex.THING, ex.NOTHING)]
        started = time.monotonic()
        model = theory.ask("model", "", self._iris, [named.iri for named in classes])
        self._first_patience = 1 + 3 * (time.monotonic() - started)
        self._group_size = len(individuals)
        self._members = dict(zip(classes, model["members"], strict=True))
        self._merged = model["same"]
        types: dict[Individual, list[Class]] = defaultdict(list)
        for named, (certain, _) in self._members.items():
            for place in certain:
                types[individuals[place]].append(named)
        self._describer = Describer(theory.supported, types)

    def columns(
        self,
        features: Sequence[ClassExpression],
        progress: Progress = unreported,
        negatives: bool = True,
        known: Sequence[Column] | None = None,
    ) -> Array:
        """A row of `Cell` for each feature. A hard feature waits until the others have had their turn.

        Without `negatives`, unknown only means "not provably in". Only what `known` leaves open is asked.
        """
        known = known or [Column.of(np.full(len(self._iris), Cell.UNDETERMINED, np.int8))] * len(features)
        table = np.array([column.cells for column in known], np.int8).reshape(len(features), len(self._iris))
        searches = [
            _Search(expression, cells, outcome, is_open.copy())
            for feature, cells, column in zip(features, table, known, strict=True)
            for expression, outcome, is_open in (
                (feature, Cell.IN, column.may_be_in),
                (complement(feature), Cell.OUT, column.may_be_out),
            )
            if negatives or outcome is Cell.IN
        ]
        for search in searches:
            if search.expression in self._members:
                self._read(search, *self._members[search.expression])
            elif not search.denial[0] and Class(search.denial[1]) not in self._members:
                # No axiom mentions the class, so nothing follows either way.
                search.open[:] = False
        with suppress(Undetermined), self.theory.reasoner.patience(10 * self._first_patience):
            self._by_model(searches)
            self._by_denying_all(
                [each for each in searches if each.outcome is Cell.IN and len(each.candidates)]
            )
        for turn in range(ROUNDS):
            seconds = self._first_patience * 6**turn
            for place, search in enumerate(searches):
                if not turn:
                    progress(place / len(searches) / 2, "memberships")
                self._prepare(search, 10 * seconds)
            self._group_size = len(self._iris)
            pending = [search for search in searches if len(search.candidates)]
            left = len(pending)
            for search in pending:
                progress(1 - left / len(searches) / 2, "memberships")
                with suppress(Undetermined), self.theory.reasoner.patience(seconds):
                    self._by_bisection(search)
                left -= not len(search.candidates)
        for search in searches:
            search.cells[search.candidates] = Cell.UNDETERMINED
        for feature, cells in zip(features, table, strict=True):
            if self.theory.doubt(ax.SubClassOf(PROBE, feature)):
                cells[cells == Cell.UNKNOWN] = Cell.UNDETERMINED
        return table

    def require_support(self, feature: ClassExpression) -> None:
        """Raises `Refused` for a feature that would only ever give undetermined cells."""
        if reason := unsupported_facet(feature):
            raise Refused(reason)
        if not _is_horn_body(feature) or any(isinstance(part, ex.ObjectHasSelf) for part in parts(feature)):
            try:
                self.theory.ask("excludes", as_text([ax.SubClassOf(PROBE, feature)]), PROBE.iri, True, [])
            except Refused:
                raise
            except Undetermined:
                return

    def equals(self) -> tuple[Array, bool]:
        """Each individual's first provable equal, by place, and whether every pair was decided."""
        first = np.arange(len(self._iris), dtype=np.int32)
        decided = not self.theory.doubt()
        for group in self._merged:
            forced = [place for place, certain in group if certain]
            first[forced] = forced[:1]
            distinct = sorted(forced[:1] + [place for place, certain in group if not certain])
            for a, b in combinations(distinct, 2):
                if self.theory.reasoner.out_of_time:
                    decided = False
                    break
                if first[a] == a and first[b] == b:
                    verdict = self.theory.entails(
                        ax.SameIndividual((self.individuals[a], self.individuals[b]))
                    )
                    decided &= verdict is not Verdict.UNDETERMINED
                    if verdict is Verdict.PROVED:
                        first[first == b] = a
        return first, decided

    def _prepare(self, search: _Search, seconds: float) -> None:
        if search.prepared or not len(search.candidates):
            return
        with suppress(Undetermined), self.theory.reasoner.patience(seconds):
            self._by_model([search])
            if search.outcome is Cell.OUT or isinstance(search.expression, Class):
                self._by_descriptions(search, ex.THING)
            if not isinstance(search.expression, Class) and not self._admits_all(search):
                self._by_distinct_values(search)
                self._by_descriptions(search, search.expression)
            self._by_summary(search)
            search.prepared = True

    def _read(self, search: _Search, certain: list[int], others: list[int]) -> None:
        search.prove(certain)
        search.open[np.setdiff1d(np.arange(len(search.open)), others)] = False

    def _by_model(self, searches: Sequence[_Search]) -> None:
        """One model decides every expression that can be named without making the tableau branch."""
        probes = {
            Class(f"{PROBE.iri}{number}"): search
            for number, search in enumerate(searches)
            if not isinstance(search.expression, Class) and _is_horn_body(search.expression)
            if not search.is_modelled and len(search.candidates)
        }
        if probes:
            rules = as_text(ax.SubClassOf(search.expression, probe) for probe, search in probes.items())
            model = self.theory.ask("model", rules, self._iris, [probe.iri for probe in probes])
            for search, members in zip(probes.values(), model["members"], strict=True):
                self._read(search, *members)
                search.is_modelled = True

    def _by_denying_all(self, searches: Sequence[_Search]) -> None:
        """Tries to refute the open cells of many features in one run, since they are seldom entailed."""
        searches = [
            search
            for search in searches
            if not search.is_modelled and not isinstance(search.expression, Class)
        ]
        step = max(FACTS_AT_ONCE // len(self._iris), 1)
        pending = [searches[start : start + step] for start in range(0, len(searches), step)]
        while pending:
            probes = {Class(f"{PROBE.iri}{number}"): search for number, search in enumerate(pending.pop())}
            if len(batch := list(probes.values())) < 3:
                continue
            meanings = as_text(
                ax.SubClassOf(probe, complement(each.expression)) for probe, each in probes.items()
            )
            demands = [
                (probe.iri, True, [self._iris[i] for i in each.candidates.tolist()])
                for probe, each in probes.items()
            ]
            if self.theory.ask("admits", meanings, demands):
                for search in batch:
                    search.open[:] = False
            else:
                pending += [batch[: len(batch) // 2], batch[len(batch) // 2 :]]

    def _admits_all(self, search: _Search) -> bool:
        """Whether no candidate is a provable member. That is usual, and saves describing each of them."""
        theory, group = self.theory, search.candidates
        if len(group) and (summary := self._summary_for(search)):
            theory, group = summary[0], np.unique(summary[1][group])
        with suppress(Undetermined), self.theory.reasoner.patience(self._first_patience):
            if len(group) and self._admits(theory, search, group):
                search.open[:] = False
        return not len(search.candidates)

    def _by_distinct_values(self, search: _Search) -> None:
        match search.expression:
            case ex.ObjectComplementOf(ex.ObjectHasValue(r, value)):
                places = np.array(
                    [self._places.get(a, -1) for a in self._describer.with_another(r, value)], int
                )
                search.prove(places[places >= 0])

    def _by_descriptions(self, search: _Search, question: ClassExpression) -> None:
        """Descriptions hold the values that `question` asks about."""
        candidates = search.candidates.tolist()
        described = self._describer.describe((self.individuals[i] for i in candidates), question)
        alike: dict[Description, list[int]] = defaultdict(list)
        for place, description in zip(candidates, described, strict=True):
            alike[description].append(place)
        descriptions = list(alike)
        axioms, probe, inside = search.denial
        if axioms:
            axioms = as_text(
                [ax.SubClassOf(PROBE, self._describer.with_types(complement(search.expression)))]
            )
        for start in range(0, len(descriptions), DESCRIPTIONS_AT_ONCE):
            batch = descriptions[start : start + DESCRIPTIONS_AT_ONCE]
            unnamed = {part for description in batch for part in description if part not in self._members}
            names = {part: Class(f"{FRESH}part{number}") for number, part in enumerate(unnamed)}
            meanings = as_text(ax.SubClassOf(name, part) for part, name in names.items())
            groups = [[_named(part, names).iri for part in description] for description in batch]
            excluded = self.theory.ask("excludes", axioms + meanings, probe, inside, groups)
            search.prove([place for group in compress(batch, excluded) for place in alike[group]])

    def _by_summary(self, search: _Search) -> None:
        if not len(search.candidates) or not (found := self._summary_for(search)):
            return
        summary, representatives = found
        pending = [np.unique(representatives[search.candidates])]
        for _ in range(SUMMARY_RUNS):
            if not pending:
                return
            group = pending.pop(0)
            if self._admits(summary, search, group):
                search.open[np.isin(representatives, group)] = False
            elif len(group) > 1:
                pending += np.array_split(group, 2)

    def _by_bisection(self, search: _Search) -> None:
        # Individuals that are described alike seldom clash with each other, so they stay together.
        candidates = search.candidates
        keys = [self._describer.likeness(self.individuals[i], search.expression) for i in candidates.tolist()]
        pending = [candidates[np.argsort(keys, kind="stable")]] if len(candidates) else []
        while pending:
            group = pending.pop()
            try:
                admitted = len(group) <= self._group_size and self._admits(self.theory, search, group)
            except Undetermined as error:
                if len(group) == 1 or isinstance(error, Refused) or self.theory.reasoner.out_of_time:
                    raise
                # Choices that conflict between individuals make a large group slow, for other features too.
                admitted, self._group_size = False, (len(group) + 1) // 2
            if admitted:
                search.open[group] = False
            elif len(group) == 1:
                search.prove(group)
            else:
                pending += np.array_split(group, 2)

    def _admits(self, theory: Theory, search: _Search, group: Array) -> bool:
        axioms, probe, inside = search.denial
        return theory.ask(
            "admits", axioms, [(probe, inside, [self._iris[place] for place in group.tolist()])]
        )

    def _summary_for(self, search: _Search) -> tuple[Theory, Array] | None:
        # The summary may have merged away an individual that the class names.
        return (
            None if any(isinstance(part, Individual) for part in parts(search.expression)) else self._summary
        )

    @cached_property
    def _summary(self) -> tuple[Theory, Array] | None:
        """The summary and each individual's representative in it, if it is consistent and much smaller."""
        kept = self.theory.supported
        if len(kept) < SUMMARY_FROM:
            return None
        axioms, standing_for = summarise(kept, self._describer.types)
        if len(axioms) > len(kept) / 3:
            return None
        summary = self.theory.reasoner.load(axioms)
        representatives = [self._places.get(standing_for.get(a, a), -1) for a in self.individuals]
        if -1 in representatives or summary.consistency() is not Verdict.PROVED:
            return None
        return summary, np.array(representatives)


def complement(expression: ClassExpression) -> ClassExpression:
    if isinstance(expression, ex.ObjectComplementOf):
        return expression.operand
    return ex.ObjectComplementOf(expression)


def _named(part: ClassExpression, names: dict[ClassExpression, Class]) -> Class:
    named = names.get(part, part)
    assert isinstance(named, Class)
    return named


def _is_horn_body(expression: ClassExpression) -> bool:
    """Whether `expression` ⊑ A makes the tableau choose nothing."""
    match expression:
        case Class() | ex.ObjectHasValue() | ex.ObjectHasSelf() | ex.ObjectOneOf():
            return True
        case ex.ObjectIntersectionOf(operands) | ex.ObjectUnionOf(operands):
            return all(map(_is_horn_body, operands))
        case ex.ObjectSomeValuesFrom(_, filler):
            return _is_horn_body(filler)
    return False
