"""Eliminating the names outside a signature, and finding which guarantee holds for the result."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ontocarve.extraction.guarantee import Guarantee, Level
from ontocarve.forgetting.budget import Budget
from ontocarve.forgetting.concepts import SOME, UNIVERSAL, Concept, Concepts
from ontocarve.forgetting.elimination import Elimination, affordable
from ontocarve.forgetting.equivalences import derived_axioms
from ontocarve.forgetting.helpers import helper_for, with_helpers
from ontocarve.forgetting.redundancy import prune
from ontocarve.forgetting.rendering import Renderer
from ontocarve.forgetting.theory import Fact, Theory, clauses_of
from ontocarve.forgetting.translation import clause_of
from ontocarve.owl import axioms as ax
from ontocarve.owl.axioms import LogicalAxiom, SubClassOf
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import NOTHING, Entity, ObjectHasValue
from ontocarve.owl.progress import Progress, unreported, within
from ontocarve.owl.signature import parts, size_of
from ontocarve.owl.signature import signature as signature_of
from ontocarve.reasoning.el.profile import is_plain_el
from ontocarve.reasoning.el.theory import entailed

Origins = dict[LogicalAxiom, tuple[int, ...] | None]
MAX_TRIED = 30
"""If more names are left, steps beyond EL are not tried, since they would not remove them all."""
MAX_EXPANSION = 1000
"""An exact cardinality holds its filler twice in normal form, so about a dozen may be nested."""
_PROPERTY_INCLUSIONS = (
    ax.SubObjectPropertyOf,
    ax.InverseObjectProperties,
    ax.SymmetricObjectProperty,
    ax.SubDataPropertyOf,
)
"""These put no ∀ or inverse into a class axiom, so a source with them is worth keeping in EL."""


@dataclass(frozen=True)
class Interpolant:
    sources: Origins
    """Each axiom, with the places of input axioms that entail it, or None if the reasoner found it."""
    level: Level
    helpers: dict[Entity, Entity] = field(default_factory=dict)
    """Each helper, with the name that it stands for."""
    weakened: list[Entity] = field(default_factory=list)
    """The forgotten names whose elimination may have lost a consequence."""
    timed_out: bool = False
    depth: int | None = None
    is_from_el: bool = False
    """Whether the EL rules are complete for its source."""

    @property
    def axioms(self) -> list[LogicalAxiom]:
        return list(self.sources)

    @property
    def is_exact(self) -> bool:
        return self.level in ("model-exact", "consequence-exact")

    @property
    def guarantee(self) -> Guarantee:
        return Guarantee(
            self.level,
            logic="ALCI" if self.level == "consequence-exact" else None,
            depth=self.depth,
            hierarchy_certified=self.is_exact or self.is_from_el,
            helpers=len(self.helpers),
            timed_out=self.timed_out,
        )


def eliminate(
    axioms: Sequence[LogicalAxiom],
    signature: Iterable[Entity],
    *,
    allow_helpers: bool,
    budget: Budget,
    growth: int,
    progress: Progress = unreported,
) -> Interpolant:
    """Forget every class and property outside the signature. Individuals and datatypes stay.

    Without helpers, owl:topObjectProperty is brought in only if it is in the signature, and weakening
    adds about `growth` parts.
    """
    run = _Run(axioms, set(signature), budget, progress)
    return run.with_helpers() if allow_helpers else run.without_helpers(growth)


def _refuse_doubling(axioms: Sequence[LogicalAxiom], facts: Sequence[Fact]) -> None:
    for axiom, (fact, _) in zip(axioms, facts, strict=True):
        if fact.size > MAX_EXPANSION and fact.size > MAX_EXPANSION * size_of(axiom):
            about = min(entity.iri for entity in signature_of([axiom]))
            detail = f"An axiom with {about} nests exact cardinalities too deeply. Ask for a module instead."
            raise InputError("nesting_limit", detail)


class _Run:
    def __init__(
        self, axioms: Sequence[LogicalAxiom], kept: set[Entity], budget: Budget, progress: Progress
    ) -> None:
        self._axioms, self._kept, self._budget, self._progress = axioms, kept, budget, progress
        self._make = make = Concepts(lambda name: name not in kept and not name.built_in)
        self._stated: list[Fact] = [(clause_of(make, a), frozenset({i})) for i, a in enumerate(axioms)]
        _refuse_doubling(axioms, self._stated)
        self._untouched = [
            place
            for place, (fact, _) in enumerate(self._stated)
            if fact is not make.top and not fact.literals and not self._symbols(axioms[place])
        ]
        self._verbatim = frozenset(c for i in self._untouched for c in clauses_of(make, self._stated[i][0]))
        self._beyond_el = [axiom for axiom in axioms if not is_plain_el(axiom)]
        self._is_el = all(isinstance(axiom, _PROPERTY_INCLUSIONS) for axiom in self._beyond_el)

    def with_helpers(self) -> Interpolant:
        elimination = self._eliminate_exactly(keep_models=True)
        return self._result(elimination, list(elimination.theory.facts()), "model-exact")

    def without_helpers(self, growth: int) -> Interpolant:
        elimination = self._eliminate_exactly(keep_models=False)
        theory, exact = elimination.theory, len(elimination.weakened)
        if theory.remaining:
            elimination.weaken(growth, plain=self._is_el)
        level: Level = "consequence-exact" if exact else "model-exact"
        if len(elimination.weakened) > exact:
            level = "approximate"
        facts, universal = list(theory.facts()), list[Concept]()
        if UNIVERSAL not in self._kept:
            facts = [(self._without_universal(clause, universal), sources) for clause, sources in facts]
        if universal:
            is_harmless = level != "approximate" and self._can_stand_apart(universal)
            level = "consequence-exact" if is_harmless else "approximate"
        return self._result(elimination, facts, level)

    def _eliminate_exactly(self, *, keep_models: bool) -> Elimination:
        """An EL source leaves EL only if that eliminates every name, since ELK cannot read the result."""
        theory = Theory(self._make, self._stated, self._verbatim)
        elimination = Elimination(theory, self._budget, within(self._progress, 0, 0.9))
        elimination.keep_profile()
        if not theory.remaining or (self._is_el and len(theory.remaining) > MAX_TRIED):
            return elimination
        unrestricted = elimination.branch() if self._is_el else elimination
        unrestricted.keep_models()
        if not keep_models:
            unrestricted.keep_consequences()
        return elimination if unrestricted.theory.remaining else unrestricted

    def _without_universal(self, concept: Concept, found: list[Concept]) -> Concept:
        """The concept with ⊤ for each restriction on owl:topObjectProperty, which is added to `found`."""
        if concept in self._verbatim:
            return concept
        inner = self._make.rebuilt(concept, [self._without_universal(p, found) for p in concept.operands])
        if inner.head != UNIVERSAL:
            return inner
        found.append(inner)
        return self._make.top

    def _can_stand_apart(self, restrictions: list[Concept]) -> bool:
        """Whether each is ∃U.C for a satisfiable C, in EL without nominals.

        A model of C can then be put beside any model, so no inclusion without U depends on it.
        """
        if self._beyond_el or any(isinstance(part, ObjectHasValue) for part in parts(*self._axioms)):
            return False
        filler = Renderer(self._make).expression
        questions = [SubClassOf(filler(each.filler), NOTHING) for each in dict.fromkeys(restrictions)]
        is_plain = all(each.kind is SOME for each in restrictions) and all(map(is_plain_el, questions))
        return is_plain and not any(entailed(questions, self._axioms))

    def _result(self, elimination: Elimination, facts: list[Fact], level: Level) -> Interpolant:
        self._progress(0.9, "tidying")
        theory = elimination.theory
        intact = [*self._untouched, *self._intact(theory)]
        verbatim = frozenset(c for place in intact for c in clauses_of(self._make, self._stated[place][0]))
        tidy = Theory(self._make, facts, verbatim)
        prune(tidy, affordable(reversed([c for c in tidy.clauses if c not in verbatim]), self._budget))
        sources: Origins = {self._axioms[place]: (place,) for place in intact}
        for axiom, places in derived_axioms(tidy):
            sources.setdefault(axiom, tuple(sorted(places)))
        taken = self._kept | set(self._make.names.values())
        left = [self._make.names[symbol] for symbol in sorted(theory.remaining) if tidy.with_symbol(symbol)]
        helpers = {name: helper_for(name, taken) for name in left}
        return Interpolant(
            {with_helpers(axiom, helpers): places for axiom, places in sources.items()},
            level,
            helpers={helper: name for name, helper in helpers.items()},
            weakened=sorted(elimination.weakened, key=repr),
            timed_out=self._budget.timed_out,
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

    def _symbols(self, axiom: LogicalAxiom) -> set[int]:
        """A name can vanish from a clause, as X does from A ⊑ B ⊓ (X ⊔ ⊤), and yet stand in the axiom."""
        symbols = map(self._make.symbol, signature_of([axiom]))
        return {symbol for symbol in symbols if symbol is not None}
