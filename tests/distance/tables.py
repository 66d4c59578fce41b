"""Random tables, and the measures as their definitions read, one pair at a time."""

import math

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

from ontocarve.distance.measures import Measure
from ontocarve.distance.table import Feature, Table

few = settings(max_examples=40)


def table_of(rows, same=None):
    """From a row of cells for each individual."""
    cells = np.array(rows, np.int8).T
    features = [Feature(f"F{place}", f"F{place}") for place in range(len(cells))]
    return Table.of(features, cells, None if same is None else np.array(same))


@st.composite
def tables(draw, values=(0, 1, 2), least=1):
    width = draw(st.integers(1, 4))
    row = st.lists(st.sampled_from(values), min_size=width, max_size=width)
    rows = draw(st.lists(row, min_size=least, max_size=9))
    aliases = draw(st.lists(st.integers(0, len(rows) - 1), max_size=2))
    return table_of(rows + [rows[i] for i in aliases], [*range(len(rows)), *aliases])


@st.composite
def measures(draw, table, names=("minkowski", "evidence", "pignistic"), powers=(0.5, 1, 2, 3.5)):
    width, name = len(table.features), draw(st.sampled_from(names))
    given = st.lists(st.sampled_from([0, 0.5, 1, 7]), min_size=width, max_size=width)
    weights = draw(
        (st.sampled_from(["uniform", "entropy", "extension"]) | given).filter(
            lambda weighting: any(raw_weights(table, weighting))
        )
    )
    prior = st.sampled_from([None, (0.2, 0.3), (0, 1), (0.5, 0.5)])
    masses = (
        None if name == "minkowski" else draw(st.none() | st.lists(prior, min_size=width, max_size=width))
    )
    p = draw(st.sampled_from(powers)) if name == "minkowski" else 1
    return Measure(name, p, weights, draw(st.booleans()), masses)


@st.composite
def cases(draw, least=1, **options):
    table = draw(tables(least=least))
    return table, draw(measures(table, **options))


def raw_weights(table, weighting):
    columns = table.cells.tolist()
    if weighting == "uniform":
        return [1] * len(columns)
    if weighting == "entropy":
        return [-sum(c.count(v) / len(c) * math.log(c.count(v) / len(c)) for v in set(c)) for c in columns]
    if weighting == "extension":
        return [1 / outside if (outside := len(c) - c.count(2)) else 0 for c in columns]
    return weighting


def defined_delta(name, x, y, plus, minus):
    if name == "minkowski":
        return abs(x - y)
    if name == "pignistic":
        x, y = (plus + (1 - plus - minus) / 2 if each == 0.5 else each for each in (x, y))
        return x + y - 2 * x * y
    if 0.5 not in (x, y):
        return abs(x - y)
    return {1.5: minus, 0.5: plus, 1: 2 * plus * minus}[x + y]


def defined_distance(table, measure, a, b):
    if table.same[a] == table.same[b]:
        return 0
    weights, terms = raw_weights(table, measure.weights), []
    for place, column in enumerate(table.cells.tolist()):
        counted = column.count(2) / len(column), column.count(0) / len(column)
        masses = (measure.masses and measure.masses[place]) or counted
        delta = defined_delta(measure.name, column[a] / 2, column[b] / 2, *masses)
        terms.append(weights[place] / sum(weights) * delta)
    if measure.unique_names:
        k = len(terms)
        terms = [term * k / (k + 1) for term in terms] + [1 / (k + 1)]
    return sum(term**measure.p for term in terms) ** (1 / measure.p)


def defined_matrix(table, measure):
    everyone = range(table.size)
    return np.array([[defined_distance(table, measure, a, b) for b in everyone] for a in everyone])
