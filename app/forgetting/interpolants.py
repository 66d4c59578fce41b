"""A stored ontology's interpolant: exact if elimination finds a small one, or else exact to a depth."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, filterfalse
from typing import NamedTuple

import numpy as np

from ontocarve.extraction.axiom_flags import DIFFERENT, SAME
from ontocarve.extraction.index import LocalityIndex
from ontocarve.extraction.modules import extract_module
from ontocarve.forgetting.budget import Budget
from ontocarve.forgetting.focus import focus, forgettable
from ontocarve.forgetting.helpers import NAMESPACE
from ontocarve.forgetting.interpolation import Interpolant, Origins, eliminate
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import NO_IDS, Array, Ragged, distinct
from ontocarve.owl.progress import Progress, unreported, within
from ontocarve.owl.shapes import Shapes
from ontocarve.owl.signature import parts, size_of
from ontocarve.reasoning.el.classification import Classification
from ontocarve.reasoning.el.classifying import classify
from ontocarve.reasoning.el.descriptions import describe
from ontocarve.reasoning.el.graph import Ends
from ontocarve.reasoning.el.profile import is_plain_el
from ontocarve.reasoning.el.reduction import reduced
from ontocarve.reasoning.el.theory import entailed, is_too_wide

STEPS, STEPS_PER_TERM = 200_000, 200
"""The budget of elimination."""
VIEW_FACTOR = 8
"""A view has this many times the budget of a topic."""
GROWTH, VIEW_GROWTH = 2000, 30_000
"""How many parts weakening may add."""
STEPS_PER_PART = 10
"""About what it takes to get through a module. A larger one than the budget covers is not begun."""
AXIOMS_PER_TERM, LEAST_TERMS = 4, 10
"""A small result has at most this many axioms for each term, counting at least that many terms."""
PARTS_PER_AXIOM = 25
"""The mean size of a new axiom in a small result."""
MOST_ON_UNRELATED = 5
"""A small result has at most this many axioms on individuals that are unrelated to its topic."""
LARGEST_EXTRA = 12
"""The size of the largest consequence outside EL that a topic's interpolant includes."""


@dataclass(frozen=True)
class Options:
    allow_helpers: bool = False
    depth: int = 2
    seconds: float = math.inf
    keep_stated: bool = False
    """Leave the source's own axioms in an exact result, even the redundant ones."""
    is_bounded: bool = True
    """Hold elimination to its budget, and the result to a small size."""
    keep_universal: bool = False
    """owl:topObjectProperty may stand for a forgotten property."""
    completed: Callable[[], Classification | None] = field(default=lambda: None)
    """Gives the source's classification if HermiT has added to its hierarchy."""


class StoredInterpolant(NamedTuple):
    module: Array
    """The ids of the axioms that it was computed from."""
    stated: Array
    """The ids of the source's axioms that it keeps unchanged."""
    derived: Interpolant
    """The other axioms, with ids for sources, and the guarantee of the whole."""


def interpolate(
    index: LocalityIndex, kept: Array, options: Options, progress: Progress = unreported
) -> StoredInterpolant:
    """Forgets every class and property but the kept ones. Datatypes stay, and related individuals."""
    return _Interpolation(index, kept, options).run(progress)


class _Interpolation:
    def __init__(self, index: LocalityIndex, kept: Array, options: Options) -> None:
        self._stored = stored = index.stored
        self._options = options
        is_bounded = options.is_bounded and not options.allow_helpers
        every_property = distinct(stored.ids_of(ex.ObjectProperty), stored.ids_of(ex.DataProperty))
        is_whole = not is_bounded or options.keep_stated or bool(np.isin(every_property, kept).all())
        staying = distinct(
            stored.ids_of(ex.Datatype), stored.ids_of(ex.NamedIndividual) if is_whole else NO_IDS
        )
        self._module, mentioned = extract_module(index, distinct(kept, staying))
        used = stored.entities_of(self._module)
        self._signature = distinct(kept, staying[np.isin(staying, used)])
        if not is_whole:
            self._signature = distinct(self._signature, _related_individuals(self._classification, kept))
        unrelated = used[np.isin(used, stored.ids_of(ex.NamedIndividual)) & ~np.isin(used, self._signature)]
        self._unrelated = set(map(stored.entity, unrelated.tolist()))
        """The individuals that have nothing to do with a topic."""
        equalities = np.flatnonzero(index.locality.traits & (SAME | DIFFERENT))
        self._drops_equalities = not is_whole and not np.isin(equalities, self._module).all()
        """Dropping equalities changes the models, though it changes no consequence over the topic."""
        forgotten = forgettable(stored, mentioned[~np.isin(mentioned, kept)])
        places = focus(index, self._module, forgotten)
        self._touched = self._module if places is None else self._module[places]
        self._rest = NO_IDS if places is None else np.delete(self._module, places)
        self._ids: dict[ax.LogicalAxiom, int] = {}
        """The id of each source axiom that has been decoded."""

        classes, individuals, roles, data, _ = stored.counts(self._signature).values()
        terms = max(max(classes, roles + data) + individuals, LEAST_TERMS)
        self._is_view = (
            not is_bounded or options.keep_stated or (is_whole and not self._classification.complete)
        )
        """A view keeps every property and is for a reasoner, so it may be large. A topic is for people."""
        steps = (STEPS + STEPS_PER_TERM * terms) * (VIEW_FACTOR if self._is_view else 1)
        self._steps = steps if is_bounded else math.inf
        self._most = math.inf if self._is_view else AXIOMS_PER_TERM * terms

    def run(self, progress: Progress) -> StoredInterpolant:
        found = self._eliminated(within(progress, 0, 0.8))
        progress(0.8, "reasoning")
        if found.is_exact and sum(map(self._has_unrelated, found.axioms)) <= MOST_ON_UNRELATED:
            axioms = self._readable(found.axioms)
            new = [axiom for axiom in axioms if axiom not in self._ids]
            size = sum(map(size_of, new)) / PARTS_PER_AXIOM
            if size <= self._most and (len(axioms) <= self._most or len(axioms) <= len(self._described)):
                return self._stored_form(found, axioms, self._rest)
        own = self._stored.axioms_over(self._signature, self._module if self._options.keep_stated else NO_IDS)
        return self._stored_form(self._to_depth(found), self._with_extras(found), own)

    def _eliminated(self, progress: Progress) -> Interpolant:
        stored, ids = self._stored, self._touched
        if (
            STEPS_PER_PART * int((stored.logic.offsets[ids + 1] - stored.logic.offsets[ids]).sum())
            > self._steps
        ):
            return Interpolant({}, "approximate")
        # A helper must not take the name of an earlier one.
        names = distinct(stored.entities_of(ids), np.array(stored.iris.starting_with(NAMESPACE), np.int32))
        kept = set(map(stored.entity, names[np.isin(names, self._signature)].tolist()))
        found = eliminate(
            self._decoded(ids),
            kept | {ex.TOP_OBJECT_PROPERTY} if self._options.keep_universal else kept,
            allow_helpers=self._options.allow_helpers,
            budget=Budget(self._steps, self._options.seconds),
            growth=VIEW_GROWTH if self._is_view else GROWTH,
            progress=progress,
        )
        id_at = ids.tolist().__getitem__
        sources: Origins = {axiom: used and tuple(map(id_at, used)) for axiom, used in found.sources.items()}
        # Only model-exactness carries over from a part of the module to the whole.
        level = "approximate" if len(self._rest) and found.level != "model-exact" else found.level
        return replace(found, sources=sources, level=level)

    def _readable(self, axioms: list[ax.LogicalAxiom]) -> list[ax.LogicalAxiom]:
        """The axioms without redundancy, and with the EL consequences that ∀, ⊔ or an inverse would hide."""
        plain, hidden = list(filter(is_plain_el, axioms)), []
        if not all(map(_is_about_properties, set(axioms).difference(plain))):
            # A long disjointness would only be said twice, and ELK reads one between unions.
            described = self._described_part() if len(self._rest) else self._described
            facts = [axiom for axiom in described if not isinstance(axiom, ax.DisjointClasses)]
            hidden = self._beyond(facts, plain, NO_IDS)
        new = [axiom for axiom in axioms if axiom not in self._ids]
        stated = [axiom for axiom in axioms if axiom in self._ids]
        if self._options.keep_stated or self._options.allow_helpers:
            return [*reduced([*hidden, *new], stated), *stated] if new or hidden else stated
        return reduced([*hidden, *new, *stated])

    def _has_unrelated(self, axiom: ax.LogicalAxiom) -> bool:
        return bool(self._unrelated) and not self._unrelated.isdisjoint(parts(axiom))

    def _to_depth(self, found: Interpolant) -> Interpolant:
        if not self._classification.consistent or self._is_taxonomy():
            return replace(found, level="model-exact", weakened=[])
        is_from_el = self._classification.complete
        return replace(found, level="depth-exact", depth=self._options.depth, is_from_el=is_from_el)

    def _is_taxonomy(self) -> bool:
        """Whether the module only relates named classes. Its hierarchy then says all."""
        axioms = (shape.axiom for shape in Shapes.of(self._stored, self._module).distinct)
        return all(isinstance(a, ax.SubClassOf) and type(a.sub) is type(a.sup) is ex.Class for a in axioms)

    def _with_extras(self, found: Interpolant) -> list[ax.LogicalAxiom]:
        """The axioms to a depth, and as many of the shortest other consequences as a small result holds."""
        described, extras = self._described, [axiom for axiom in found.axioms if axiom not in self._ids]
        if not self._is_view:
            extras = list(filterfalse(self._has_unrelated, extras))
            outside = set(self._classification.outside.tolist())
            short = [
                axiom for axiom in extras if size_of(axiom) <= LARGEST_EXTRA and not _is_uninformative(axiom)
            ]
            beyond_el = [axiom for axiom in short if not outside.isdisjoint(found.sources[axiom] or ())]
            # Of the consequences that EL derives, only definitions are added. `depth` decides on the rest.
            definitions = [a for a in extras if isinstance(a, ax.EquivalentClasses) and is_plain_el(a)]
            plain = self._beyond(list(filter(is_plain_el, beyond_el)), [], self._module)
            extras = list(dict.fromkeys([*definitions, *plain, *filterfalse(is_plain_el, beyond_el)]))
        extras = self._beyond(extras, described, NO_IDS)
        extras.sort(key=lambda axiom: (size_of(axiom), repr(axiom)))
        extras = extras[: int(max(min(self._most - len(described), len(extras)), 0))]
        return reduced([*reversed(extras), *described]) if extras else described

    @cached_property
    def _classification(self) -> Classification:
        return classify(self._stored, self._module)

    @cached_property
    def _described(self) -> list[ax.LogicalAxiom]:
        if not self._classification.consistent:
            return [ax.SubClassOf(ex.THING, ex.NOTHING)]
        completed = None if self._classification.complete else self._options.completed()
        return self._description(completed or self._classification, self._signature, self._module)

    def _described_part(self) -> list[ax.LogicalAxiom]:
        """Only the axioms with a forgotten name were rewritten, so only what they say can be hidden."""
        classification = classify(self._stored, self._touched)
        names = np.intersect1d(self._stored.entities_of(self._touched), self._signature, assume_unique=True)
        return self._description(classification, names, self._touched) if classification.consistent else []

    def _description(
        self, classification: Classification, names: Array, module: Array
    ) -> list[ax.LogicalAxiom]:
        stated, derived = describe(classification, names, self._options.depth)
        # What the module leaves out of the axioms over the signature are tautologies.
        own = self._decoded(np.intersect1d(stated, module))
        return [*(axiom for axiom in derived if isinstance(axiom, ax.LogicalAxiom)), *own]

    def _beyond(
        self, axioms: list[ax.LogicalAxiom], premises: list[ax.LogicalAxiom], premise_ids: Array
    ) -> list[ax.LogicalAxiom]:
        """The axioms that the EL rules do not derive from the premises."""
        known, given = set(premises), set(premise_ids.tolist())
        axioms = [axiom for axiom in axioms if axiom not in known and self._ids.get(axiom) not in given]
        asked = [a for a in axioms if not is_too_wide(a)]
        follows = entailed(asked, premises, self._stored, premise_ids) if asked else []
        derived = set(compress(asked, follows))
        return [axiom for axiom in axioms if axiom not in derived]

    def _decoded(self, ids: Array) -> list[ax.LogicalAxiom]:
        axioms = self._stored.axioms(ids)
        self._ids.update(zip(axioms, ids.tolist(), strict=True))
        return axioms

    def _stored_form(
        self, found: Interpolant, axioms: list[ax.LogicalAxiom], rest: Array
    ) -> StoredInterpolant:
        stated = np.array([self._ids[axiom] for axiom in axioms if axiom in self._ids], np.int32)
        sources = {axiom: found.sources.get(axiom) for axiom in axioms if axiom not in self._ids}
        if found.level == "model-exact" and self._drops_equalities:
            found = replace(found, level="consequence-exact")
        return StoredInterpolant(self._module, distinct(stated, rest), replace(found, sources=sources))


def _related_individuals(classification: Classification, kept: Array) -> Array:
    """The individuals that EL puts in a kept class, or at either end of a kept property."""
    stored, up = classification.stored, classification.up
    individuals, classes = stored.ids_of(ex.NamedIndividual), classification.classes(kept)
    if not len(individuals) or not classification.consistent:
        return NO_IDS
    found = [classification.below(classes)]
    starts, anything = np.concatenate((classes, individuals)), ~classification.mask([])
    properties = np.setdiff1d(forgettable(stored, kept), stored.ids_of(ex.Class))
    for each in properties.tolist():
        ends = classification.follow(up, each, Ragged.singly(starts), anything, Ends.LINKED)
        found += [starts[ends.rows()], ends.values]
    return classification.individuals(np.concatenate(found))


def _is_about_properties(axiom: ax.LogicalAxiom) -> bool:
    return not any(isinstance(part, ex.Class | ex.Individual) for part in parts(axiom))


def _is_uninformative(axiom: ax.LogicalAxiom) -> bool:
    """Whether it has some ∃r.⊤ or ∃r.¬C, which tell a reader nothing."""
    fillers = (part.filler for part in parts(axiom) if isinstance(part, ex.ObjectSomeValuesFrom))
    return any(filler == ex.THING or isinstance(filler, ex.ObjectComplementOf) for filler in fillers)
