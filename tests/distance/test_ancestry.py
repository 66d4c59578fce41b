import math
from itertools import product
from random import Random

import pytest

from ontocarve.distance.ancestry import Ancestry
from ontocarve.owl.axioms import Declaration, SubClassOf
from ontocarve.owl.expressions import Class
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.storing import store_ontology

SIZE = 8


@pytest.mark.parametrize("seed", range(15))
def test_kinship_is_as_defined_even_with_cycles(tmp_path, seed):
    random = Random(seed)
    classes = [Class(f"urn:c:{number}") for number in range(SIZE)]
    edges = [random.sample(range(SIZE), 2) for _ in range(random.randint(0, 10))]
    axioms = [*map(Declaration, classes), *(SubClassOf(classes[a], classes[b]) for a, b in edges)]
    store_ontology(tmp_path / "o", [Ontology(axioms=axioms)])
    stored = StoredOntology(tmp_path / "o")
    above = [{number} for number in range(SIZE)]
    for _, (child, parent) in product(range(SIZE), edges):
        above[child] |= above[parent]
    information = [-math.log2(sum(c in each for each in above) / SIZE) for c in range(SIZE)]

    ancestry = Ancestry(stored)
    for a, b in product(range(SIZE), repeat=2):
        found = ancestry.kinship(stored.find(classes[a]), stored.find(classes[b]))
        resnik = max((information[c] for c in above[a] & above[b]), default=0)
        both = information[a] + information[b]
        assert found.resnik == pytest.approx(resnik)
        assert found.lin == pytest.approx(2 * resnik / both if both else 1)
        assert found.jaccard == len(above[a] & above[b]) / len(above[a] | above[b])
