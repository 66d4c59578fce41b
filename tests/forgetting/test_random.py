"""No unsound axiom and no false label on seeded problems. Set ONTOCARVE_SEEDS to scale their number."""

import os
from collections import Counter
from contextlib import suppress
from itertools import product
from random import Random

import pytest

from benchmarks.classification import instances
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.signature import parts
from ontocarve.reasoning.hermit import Verdict
from ontocarve.reasoning.hermit.child import Undetermined
from tests.forgetting.finite_models import Interpretations, every
from tests.forgetting.trials import BEYOND_TABLES, contested_problem, interpolate, meaning, names_in, problem
from tests.random_ontologies import PROFILES
from tests.shared_reasoner import shared_reasoner

SCALE = int(os.environ.get("ONTOCARVE_SEEDS", "1"))


def results(axioms, kept):
    allowed = interpolate(axioms, kept)
    assert allowed.level == "model-exact"
    yield allowed
    forbidden = interpolate(axioms, kept, allow_helpers=False)
    assert not forbidden.helpers
    if set(forbidden.axioms) != set(allowed.axioms):
        yield forbidden


@pytest.mark.parametrize("profile", PROFILES)
def test_models_agree_with_brute_force(profile):
    seen = Counter()
    for seed in range(150 * SCALE):
        axioms, kept = problem(seed, profile, leave_out=BEYOND_TABLES)
        for result in results(axioms, kept):
            assert set(names_in(result.axioms)) <= kept | set(result.helpers), seed
            meant = [meaning(result, axiom) for axiom in result.axioms]
            for size in (1, 2, 3):
                tables = Interpretations(axioms, kept | set(result.helpers.values()), size, Random(seed))
                if not tables.fits:
                    continue
                stated = [tables.satisfies(axiom) for axiom in axioms]
                for axiom, places in zip(meant, result.sources.values(), strict=True):
                    premises = every(stated if places is None else (stated[place] for place in places))
                    assert not premises & ~tables.satisfies(axiom), (seed, axiom)
                if result.level == "model-exact":
                    is_exact = tables.projected(every(stated)) == tables.models(meant)
                    assert is_exact, seed
                seen[result.level, size] += bool(every(stated))
    assert seen["model-exact", 2] > 50 and seen["model-exact", 3] > 10 and seen["depth-exact", 2] > 3


def random_concept(random, kept, depth=2):
    """A concept of ALCI."""
    classes, roles = (
        [n for n in sorted(kept, key=repr) if type(n) is k] for k in (ex.Class, ex.ObjectProperty)
    )
    name = random.choice(classes or [ex.THING])
    if not depth or not roles or random.random() < 0.4:
        return name if random.random() < 0.6 else ex.ObjectComplementOf(name)
    role = random.choice(roles)
    quantifier = random.choice([ex.ObjectSomeValuesFrom, ex.ObjectAllValuesFrom, ex.ObjectAllValuesFrom])
    return quantifier(
        ex.inverse(role) if random.random() < 0.2 else role, random_concept(random, kept, depth - 1)
    )


def consequences(theory, kept):
    """Subsumptions and instances over the kept classes."""
    classes = sorted((name for name in kept if isinstance(name, ex.Class)), key=repr)
    if theory.consistency() is Verdict.REFUTED:
        return None
    hierarchy = theory.hierarchy()
    names = [*classes, ex.THING, ex.NOTHING]
    pairs = {(sub, sup) for sub, sup in product(names, names) if sup in hierarchy.superclasses(sub)}
    return pairs, {fact for fact in instances(theory, classes) if (ex.THING, fact.expression) not in pairs}


def decided(verdict):
    if verdict is Verdict.UNDETERMINED:
        raise Undetermined
    return verdict


def check_against_hermit(axioms, kept, result, random):
    declarations = list(map(ax.Declaration, kept))
    source, own = (shared_reasoner().load(each + declarations) for each in (axioms, result.axioms))
    for axiom in result.axioms:
        # HermiT proves a rule only if it is stated, and reads an anonymous individual on its own.
        if not any(isinstance(part, ax.DLSafeRule | ex.AnonymousIndividual) for part in parts(axiom)):
            assert decided(source.entails(meaning(result, axiom))) is Verdict.PROVED, axiom
    own.consistency()
    assert not own.left_out, "HermiT refuses what is not OWL 2 DL"
    if not result.guarantee.hierarchy_certified:
        raise Undetermined
    assert consequences(own, kept) == consequences(source, kept)
    for _ in range({"depth-exact": 0, "model-exact": 4, "consequence-exact": 25}[result.level]):
        question = ex.ObjectIntersectionOf(tuple(random_concept(random, kept) for _ in range(4)))
        empty = ax.SubClassOf(question, ex.NOTHING)
        assert decided(own.entails(empty)) is decided(source.entails(empty)), question


def confirmed_labels(make_problem, profile, seeds):
    """How often HermiT confirmed each label. A problem that it cannot decide does not count."""
    seen = Counter()
    for seed in seeds:
        print("seed", seed)
        axioms, kept = make_problem(seed, profile)
        with suppress(Undetermined), shared_reasoner().patience(5):
            for result in results(axioms, kept):
                check_against_hermit(axioms, kept, result, Random(seed))
                seen[result.level] += 1
    assert seen["model-exact"] >= 0.9 * len(seeds)
    return seen


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.slow
def test_hermit_confirms_each_axiom_and_the_hierarchy(profile):
    assert confirmed_labels(problem, profile, range(2000, 2000 + 25 * SCALE))


@pytest.mark.parametrize("profile", ["ALC", "SROIQ"])
@pytest.mark.slow
def test_a_consequence_exact_label_is_true(profile):
    assert confirmed_labels(contested_problem, profile, range(16 * SCALE))["consequence-exact"]
