"""Classifies a stored ontology."""

from collections.abc import Sequence

import numpy as np

from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array
from ontocarve.owl.axioms import Axiom
from ontocarve.owl.stored import StoredOntology
from ontocarve.reasoning.el.classification import FORMAT_VERSION, Classification, Header
from ontocarve.reasoning.el.graph import Direction
from ontocarve.reasoning.el.indexing import index
from ontocarve.reasoning.el.nodes import Nodes
from ontocarve.reasoning.el.normal_form import NormalForm
from ontocarve.reasoning.el.saturation import saturate
from ontocarve.reasoning.el.taxonomy import ANONYMOUS, CLASS, EXISTENTIAL, NOMINAL, depth_first, taxonomy


def classify(
    stored: StoredOntology, axiom_ids: Array | None = None, hierarchy: Sequence[Axiom] | None = None
) -> Classification:
    """Classifies the given axioms, by default all. `hierarchy` adds one from a complete reasoner."""
    nodes = Nodes(stored, axiom_ids, hierarchy or ())
    form = NormalForm(nodes, len(nodes.roots))
    literals, anonymous = nodes.of_type(ex.Literal), nodes.of_type(ex.AnonymousIndividual)
    found = index(form, np.concatenate((literals, anonymous)))
    rules = found.rules
    individuals = np.concatenate((stored.ids_of(ex.NamedIndividual), found.atoms[anonymous]))
    sorts = np.where(rules.fillers >= 0, EXISTENTIAL, ANONYMOUS).astype(np.int32)
    sorts[stored.ids_of(ex.Class)] = sorts[nodes.top] = CLASS
    sorts[individuals] = sorts[found.atoms[literals]] = NOMINAL
    is_filler = np.diff(rules.existentials_at) > 0
    is_context = is_filler | (sorts == CLASS) | (sorts == NOMINAL)
    order = depth_first(rules)
    implied = saturate(rules, order[is_filler[order]][::-1])
    empty, leaders, parents, others = taxonomy(rules, implied, sorts, order[is_context[order]])

    is_context[: nodes.bottom + 1] = True
    vertex, count = (is_context.cumsum() - 1).astype(np.int32), int(is_context.sum())
    members = np.flatnonzero(leaders != np.arange(len(leaders)))
    owners, is_link = others.rows(), sorts[others.values] == EXISTENTIAL
    existentials = others.values[is_link]
    lower = np.concatenate((parents.rows(), members, leaders[members], owners[~is_link]))
    upper = np.concatenate((parents.values, leaders[members], members, others.values[~is_link]))
    is_a = vertex[lower], vertex[upper]
    links = vertex[owners[is_link]], vertex[rules.fillers[existentials]], rules.roles[existentials]
    outside = np.flatnonzero(form.outside)
    arrays = {
        **Direction.of(True, count, is_a, links).arrays(),
        **Direction.of(False, count, is_a, links).arrays(),
        "leaders": leaders[: nodes.bottom + 1],
        "empty": empty[: nodes.entity_count],
        "outside": outside if axiom_ids is None else axiom_ids[outside],
        "role_nodes": found.role_nodes,
        "literals": np.column_stack(
            (vertex[found.atoms[literals]], *(nodes.field(literals, place) for place in range(3)))
        ),
    } | ({} if axiom_ids is None else {"axiom_ids": axiom_ids})
    consistent = not (empty[nodes.top] or empty[individuals].any())
    has_negation = bool(len(rules.groups) or rules.bottom in rules.told or is_filler[rules.bottom])
    header = Header(
        format=FORMAT_VERSION,
        consistent=consistent,
        has_negation=has_negation,
        hierarchy_complete=hierarchy is not None or not len(outside),
        role_inclusions=found.role_box.inclusions,
    )
    return Classification(stored, arrays, header)
