"""Building a committee's table. This is the only part of the package that runs the reasoner."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from ontocarve.distance.features import feature_of, key_of, shown
from ontocarve.distance.optimisation import Options, Search
from ontocarve.distance.refinement import Refiner
from ontocarve.distance.table import Table, projections
from ontocarve.extraction.index import LocalityIndex
from ontocarve.extraction.modules import extract_module
from ontocarve.formats.functional import render
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array
from ontocarve.owl.axioms import Declaration
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import ClassExpression
from ontocarve.owl.progress import Progress, unreported, within
from ontocarve.owl.signature import signature
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.terms import Terms
from ontocarve.reasoning.hermit import Reasoner, Theory, Undetermined
from ontocarve.reasoning.hermit.child import Refused
from ontocarve.reasoning.hermit.clashes import find_clash
from ontocarve.reasoning.hermit.membership import Memberships

_AXIOMS_IN_DETAIL = 12


def named_classes(stored: StoredOntology) -> list[ClassExpression]:
    return [ex.Class(stored.iris[i]) for i in stored.ids_of(ex.Class).tolist()]


class Projector:
    """Columns over one ontology. The reasoner starts only for one that `stored_column` does not have."""

    def __init__(
        self,
        terms: Terms,
        index: LocalityIndex,
        reasoner: Reasoner,
        stored_column: Callable[[str], Array | None] = lambda key: None,
    ) -> None:
        self._terms, self._index, self._reasoner = terms, index, reasoner
        self._stored_column = stored_column
        self._individuals = [
            ex.NamedIndividual(index.stored.iris[i]) for i in index.stored.ids_of(ex.NamedIndividual).tolist()
        ]
        self._signature: set[ex.Entity] = set(self._individuals)
        self._columns: dict[ClassExpression, Array] = {}
        self.reused = 0
        self.theory: Theory | None = None
        """Set once the reasoner has started."""

    def table(
        self, features: Sequence[ClassExpression], same: Array, progress: Progress = unreported
    ) -> Table:
        cells = self.cells(features, progress)
        return Table.of([feature_of(self._terms, feature) for feature in features], cells, same)

    def will_need(self, concepts: Sequence[ex.Node]) -> None:
        """The reasoner gets the module for these and the individuals, so name them before any column."""
        self._signature |= signature(concepts)

    def cells(self, features: Sequence[ClassExpression], progress: Progress = unreported) -> Array:
        for feature in features:
            if feature not in self._columns and (column := self._stored_column(key_of(feature))) is not None:
                self._columns[feature] = column
                self.reused += 1
        if missing := [feature for feature in dict.fromkeys(features) if feature not in self._columns]:
            progress(0, "checking consistency")
            for feature in missing:
                self._require_support(feature)
            found = self._memberships.columns(missing, within(progress, 0.2, 1))
            self._columns.update(zip(missing, found, strict=True))
        return np.array([self._columns[feature] for feature in features], np.int8)

    def equals(self) -> tuple[Array, bool]:
        memberships = self._memberships
        with self._reasoner.share_of_time(0.2):
            return memberships.equals()

    def optimised(self, options: Options, progress: Progress = unreported) -> list[ClassExpression]:
        stored = self._index.stored
        named = named_classes(stored)
        roles = [ex.ObjectProperty(stored.iris[i]) for i in stored.ids_of(ex.ObjectProperty).tolist()]
        self.will_need([*named, *roles])
        self.cells(named, within(progress, 0, 0.4))
        links = {role: pairs for role in roles if len((pairs := self._memberships.links(role))[0])}
        atoms = [*named, *(ex.ObjectSomeValuesFrom(role, ex.THING) for role in links)]
        exact = dict(zip(atoms, projections(self.cells(atoms, within(progress, 0.4, 0.5))), strict=True))
        most = options.max_features or min(max(len(named) // 2, 8), 100)
        search = Search(Refiner(exact, links), options, most)
        found = search.run(lambda features: projections(self.cells(features)), within(progress, 0.5, 1))
        return sorted(found, key=repr)

    def _require_support(self, feature: ClassExpression) -> None:
        try:
            self._memberships.require_support(feature)
        except Refused as refusal:
            detail = f"The reasoner does not support {shown(self._terms, feature)}: {refusal}"
            raise InputError("unsupported_concept", detail) from None

    @cached_property
    def _memberships(self) -> Memberships:
        stored = self._index.stored
        ids = [found for entity in self._signature if (found := stored.find(entity)) is not None]
        module = stored.axioms(extract_module(self._index, ids).axiom_ids)
        self.theory = theory = self._reasoner.load([*module, *map(Declaration, self._individuals)])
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
