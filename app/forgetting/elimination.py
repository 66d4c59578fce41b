"""The order of elimination: cheap steps before costly ones, and exact steps before all others."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from itertools import takewhile

from ontocarve.forgetting import weakening
from ontocarve.forgetting.budget import Budget
from ontocarve.forgetting.classes import Step, exact_steps
from ontocarve.forgetting.concepts import Concept
from ontocarve.forgetting.properties import Replacement
from ontocarve.forgetting.purification import purify
from ontocarve.forgetting.redundancy import prune
from ontocarve.forgetting.theory import Fact, Theory
from ontocarve.owl.expressions import Class, Entity
from ontocarve.owl.progress import Progress

GROWTH_LIMITS = (0, 8, 32, 128, 512, 4096)
"""All the steps that add no more than one of these are taken before any that adds more."""
SIZE_FACTOR, SIZE_ALLOWANCE = 3, 30_000
"""The theory may grow to this multiple of its size, plus the allowance."""
WORK_ALLOWANCE = 600_000
"""How many concepts the search for exact steps may build. It counts work so that results repeat."""
EXACT_SHARE, WEAKENING_SHARE = 0.6, 0.85
"""How much of the budget may have gone when each stage ends. The rest is for tidying."""
STEPS_PER_VISIT = 8
"""The fixed cost of looking at a name or a clause, besides that of its parts."""

Steps = Callable[[int], Iterable[Step]]


class Elimination:
    """Each step replaces all of one name's clauses at once, so the theory is sound whenever it stops."""

    def __init__(self, theory: Theory, budget: Budget, progress: Progress) -> None:
        self.theory = theory
        self._budget, self._share = budget, EXACT_SHARE
        self.weakened: list[Entity] = []
        """The names whose elimination may have lost a consequence."""
        self._progress = progress
        self._names = len(theory.remaining)
        self._max_size = SIZE_FACTOR * (theory.size + 3 * len(theory.taxonomy.parents)) + SIZE_ALLOWANCE
        self._max_work = len(theory.make) + 3 * theory.size + WORK_ALLOWANCE

    def branch(self) -> Elimination:
        """A copy that can continue from here without changing this one."""
        other = copy(self)
        other.theory = Theory(self.theory.make, self.theory.facts(), self.theory.verbatim)
        other.weakened = list(self.weakened)
        return other

    def keep_profile(self) -> None:
        """Takes the exact steps that keep the axioms in their profile."""
        purify(self.theory, 1)
        self._exhaust(lambda symbol: self._exact_steps(symbol, plain_only=True))

    def keep_models(self) -> None:
        self._exhaust(lambda symbol: self._exact_steps(symbol, plain_only=False))

    def keep_consequences(self) -> None:
        """Takes the steps that keep all class inclusions in ALCI, and the exact ones that they enable."""
        while not self._must_stop() and (counted := weakening.counted_roles(self.theory)) is not None:
            before = len(self.theory.remaining)
            for symbol in takewhile(lambda _: not self._must_stop(), self._classes()):
                self._visit(symbol)
                steps = weakening.local_choice(self.theory, symbol, counted)
                if self._take_cheapest(symbol, steps, GROWTH_LIMITS[-1]):
                    self.weakened.append(self.theory.make.names[symbol])
            if len(self.theory.remaining) == before:
                return
            self.keep_models()

    def weaken(self, growth: int, *, plain: bool) -> None:
        """Eliminate every remaining name, exactly where that is cheap, and add about `growth` parts."""
        theory, self._share = self.theory, WEAKENING_SHARE
        for symbol in self._properties():
            replacement = Replacement(theory, symbol)
            self._replace(symbol, replacement.facts, is_exact=replacement.is_exact)
        room = growth // max(len(theory.remaining), 1)
        while theory.remaining:
            # Degrees change as names go, so each round takes only the lower half.
            for symbol in self._classes()[: len(theory.remaining) // 2 + 1]:
                self._visit(symbol)
                if self._is_late() or theory.size > 2 * self._max_size:
                    self._replace(symbol, weakening.dropped(theory, symbol), is_exact=False)
                elif not self._take_cheapest(symbol, exact_steps(theory, symbol, plain_only=plain), room):
                    facts = weakening.weakened(theory, symbol, room, plain=plain)
                    self._replace(symbol, facts, is_exact=False)
            self._prune_fresh()

    def _exhaust(self, steps: Steps) -> None:
        theory = self.theory
        while theory.remaining and not self._must_stop():
            before = len(theory.remaining)
            costs: dict[int, float] = {}
            for limit in GROWTH_LIMITS:
                while self._sweep(self._classes(), steps, limit, costs):
                    self._prune_fresh()
            while self._sweep(self._properties(), steps, GROWTH_LIMITS[-1], costs):
                self._prune_fresh()
            self._purify_jointly()
            self._prune(clause for clause in list(theory.clauses) if clause.literals)
            # Another round costs as much as this one, so stop if this one removed only a few names.
            if (before - len(theory.remaining)) * 50 <= len(theory.remaining):
                return

    def _sweep(self, symbols: list[int], steps: Steps, limit: int, costs: dict[int, float]) -> bool:
        theory, found = self.theory, False
        for symbol in symbols:
            if symbol in theory.changed:
                theory.changed.remove(symbol)
                costs.pop(symbol, None)
            # A name in many clauses is slow to assess and seldom cheap.
            is_hub = limit < GROWTH_LIMITS[-1] and theory.degree(symbol) > 16 + limit
            if is_hub or costs.get(symbol, limit) > limit:
                continue
            if self._must_stop():
                return False
            self._visit(symbol)
            options = list(steps(symbol))
            if self._take_cheapest(symbol, options, limit):
                found = True
            else:
                costs[symbol] = min(map(_cost, options), default=math.inf)
        return found

    def _exact_steps(self, symbol: int, *, plain_only: bool) -> list[Step]:
        if isinstance(self.theory.make.names[symbol], Class):
            return exact_steps(self.theory, symbol, plain_only=plain_only)
        replacement = Replacement(self.theory, symbol)
        return [Step(replacement.growth, True, lambda: replacement.facts)] if replacement.is_exact else []

    def _take_cheapest(self, symbol: int, steps: list[Step], limit: int) -> bool:
        step = min(steps, key=_cost, default=None)
        if step is None or _cost(step) > limit or step.growth > max(0, self._max_size - self.theory.size):
            return False
        self._replace(symbol, step.facts(), is_exact=True)
        return True

    def _purify_jointly(self) -> None:
        for sign in (1, 0):
            if not self._is_late():
                purify(self.theory, sign)

    def _replace(self, symbol: int, facts: Iterable[Fact], *, is_exact: bool) -> None:
        self.theory.replace([symbol], facts)
        if not is_exact:
            self.weakened.append(self.theory.make.names[symbol])
        self._progress(1 - len(self.theory.remaining) / self._names, "forgetting")

    def _prune_fresh(self) -> None:
        fresh, self.theory.fresh = self.theory.fresh, {}
        self._prune(fresh)

    def _prune(self, clauses: Iterable[Concept]) -> None:
        prune(self.theory, affordable(clauses, self._budget, self._share))

    def _visit(self, symbol: int) -> None:
        clauses = (*self.theory.occurrences[symbol], *self.theory.occurrences[symbol + 1])
        self._budget.spent += STEPS_PER_VISIT + sum(clause.size for clause in clauses)

    def _classes(self) -> list[int]:
        theory = self.theory
        symbols = (symbol for symbol in theory.remaining if isinstance(theory.make.names[symbol], Class))
        return sorted(symbols, key=lambda symbol: (theory.degree(symbol), symbol))

    def _properties(self) -> list[int]:
        names = self.theory.make.names
        return sorted(symbol for symbol in self.theory.remaining if not isinstance(names[symbol], Class))

    def _must_stop(self) -> bool:
        return len(self.theory.make) > self._max_work or self._is_late()

    def _is_late(self) -> bool:
        return self._budget.is_spent(self._share)


def affordable(clauses: Iterable[Concept], budget: Budget, share: float = 1) -> Iterator[Concept]:
    """The clauses, for as long as the budget lasts."""
    for clause in clauses:
        if budget.is_spent(share):
            return
        budget.spent += STEPS_PER_VISIT + clause.size
        yield clause


def _cost(step: Step) -> float:
    """Defined names go first: eliminating a name inside a definition would split it into two halves."""
    if step.is_definition:
        return step.growth / 8 - 8
    return step.growth if step.plain else max(step.growth, 0) + 16
