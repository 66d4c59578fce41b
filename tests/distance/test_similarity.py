import gzip
import math
from itertools import product
from random import Random
from statistics import mean

import pytest

from ontocarve.owl.errors import InputError

SIZE = 8
PART_OF = "<http://purl.obolibrary.org/obo/BFO_0000050>"
ORGANS = f"""
SubClassOf(:Heart :Organ) SubClassOf(:Liver :Organ) SubClassOf(:Organ :Part) SubClassOf(:Valve :Part)
SubClassOf(:Valve ObjectSomeValuesFrom(:inner :Heart)) SubObjectPropertyOf(:inner {PART_OF})
SubClassOf(:Bile ObjectSomeValuesFrom(:madeBy :Liver))
"""


def name(term):
    return term.iri.rpartition("#")[2]


@pytest.mark.parametrize("seed", range(12))
def test_every_measure_is_as_defined_even_with_cycles(loaded, seed):
    random = Random(seed)
    classes = [f"C{number}" for number in range(SIZE)]
    edges = [random.sample(classes, 2) for _ in range(random.randint(0, 10))]
    sets = [random.sample(classes, random.randint(1, 3)) for _ in range(5)]
    uppers = [f":{b}" if i % 3 else f"ObjectSomeValuesFrom({PART_OF} :{b})" for i, (_, b) in enumerate(edges)]
    ontology = loaded(
        " ".join(f"Declaration(Class(:{each}))" for each in classes)
        + " ".join(f"SubClassOf(:{a} {upper})" for (a, _), upper in zip(edges, uppers, strict=True))
    )
    ontology.create_term_sets(sets=[{"name": str(i), "terms": each} for i, each in enumerate(sets)])
    above = {each: {each} for each in classes}
    for _, (child, parent) in product(classes, edges):
        above[child] |= above[parent]

    def ancestors(terms):
        return set().union(*(above[each] for each in terms))

    for source, corpus in (("hierarchy", [[each] for each in classes]), ("term-sets", sets)):
        ic = {
            c: math.log2(len(corpus) / (sum(c in ancestors(each) for each in corpus) or 1)) for c in classes
        }

        def resnik(a, b, ic=ic):
            return max((ic[c] for c in above[a] & above[b]), default=0)

        def lin(a, b, ic=ic):
            return 2 * resnik(a, b) / (ic[a] + ic[b]) if ic[a] + ic[b] else float(bool(above[a] & above[b]))

        for (a, b), measure in product(product(classes[:4], classes), (resnik, lin)):
            found = ontology.similarity(a, b, measure=measure.__name__, information=source)
            assert found.similarity == pytest.approx(measure(a, b))
            assert ic.get(name(found.ancestor), 0) == pytest.approx(resnik(a, b))

        query = random.sample(classes, 3)
        for measure, combine in product((resnik, lin), ("one-way", "average", "pooled", "maximum")):
            fields = {"measure": measure.__name__, "combine": combine, "information": source}
            ranked = ontology.search_term_sets(query, **fields)
            assert [each.similarity for each in ranked] == sorted(
                (e.similarity for e in ranked), reverse=True
            )
            for each in ranked:
                members = sets[int(each.name)]
                forward = [max(measure(a, b) for b in members) for a in query]
                backward = [max(measure(a, b) for a in query) for b in members]
                expected = {
                    "one-way": mean(forward),
                    "average": (mean(forward) + mean(backward)) / 2,
                    "pooled": mean(forward + backward),
                    "maximum": max(forward),
                }[combine]
                assert each.similarity == pytest.approx(expected)
                assert each.tied == sum(other.similarity == each.similarity for other in ranked)
                assert [measure(name(m.term), name(m.match)) for m in each.matches] == pytest.approx(forward)
                assert ontology.similarity(query, members, **fields).similarity == pytest.approx(expected)

    for a, b in product(sets, repeat=2):
        expected = len(ancestors(a) & ancestors(b)) / len(ancestors(a + b))
        assert ontology.similarity(a, b, measure="jaccard").similarity == pytest.approx(expected)


def test_parts_count_by_default_and_other_relations_when_named(loaded):
    organs = loaded(ORGANS)
    assert name(organs.similarity("Valve", "Heart").ancestor) == "Heart"
    assert name(organs.similarity("Valve", "Heart", relations=[]).ancestor) == "Part"
    assert organs.similarity("Bile", "Liver").similarity == 0
    assert name(organs.similarity("Bile", "Liver", relations=["madeBy"]).ancestor) == "Liver"


def test_an_inferred_ancestor_counts(loaded):
    defined = "EquivalentClasses(:Cardiac ObjectSomeValuesFrom(:in :Heart))"
    below = " ".join(f"SubClassOf(:{each} ObjectSomeValuesFrom(:in :Heart))" for each in "AB")
    assert name(loaded(defined + below).similarity("A", "B").ancestor) == "Cardiac"


def test_an_unsatisfiable_class_keeps_its_told_ancestors(loaded):
    organs = loaded(f"{ORGANS} DisjointClasses(:Heart :Liver) SubClassOf(:Heart :Liver)")
    assert name(organs.similarity("Valve", "Organ").ancestor) == "Organ"


def test_a_deep_chain(loaded):
    chain = loaded(" ".join(f"SubClassOf(:C{n} :C{n - 1})" for n in range(1, 2000)))
    found = chain.similarity("C1999", "C1998", measure="resnik")
    assert (found.similarity, name(found.ancestor)) == (pytest.approx(math.log2(1000)), "C1998")


@pytest.mark.parametrize(
    ("ask", "code"),
    [
        (lambda o: o.similarity([], "Heart"), "no_terms"),
        (lambda o: o.similarity(["Hart"], "Heart", force=True), "no_terms"),
        (lambda o: o.similarity(["Heart", "Hart"], "Liver"), "unresolved_terms"),
        (lambda o: o.similarity(["Heart"] * 2001, "Liver"), "too_many_terms"),
        (lambda o: o.similarity("Heart", "Liver", relations=["Organ"]), "unresolved_terms"),
        (lambda o: o.similarity("Heart", "Liver", information="term-sets"), "no_term_sets"),
        (lambda o: o.search_term_sets(["Heart"]), "no_term_sets"),
        (lambda o: o.search_term_sets([]), "no_terms"),
        (lambda o: o.import_annotations(b""), "bad_term_file"),
        (lambda o: o.import_annotations(b"a,Heart\nb\n"), "bad_term_file"),
        (lambda o: o.import_annotations(b"a,Heart,NOT\n"), "bad_term_file"),
        (lambda o: o.import_annotations(gzip.compress(b"a,Heart\n")[:-5]), "bad_term_file"),
        (lambda o: o.import_annotations(b"a,Heart\nb,Hart\n"), "unresolved_terms"),
    ],
)
def test_bad_requests_name_their_cause(loaded, ask, code):
    with pytest.raises(InputError) as refusal:
        ask(loaded(ORGANS))
    assert refusal.value.code == code


ROWS = [("X:1", "", "Heart"), ("X:1", "", "Valve"), ("X:1", "NOT", "Liver"), ("X:2", "", "Liver")]
TABLE = "".join(f"{owner},{term}\n" for owner, qualifier, term in ROWS if not qualifier)
GAF = "!gaf-version: 2.2\n" + "".join(
    f"X\t{owner[2:]}\tgene\t{qualifier}|enables\t{term}\tREF\tIDA\t\tF\t\"5' end"
    "\t\tprotein\ttaxon:1\t20260101\tX\t\t\n"
    for owner, qualifier, term in ROWS
)
HPOA = "#description: a, b\ndatabase_id\tdisease_name\tqualifier\thpo_id\treference\n" + "".join(
    f"{owner}\tA disease\t{qualifier}\t{term}\tREF\n" for owner, qualifier, term in ROWS
)


@pytest.mark.filterwarnings("ignore::ontocarve.owl.errors.OntocarveWarning")
@pytest.mark.parametrize(
    ("content", "negated", "skipped"),
    [
        (TABLE.encode(), 0, 0),
        (f"Diseases\n\nset,term\n{TABLE}\n".replace("\n", "\r\n").encode("utf-8-sig"), 0, 2),
        (TABLE.replace(",", "\t").encode("utf-16"), 0, 0),
        (b"Heart;X:1\nValve;X:1\nLiver;X:2\n", 0, 0),
        (GAF.encode(), 1, 0),
        (gzip.compress(GAF.encode()), 1, 0),
        (HPOA.encode(), 1, 0),
        (HPOA.replace("database_id", "#DatabaseID").replace("hpo_id", "HPO_ID").encode(), 1, 0),
    ],
    ids=["csv", "titled", "utf-16", "swapped", "gaf", "gzipped", "hpoa", "older hpoa"],
)
def test_sets_load_in_bulk_without_their_negated_rows(loaded, content, negated, skipped):
    organs = loaded(ORGANS)
    found = organs.import_annotations(content)
    members = {each.name: list(map(name, organs.term_set(each.id).terms)) for each in found.items}
    assert members == {"X:1": ["Heart", "Valve"], "X:2": ["Liver"]}
    assert (found.negated, len(found.skipped)) == (negated, skipped)
    organs.import_annotations(content)
    assert [each.name for each in organs.search_term_sets(["Liver"])] == ["X:2", "X:1"]
