"""Uniform interpolants, and the guarantee that each has earned."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from ontocarve.extraction.guarantee import Guarantee, Level
from ontocarve.forgetting.concepts import INCLUSION, Concept, Concepts
from ontocarve.forgetting.elimination import Elimination
from ontocarve.forgetting.helpers import helper_for, with_helpers
from ontocarve.forgetting.hierarchies import Sources
from ontocarve.forgetting.inferences import Inferences, classified, without_twigs
from ontocarve.forgetting.presentation import derived_axioms
from ontocarve.forgetting.redundancy import prune
from ontocarve.forgetting.saturation import is_el, is_saturated_whole
from ontocarve.forgetting.theory import Fact, Theory, clauses_of
from ontocarve.forgetting.translation import clause_of
from ontocarve.owl.axioms import LogicalAxiom
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import Entity
from ontocarve.owl.progress import Progress, unreported, within
from ontocarve.owl.signature import parts
from ontocarve.owl.signature import signature as signature_of

Origins = dict[LogicalAxiom, tuple[int, ...] | None]
INFERRED: Sources = frozenset({-1})
"""Among the sources of what a reasoner found, which names no axioms."""
MAX_TRIED = 250
"""With more names than these left in EL, steps beyond EL are not tried: they would not remove them all."""
MAX_EXPANSION = 1000
"""An exact cardinality holds its filler twice in normal form, so about a dozen may be nested."""
MAX_CLASSIFIED = 30_000
"""HermiT is not tried on more axioms than these."""
_EXACT, _WEAKENED, _CLASSIFIED, _SATURATED, _TIDIED = 0.4, 0.55, 0.7, 0.85, 0.92
"""The shares of the time limit by which the stages end."""


@dataclass(frozen=True)
class Interpolant:
    sources: Origins
    """Each axiom, with the places of input axioms that entail it, or None if a reasoner found it."""
    level: Level
    helpers: dict[Entity, Entity] = field(default_factory=dict)
    """Each helper, with the name that it stands for."""
    weakened: list[Entity] = field(default_factory=list)
    """The forgotten names whose elimination may have lost a consequence."""
    hierarchy_certified: bool = True
    """Whether every subsumption between kept classes, and every instance of one, is known to survive."""
    timed_out: bool = False

    @property
    def axioms(self) -> list[LogicalAxiom]:
        return list(self.sources)

    @property
    def guarantee(self) -> Guarantee:
        return Guarantee(
            self.level,
            logic="ALCI" if self.level == "consequence-exact" else None,
            hierarchy_certified=self.hierarchy_certified,
            helpers=len(self.helpers),
            timed_out=self.timed_out,
        )


def interpolate(
    axioms: Sequence[LogicalAxiom],
    signature: Iterable[Entity],
    *,
    allow_helpers: bool = True,
    time_limit: float = 60,
    progress: Progress = unreported,
) -> Interpolant:
    """Forget every class and property outside the signature. Individuals and datatypes stay."""
    run = _Run(axioms, set(signature), time_limit, progress)
    return run.with_helpers() if allow_helpers else run.without_helpers()


def _refuse_doubling(axioms: Sequence[LogicalAxiom], facts: Sequence[Fact]) -> None:
    for axiom, (fact, _) in zip(axioms, facts, strict=True):
        if fact.size > MAX_EXPANSION and fact.size > MAX_EXPANSION * sum(1 for _ in parts(axiom)):
            about = min(entity.iri for entity in signature_of([axiom]))
            detail = f"An axiom with {about} nests exact cardinalities too deeply. Ask for a module instead."
            raise InputError("nesting_limit", detail)


class _Run:
    def __init__(
        self, axioms: Sequence[LogicalAxiom], kept: set[Entity], time_limit: float, progress: Progress
    ) -> None:
        self._started, self._time_limit = time.monotonic(), time_limit
        self._axioms, self._kept, self._progress = axioms, kept, progress
        self._make = make = Concepts(lambda name: name not in kept and not name.built_in)
        self._stated: list[Fact] = [(clause_of(make, a), frozenset({i})) for i, a in enumerate(axioms)]
        _refuse_doubling(axioms, self._stated)
        self._untouched = [
            place
            for place, (fact, _) in enumerate(self._stated)
            if fact is not make.top and not fact.literals and not self._symbols(axioms[place])
        ]
        self._verbatim = frozenset(c for i in self._untouched for c in clauses_of(make, self._stated[i][0]))
        self._timed_out = self._is_el = False

    def with_helpers(self) -> Interpolant:
        progress = within(self._progress, 0, 0.9)
        return self._exact(self._eliminate_exactly(_SATURATED, progress, keep_models=True))

    def without_helpers(self) -> Interpolant:
        elimination = self._eliminate_exactly(_EXACT, within(self._progress, 0, 0.6), keep_models=False)
        if not elimination.theory.remaining:
            return self._exact(elimination)
        elimination.deadline = self._deadline(_WEAKENED)
        elimination.weaken(plain=self._is_el)
        if not elimination.weakened:
            return self._exact(elimination)
        inferred, is_certified = self._inferred(elimination.theory)
        return replace(self._result(elimination, "approximate", inferred), hierarchy_certified=is_certified)

    def _exact(self, elimination: Elimination) -> Interpolant:
        """A subsumption that now hides behind an inverse property is stated, for readers and for ELK."""
        hidden: Iterable[Concept] = ()
        if elimination.changed_style and len(self._axioms) <= MAX_CLASSIFIED:
            whole, own = self._saturated(Theory(self._make, self._stated, frozenset()), elimination.theory)
            hidden = whole.hierarchy(beyond=own)
        level: Level = "consequence-exact" if elimination.weakened else "model-exact"
        return self._result(elimination, level, hidden)

    def _eliminate_exactly(self, share: float, progress: Progress, *, keep_models: bool) -> Elimination:
        """An EL source leaves EL only if that does away with every name, since ELK could not read it then."""
        theory = Theory(self._make, self._stated, self._verbatim)
        self._is_el = all(clause.kind is INCLUSION or is_el(theory, clause) for clause in theory.clauses)
        elimination = Elimination(theory, self._deadline(share), progress)
        elimination.keep_style()
        if not theory.remaining or (self._is_el and len(theory.remaining) > MAX_TRIED):
            return elimination
        bolder = elimination.branch() if self._is_el else elimination
        bolder.keep_models()
        if not keep_models:
            bolder.keep_consequences()
        self._timed_out = bolder.timed_out
        return elimination if bolder.theory.remaining else bolder

    def _result(self, elimination: Elimination, level: Level, inferred: Iterable[Concept]) -> Interpolant:
        self._progress(0.9, "tidying")
        theory = elimination.theory
        intact = [*self._untouched, *self._intact(theory)]
        verbatim = frozenset(c for place in intact for c in clauses_of(self._make, self._stated[place][0]))
        tidy = Theory(self._make, [*theory.facts(), *((fact, INFERRED) for fact in inferred)], verbatim)
        deadline = self._deadline(_TIDIED)
        prune(tidy, takewhile(lambda _: time.monotonic() < deadline, reversed(list(tidy.clauses))))
        sources: Origins = {self._axioms[place]: (place,) for place in intact}
        for axiom, places in derived_axioms(tidy):
            sources.setdefault(axiom, None if places >= INFERRED else tuple(sorted(places)))
        taken = self._kept | set(self._make.names.values())
        left = [self._make.names[symbol] for symbol in sorted(theory.remaining) if tidy.with_symbol(symbol)]
        helpers = {name: helper_for(name, taken) for name in left}
        return Interpolant(
            {with_helpers(axiom, helpers): places for axiom, places in sources.items()},
            level,
            helpers={helper: name for name, helper in helpers.items()},
            weakened=sorted(elimination.weakened, key=repr),
            timed_out=self._timed_out or elimination.timed_out or time.monotonic() >= deadline,
        )

    def _intact(self, theory: Theory) -> Iterator[int]:
        """The places of the axioms that have a name which becomes a helper, and are otherwise unchanged."""
        present = {clause for symbol in theory.remaining for clause in theory.with_symbol(symbol)}
        for place, (fact, _) in enumerate(self._stated):
            symbols = {literal & ~1 for literal in fact.literals}
            if symbols and symbols <= theory.remaining and self._symbols(self._axioms[place]) == symbols:
                clauses = clauses_of(self._make, fact)
                if present.issuperset(clause for clause in clauses if clause.literals):
                    yield place

    def _inferred(self, weakened: Theory) -> tuple[list[Concept], bool]:
        self._progress(0.6, "classifying the source")
        source = Theory(self._make, self._stated, frozenset())
        is_whole = is_saturated_whole(source)
        if not is_whole and len(core := without_twigs(self._axioms)) <= MAX_CLASSIFIED:
            facts, is_whole = classified(self._make, core, self._deadline(_CLASSIFIED))
            self._timed_out |= time.monotonic() >= self._deadline(_CLASSIFIED)
            source = Theory(self._make, [*self._stated, *((fact, INFERRED) for fact in facts)], frozenset())
        whole, own = self._saturated(source, weakened)
        return [*whole.hierarchy(own), *whole.existentials(own)], is_whole and whole.is_finished

    def _saturated(self, *theories: Theory) -> list[Inferences]:
        found = [Inferences(theory, self._deadline(_SATURATED)) for theory in theories]
        self._timed_out |= not all(inferences.is_finished for inferences in found)
        return found

    def _deadline(self, share: float) -> float:
        return self._started + share * self._time_limit

    def _symbols(self, axiom: LogicalAxiom) -> set[int]:
        """A name can vanish from a clause, as X does from A ⊑ B ⊓ (X ⊔ ⊤), and yet stand in the axiom."""
        symbols = map(self._make.symbol, signature_of([axiom]))
        return {symbol for symbol in symbols if symbol is not None}
