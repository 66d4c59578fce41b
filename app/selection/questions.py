"""Questions whose answer in an ontology is yes, for judging how complete and precise a fragment of it is.

Each asks whether a term falls under a class or under a restriction ∃r.B. The EL reasoner finds them,
so it may take several axioms to answer one.
"""

from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array, Ragged
from ontocarve.owl.hierarchy import conjuncts, told_superclasses
from ontocarve.owl.signature import signature
from ontocarve.reasoning.el.classification import Classification
from ontocarve.selection.filters import live

Question = ax.SubClassOf | ax.ClassAssertion

_SUBJECTS_PER_QUESTION = 20


@dataclass(frozen=True)
class Questions:
    on_topic: list[Question]
    """Every class and individual in them belongs to the topic."""
    off_topic: list[Question]
    """They ask about a term outside the topic."""


def generate_questions(
    classification: Classification, topic: Array, count: int, random_seed: int = 0
) -> Questions:
    """Up to `count` of each kind, spread over as many subjects as there are."""
    source = classification.stored
    random, facts = np.random.default_rng(random_seed), _Facts(classification, topic)
    subjects = np.flatnonzero(live(source, (ex.Class, ex.NamedIndividual)))
    inside = np.isin(subjects, topic)
    names = {source.entity(term) for term in subjects[inside].tolist()} | {ex.THING}

    def sample(pool: Array, on_topic: bool) -> list[Question]:
        turns = []
        for term in random.permutation(pool)[: count * _SUBJECTS_PER_QUESTION].tolist():
            subject = source.entity(term)
            answers = [
                each for each in facts.above(term, on_topic) if not on_topic or _classes(each) <= names
            ]
            if answers:
                turns.append([_question(subject, answers[i]) for i in random.permutation(len(answers))])
            if len(turns) == count:
                break
        ranked = sorted(((n, i) for i, turn in enumerate(turns) for n in range(len(turn))))
        return [turns[i][n] for n, i in ranked[:count]]

    return Questions(sample(subjects[inside], True), sample(subjects[~inside], False))


class _Facts:
    def __init__(self, classification: Classification, topic: Array) -> None:
        self._source, self._classification = classification.stored, classification
        self._topic = self._classification.mask(topic) & self._classification.is_class
        self._restrictions = cache(self._told_restrictions)

    def above(self, term: int, on_topic: bool) -> list[ex.ClassExpression]:
        """Its superclasses, and the restrictions that it inherits. On the topic, every link within it too."""
        source, classification = self._source, self._classification
        ancestors = [each for each in classification.ancestors([term]).tolist() if each != term]
        restrictions = list(chain.from_iterable(map(self._restrictions, [term, *ancestors])))
        if on_topic:
            named = (each.property for each in restrictions if isinstance(each.property, ex.ObjectProperty))
            for property in source.find_all(dict.fromkeys(named)).tolist():
                fillers = classification.follow(classification.up, property, Ragged.of([[term]]), self._topic)
                restrictions += [
                    ex.ObjectSomeValuesFrom(
                        ex.ObjectProperty(source.iris[property]), ex.Class(source.iris[filler])
                    )
                    for filler in sorted(fillers.values.tolist())
                ]
        return [*(ex.Class(source.iris[each]) for each in ancestors), *dict.fromkeys(restrictions)]

    def _told_restrictions(self, term: int) -> list[ex.ObjectSomeValuesFrom]:
        entity, axioms = self._source.entity(term), self._source.axioms(self._source.mentions[term])
        types = [a.expression for a in axioms if isinstance(a, ax.ClassAssertion) and a.individual == entity]
        above = [above for axiom in axioms for child, above in told_superclasses(axiom) if child == entity]
        found = [*above, *chain.from_iterable(map(conjuncts, types))]
        return [each for each in found if isinstance(each, ex.ObjectSomeValuesFrom)]


def _classes(expression: ex.ClassExpression) -> set[ex.Entity]:
    return {entity for entity in signature([expression]) if isinstance(entity, ex.Class)}


def _question(subject: ex.Entity, answer: ex.ClassExpression) -> Question:
    if isinstance(subject, ex.Class):
        return ax.SubClassOf(subject, answer)
    return ax.ClassAssertion(answer, ex.NamedIndividual(subject.iri))
