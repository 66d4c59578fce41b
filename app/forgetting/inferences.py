"""The hierarchy, instances and existentials over the kept names, as reasoners find them in the source."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain

from ontocarve.forgetting.concepts import Concept, Concepts, Role, by_id, name_of
from ontocarve.forgetting.saturation import Context, Path, Saturation
from ontocarve.forgetting.theory import Theory
from ontocarve.forgetting.translation import clause_of
from ontocarve.owl.axioms import ClassAssertion, LogicalAxiom, SubClassOf
from ontocarve.owl.expressions import NOTHING, THING, Class, DataProperty, NamedIndividual, ObjectComplementOf
from ontocarve.owl.signature import signature
from ontocarve.reasoning import hermit
from ontocarve.reasoning.hermit.child import Undetermined
from ontocarve.reasoning.hermit.reasoner import Reasoner, Verdict
from ontocarve.reasoning.hermit.text import as_text


def classified(make: Concepts, axioms: Sequence[LogicalAxiom], deadline: float) -> tuple[list[Concept], bool]:
    """HermiT's hierarchy and the kept classes' instances, and whether it found them all in time."""
    seconds = deadline - time.monotonic()
    facts: list[Concept] = []
    with Reasoner(time_limit=seconds, total_time=seconds) as reasoner:
        source = reasoner.load(axioms)
        if source.consistency() is Verdict.REFUTED:
            return [make.bottom], True
        is_whole = not source.left_out
        if not is_whole:
            source = reasoner.load(source.supported)
        kept = [name for name in source.signature if isinstance(name, Class) and make.symbol(name) is None]
        try:
            for axiom in chain(_subsumptions(source), instances(source, kept)):
                facts.append(clause_of(make, axiom))
        except Undetermined:
            return facts, False
    return facts, is_whole


def without_twigs(axioms: Sequence[LogicalAxiom]) -> list[LogicalAxiom]:
    """Without each A ⊑ B whose A occurs nowhere else. Such an A is under whatever B is, and above nothing."""
    uses = Counter(name for axiom in axioms for name in signature([axiom]))
    parent = {
        axiom.sub: axiom.sup
        for axiom in axioms
        if isinstance(axiom, SubClassOf) and isinstance(axiom.sub, Class) and isinstance(axiom.sup, Class)
        if axiom.sub not in (THING, axiom.sup)
    }
    twigs = [name for name in parent if uses[name] == 1]
    for twig in twigs:
        uses[above := parent[twig]] -= 1
        if uses[above] == 1 and above in parent:
            twigs.append(above)
    cut = set(twigs)
    return [axiom for axiom in axioms if not (isinstance(axiom, SubClassOf) and axiom.sub in cut)]


def _subsumptions(source: hermit.Theory) -> Iterator[SubClassOf]:
    hierarchy = source.hierarchy()
    for name in sorted(hierarchy.parents, key=repr):
        is_empty = name in hierarchy.unsatisfiable
        above = [NOTHING] if is_empty else [*hierarchy.equivalents[name], *hierarchy.parents[name]]
        yield from (SubClassOf(name, other) for other in sorted(above, key=repr))


def instances(source: hermit.Theory, kept: Sequence[Class]) -> Iterator[ClassAssertion]:
    """An instance is one in every model, so only the doubtful members of one model need a test."""
    individuals = [entity for entity in source.signature if isinstance(entity, NamedIndividual)]
    if not individuals:
        return
    model = source.ask("model", "", [each.iri for each in individuals], [name.iri for name in kept])
    for name, (certain, _) in zip(kept, model["members"], strict=True):
        yield from (ClassAssertion(name, individuals[place]) for place in certain)
    for name, (_, doubtful) in zip(kept, model["members"], strict=True):
        members = _proved(source, name, [individuals[place] for place in doubtful])
        yield from (ClassAssertion(name, member) for member in members)


def _proved(source: hermit.Theory, name: Class, group: list[NamedIndividual]) -> list[NamedIndividual]:
    outside = (ClassAssertion(ObjectComplementOf(name), each) for each in group)
    if not group or source.ask("satisfiable", as_text(outside), True):
        return []
    half = len(group) // 2
    return _proved(source, name, group[:half]) + _proved(source, name, group[half:]) if half else group


class Inferences:
    """Reads facts over the kept names from a saturated theory."""

    def __init__(self, source: Theory, deadline: float) -> None:
        self._make, self._roles = source.make, source.roles
        atoms = {atom for clause, _ in source.facts() for atom in _atoms(source.make, clause)}
        roots = [source.make.top, *sorted((atom for atom in atoms if not atom.literals), key=by_id)]
        self._kept = {root for root in roots if root.is_class}
        self._contexts = Saturation(source).contexts(roots, deadline)
        self.is_finished = len(self._contexts) == len(roots)
        self._lowest = cache(self._lowest_uncached)
        self._above = cache(self._above_uncached)
        self._kept_roles = cache(self._kept_roles_uncached)

    def hierarchy(self, beyond: Inferences) -> Iterator[Concept]:
        """The direct subsumptions and instances that the other inferences lack."""
        make = self._make
        for root, context in self._contexts.items():
            if make.bottom in context.subsumers:
                above = [make.bottom]
            else:
                same = (name for name in self._above(context) if root in self._above_name(name))
                above = [*sorted(same, key=by_id), *self._parents(context)]
            known = beyond._known(root).subsumers
            yield from (make.either(make.negation(root), name) for name in above if name not in known)

    def existentials(self, beyond: Inferences) -> Iterator[Concept]:
        """The A ⊑ ∃r.B that the other inferences lack."""
        make = self._make
        for root, context in self._contexts.items():
            if root.is_class and make.bottom not in context.subsumers:
                for role, names in self._own_links(context):
                    if not beyond._has_link(root, role, names):
                        yield make.either(make.negation(root), make.some(role, make.conjunction(names)))

    def _own_links(self, context: Context) -> Iterator[tuple[Role, list[Concept]]]:
        """Those that are not inherited, and that no kept chain leads to through a kept class."""
        parents = [self._known(name) for name in self._parents(context)]
        for path, targets in context.links.items():
            inherited = [parent.links[path] for parent in parents if path in parent.links]
            for target, between in targets.items():
                if self._is_direct(between) and not any(
                    target in links and self._is_direct(links[target]) for links in inherited
                ):
                    yield from ((role, self._lowest(target)) for role in self._kept_roles(path))

    def _has_link(self, root: Concept, role: Role, names: list[Concept]) -> bool:
        return any(
            target.subsumers.issuperset(names)
            for path, targets in self._known(root).links.items()
            if not isinstance(path, tuple) and role in self._roles.supers(path)
            for target in targets
        )

    def _known(self, root: Concept) -> Context:
        return self._contexts.get(root) or Context(root)

    def _is_direct(self, between: Context | None) -> bool:
        return between is None or between.root not in self._kept or self._roles.forgets_composition

    def _parents(self, context: Context) -> list[Concept]:
        return self._minimal(
            {name for name in self._above(context) if context.root not in self._above_name(name)}
        )

    def _lowest_uncached(self, context: Context) -> list[Concept]:
        return [context.root] if context.root in self._kept else self._minimal(self._above(context))

    def _minimal(self, names: set[Concept]) -> list[Concept]:
        """The lowest of some names, with one for each set of equivalent ones."""
        found: list[Concept] = []
        covered: set[Concept] = set()
        for name in sorted(names, key=lambda name: (-len(self._above_name(name)), name.id)):
            if name not in covered:
                found.append(name)
                covered |= self._above_name(name)
        return found

    def _above_uncached(self, context: Context) -> set[Concept]:
        return context.subsumers & self._kept

    def _above_name(self, name: Concept) -> set[Concept]:
        return self._above(self._contexts[name]) if name in self._contexts else {name}

    def _kept_roles_uncached(self, path: Path) -> list[Role]:
        if isinstance(path, tuple | DataProperty):
            return []
        kept = [role for role in self._roles.supers(path) if self._make.symbol(name_of(role)) is None]
        return [path] if path in kept else kept


def _atoms(make: Concepts, concept: Concept) -> Iterator[Concept]:
    """The classes and individuals in a concept."""
    if concept.is_nominal or isinstance(concept.head, Class):
        yield make.atom(concept.head)
    for part in concept.operands:
        yield from _atoms(make, part)
