"""Building a committee's table. This is the only part of the package that runs the reasoner."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ontocarve.distance.default_committee import MOST_FEATURES, balanced_weights, discriminating, draw
from ontocarve.distance.facts import Facts
from ontocarve.distance.optimisation import Options, Search
from ontocarve.distance.refinement import Refiner
from ontocarve.distance.simplification import Simplifier
from ontocarve.distance.table import Table, feature_of, key_of, projections
from ontocarve.extraction.index import LocalityIndex
from ontocarve.extraction.modules import extract_module
from ontocarve.formats.concepts import shown
from ontocarve.formats.functional import render
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array, distinct
from ontocarve.owl.axioms import Declaration, LogicalAxiom
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import ClassExpression
from ontocarve.owl.progress import Progress, unreported, within
from ontocarve.owl.signature import parts, signature
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.terms import Terms
from ontocarve.owl.values import as_numbers, is_calendar
from ontocarve.reasoning.hermit import Reasoner, Theory, Undetermined
from ontocarve.reasoning.hermit.cells import Cell, Column
from ontocarve.reasoning.hermit.child import Refused
from ontocarve.reasoning.hermit.clashes import find_clash
from ontocarve.reasoning.hermit.membership import Memberships

_AXIOMS_IN_DETAIL = 12


def named_classes(stored: StoredOntology) -> list[ClassExpression]:
    return [ex.Class(stored.iris[i]) for i in stored.ids_of(ex.Class).tolist()]


class Projector:
    """Computes membership columns for one ontology. HermiT starts only for cells that need it."""

    def __init__(
        self,
        terms: Terms,
        index: LocalityIndex,
        reasoner: Reasoner,
        stored_column: Callable[[str], Array | None] = lambda key: None,
    ) -> None:
        self._terms, self._index, self._reasoner = terms, index, reasoner
        self._stored_column = stored_column
        self._individual_ids = index.stored.ids_of(ex.NamedIndividual)
        self._individuals = [ex.NamedIndividual(index.stored.iris[i]) for i in self._individual_ids.tolist()]
        self._signature: set[ex.Entity] = set()
        self._columns: dict[ClassExpression, Array] = {}
        self.reused = 0
        self.theory: Theory | None = None
        """Set once HermiT has started."""

    def table(
        self, features: Sequence[ClassExpression], same: Array, progress: Progress = unreported
    ) -> Table:
        cells = self.cells(features, progress)
        return Table.of([feature_of(self._terms, feature) for feature in features], cells, same)

    def drawn_table(self, features: Sequence[ClassExpression], same: Array, progress: Progress) -> Table:
        """The table of those `drawn` features that tell individuals apart, with their weights."""
        kept = [features[place] for place in discriminating(self.cells(features, progress))]
        table = self.table(kept, same)
        return replace(table, weights=balanced_weights(kept, table.cells))

    def will_need(self, concepts: Sequence[ex.Node]) -> None:
        """Adds to the signature of the module that the reasoners get. Call it before asking for a column."""
        self._signature |= signature(concepts)

    def cells(self, features: Sequence[ClassExpression], progress: Progress = unreported) -> Array:
        left: dict[ClassExpression, Column] = {}
        for feature in dict.fromkeys(feature for feature in features if feature not in self._columns):
            stored = self._stored_column(key_of(feature))
            column = self._facts.column(feature) if stored is None else Column.of(stored)
            if column.is_open.any() or (stored is None and not self._facts.is_plain):
                left[feature] = column
            else:
                self._columns[feature] = column.cells
                self.reused += stored is not None
        of_dates = {feature: left.pop(feature) for feature in list(left) if _has_date_range(feature)}
        if left:
            progress(0, "checking consistency")
            self._complete(self._memberships, left, list(left), within(progress, 0.2, 1))
        if of_dates:
            self._complete(self._with_numbered_dates, of_dates, list(map(as_numbers, of_dates)), unreported)
        return np.array([self._columns[feature] for feature in features], np.int8)

    def equals(self) -> tuple[Array, bool]:
        if self._facts.is_plain:
            return np.arange(len(self._individuals), dtype=np.int32), True
        memberships = self._memberships
        with self._reasoner.share_of_time(0.2):
            return memberships.equals()

    def drawn(self, most_cells: int) -> list[ClassExpression]:
        """The default features, from the names in the ⊥-module of the individuals."""
        stored = self._index.stored
        module = extract_module(self._index, self._individual_ids, "bot")
        ids = stored.entities_of(module.axiom_ids)
        self._signature.update(map(stored.entity, np.setdiff1d(ids, self._individual_ids).tolist()))
        return draw(self._facts, self._signature, min(MOST_FEATURES, most_cells // len(self._individuals)))

    def optimised(self, options: Options, progress: Progress = unreported) -> list[ClassExpression]:
        stored = self._index.stored
        named = named_classes(stored)
        roles = [ex.ObjectProperty(stored.iris[i]) for i in stored.ids_of(ex.ObjectProperty).tolist()]
        self.will_need([*named, *roles])
        self.cells(named, within(progress, 0, 0.4))
        count = len(self._individuals)
        links = {r: pairs for r in roles if len((pairs := self._facts.links(r)[:count, :count].nonzero())[0])}
        atoms = [*named, *(ex.ObjectSomeValuesFrom(role, ex.THING) for role in links)]
        exact = dict(zip(atoms, projections(self.cells(atoms, within(progress, 0.4, 0.5))), strict=True))
        most = options.max_features or min(max(len(named) // 2, 8), 100)
        search = Search(Refiner(exact, links, Simplifier(stored)), options, most)
        found = search.run(lambda features: projections(self.cells(features)), within(progress, 0.5, 1))
        return sorted(found, key=repr)

    def _complete(
        self,
        memberships: Memberships,
        known: dict[ClassExpression, Column],
        asked: Sequence[ClassExpression],
        progress: Progress,
    ) -> None:
        for feature, question in zip(known, asked, strict=True):
            try:
                memberships.require_support(question)
            except Refused as refusal:
                detail = f"The reasoner does not support {shown(self._terms, feature)}: {refusal}"
                raise InputError("unsupported_concept", detail) from None
        # Many features of one property have the same non-members, who are then found once.
        stand_ins = [
            self._facts.stand_in(f) if column.may_be_out.any() else None for f, column in known.items()
        ]
        shared = list(dict.fromkeys(filter(None, stand_ins)))
        nobody = np.zeros(len(self._individuals), bool)
        columns = [replace(self._facts.column(each), may_be_in=nobody) for each in shared]
        columns += [
            replace(c, may_be_out=nobody) if s else c for c, s in zip(known.values(), stand_ins, strict=True)
        ]
        found = memberships.columns([*shared, *asked], progress, known=columns)
        for (feature, column), cells, stand_in in zip(
            known.items(), found[len(shared) :], stand_ins, strict=True
        ):
            if stand_in:
                theirs = found[shared.index(stand_in)]
                cells[(theirs == Cell.UNDETERMINED) & (cells == Cell.UNKNOWN) & column.may_be_out] = (
                    Cell.UNDETERMINED
                )
                cells[theirs == Cell.OUT] = Cell.OUT
            self._columns[feature] = cells

    @cached_property
    def _module(self) -> list[LogicalAxiom]:
        stored = self._index.stored
        ids = distinct(self._individual_ids, stored.find_all(self._signature))
        return stored.axioms(extract_module(self._index, ids).axiom_ids)

    @cached_property
    def _facts(self) -> Facts:
        from ontocarve.reasoning.el.classifying import classify

        return Facts(self._module, self._individuals, classify(self._index.stored))

    @cached_property
    def _memberships(self) -> Memberships:
        memberships = self._started(self._module)
        self.theory = memberships.theory
        return memberships

    @cached_property
    def _with_numbered_dates(self) -> Memberships:
        return self._started(map(as_numbers, self._module))

    def _started(self, axioms: Iterable[LogicalAxiom]) -> Memberships:
        theory = self._reasoner.load([*axioms, *map(Declaration, self._individuals)])
        if theory.supported_part_consistent is False:
            raise self._inconsistency(theory)
        try:
            theory.require_decided()
            return Memberships(theory, self._individuals)
        except Undetermined as error:
            detail = (
                f"It is undetermined whether the ontology is consistent, so no membership is known. {error} "
                "Create a committee with a larger `time_limit` or fewer features."
            )
            raise InputError("undetermined", detail) from None

    def _inconsistency(self, theory: Theory) -> InputError:
        clash = find_clash(self._reasoner, theory.supported)
        quoted = "; ".join(shown(self._terms, axiom) for axiom in clash.axioms[:_AXIOMS_IN_DETAIL])
        more = " and more" * (len(clash.axioms) > _AXIOMS_IN_DETAIL)
        detail = f"The ontology is inconsistent, so it has no distances. These axioms clash: {quoted}{more}."
        axioms = [render(axiom) for axiom in clash.axioms[:1000]]
        return InputError("inconsistent_ontology", detail, axioms=axioms, minimal=clash.minimal)


def _has_date_range(feature: ClassExpression) -> bool:
    return any(
        isinstance(part, ex.DatatypeRestriction) and is_calendar(part.datatype) for part in parts(feature)
    )
