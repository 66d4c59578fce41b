import tomllib
from functools import cache
from pathlib import Path

import pytest

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.reasoning.hermit import Verdict
from tests.forgetting.trials import EXAMPLES, axioms_of, forget, meaning, names_in
from tests.shared_reasoner import shared_reasoner

CASES = tomllib.loads(Path(__file__).with_name("cases.toml").read_text())
DOUBLING = " ".join(
    ["SubClassOf(:A :X0) SubClassOf(:X20 :B)"]
    + [f"SubClassOf(:X{n} ObjectSomeValuesFrom(:{role} :X{n + 1}))" for n in range(20) for role in "rs"]
)


def verdicts(axioms, questions):
    theory = shared_reasoner().load(axioms)
    return {theory.entails(question) for question in questions}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_every_consequence_survives_and_none_is_invented(case):
    result = forget(case["source"], case["keep"])
    assert result.level == "model-exact"
    assert bool(result.helpers) == case.get("needs_helper", False)
    names = {
        name.iri.removeprefix(EXAMPLES) for name in names_in(result.axioms) if name not in result.helpers
    }
    assert names <= set(case["keep"].split())
    assert verdicts(result.axioms, axioms_of(case["follows"])) == {Verdict.PROVED}
    assert verdicts(result.axioms, axioms_of(case["does_not_follow"])) == {Verdict.REFUTED}
    assert verdicts(axioms_of(case["source"]), [meaning(result, a) for a in result.axioms]) == {
        Verdict.PROVED
    }


@pytest.mark.parametrize(
    ("name", "guarantee", "logic"),
    [
        ("cycle-greatest", "depth-exact", None),
        ("cycle-least", "depth-exact", None),
        ("counting", "consequence-exact", "ALCI"),
    ],
)
def test_without_helpers_the_label_admits_the_loss(name, guarantee, logic):
    case = CASES[name]
    result = forget(case["source"], case["keep"], allow_helpers=False)
    assert (result.level, result.guarantee.logic, result.helpers) == (guarantee, logic, {})
    assert result.weakened and result.guarantee.hierarchy_certified
    assert verdicts(result.axioms, axioms_of(case["follows"])) == {Verdict.PROVED, Verdict.REFUTED}
    assert verdicts(axioms_of(case["source"]), result.axioms) == {Verdict.PROVED}


def reaches(axioms, path, goal):
    """Whether A ⊑ ∃path.goal, for axioms with a name on the left. HermiT does not finish on these."""

    @cache
    def holds(expression, path):
        if not path and goal in (expression, ex.THING):
            return True
        match expression:
            case ex.Class():
                return any(holds(axiom.sup, path) for axiom in axioms if axiom.sub == expression)
            case ex.ObjectIntersectionOf(operands):
                return any(holds(operand, path) for operand in operands)
        return (
            bool(path)
            and expression.property.iri == EXAMPLES + path[0]
            and holds(expression.filler, path[1:])
        )

    assert all(isinstance(axiom, ax.SubClassOf) and isinstance(axiom.sub, ex.Class) for axiom in axioms)
    return holds(ex.Class(EXAMPLES + "A"), path)


def test_a_million_leaves_stay_behind_a_few_helpers():
    result, b = forget(DOUBLING, "A B r s"), ex.Class(EXAMPLES + "B")
    assert result.level == "model-exact" and 1 <= len(result.helpers) <= 4
    assert reaches(result.axioms, "rs" * 10, b) and reaches(result.axioms, "s" * 20, b)
    assert reaches(result.axioms, "rrs", ex.THING)
    assert not reaches(result.axioms, "r" * 19, b) and not reaches(result.axioms, "r" * 21, ex.THING)


def test_a_million_leaves_are_cut_short_without_helpers():
    result = forget(DOUBLING, "A B X3 r s", allow_helpers=False, depth=3)
    assert result.level == "depth-exact" and not result.helpers
    assert reaches(result.axioms, "rrs", ex.THING)
    assert not any(reaches(result.axioms, "r" * length, ex.Class(EXAMPLES + "B")) for length in range(20))
