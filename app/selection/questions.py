"""Questions whose answer in an ontology is yes, for judging how complete and precise a fragment of it is.

Each asks whether a term falls under a class or under a restriction ∃r.B. It is found by following told
axioms upward, so it may take several of them to answer.
"""

from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array
from ontocarve.owl.closure import closure
from ontocarve.owl.hierarchy import conjuncts, told_superclasses
from ontocarve.owl.signature import signature
from ontocarve.owl.stored import StoredOntology
from ontocarve.selection.filters import live

Question = ax.SubClassOf | ax.ClassAssertion

_SUBJECTS_PER_QUESTION = 20


@dataclass(frozen=True)
class Questions:
    on_topic: list[Question]
    """Every class and individual in them belongs to the topic."""
    off_topic: list[Question]
    """They ask about a term outside the topic."""


def generate_questions(source: StoredOntology, topic: Array, count: int, random_seed: int = 0) -> Questions:
    """Up to `count` of each kind, spread over as many subjects as there are."""
    random, facts = np.random.default_rng(random_seed), _Facts(source)
    subjects = np.flatnonzero(live(source, (ex.Class, ex.NamedIndividual)))
    inside = np.isin(subjects, topic)
    names = {source.entity(term) for term in subjects[inside].tolist()} | {ex.THING}

    def sample(pool: Array, on_topic: bool) -> list[Question]:
        turns = []
        for term in random.permutation(pool)[: count * _SUBJECTS_PER_QUESTION].tolist():
            subject = source.entity(term)
            answers = [each for each in facts.above(subject) if not on_topic or _classes(each) <= names]
            if answers:
                turns.append([_question(subject, answers[i]) for i in random.permutation(len(answers))])
            if len(turns) == count:
                break
        ranked = sorted(((n, i) for i, turn in enumerate(turns) for n in range(len(turn))))
        return [turns[i][n] for n, i in ranked[:count]]

    return Questions(sample(subjects[inside], True), sample(subjects[~inside], False))


class _Facts:
    def __init__(self, source: StoredOntology) -> None:
        self._source = source
        self._told = cache(self._read)

    def above(self, subject: ex.Entity) -> list[ex.ClassExpression]:
        """A ⊑ B and B ⊑ C give A ⊑ C, where C is a name or ∃r.D."""
        found = closure(self._told(subject), lambda level: chain.from_iterable(map(self._told, level)))
        return [each for each in found if each not in (subject, ex.THING)]

    def _read(self, term: ex.Node) -> list[ex.ClassExpression]:
        if not isinstance(term, ex.Entity):
            return []
        axioms = self._source.axioms(self._source.mentions.take(self._source.find_all([term])).values)
        types = [a.expression for a in axioms if isinstance(a, ax.ClassAssertion) and a.individual == term]
        superclasses = [
            above for axiom in axioms for child, above in told_superclasses(axiom) if child == term
        ]
        return [*superclasses, *chain.from_iterable(map(conjuncts, types))]


def _classes(expression: ex.ClassExpression) -> set[ex.Entity]:
    return {entity for entity in signature([expression]) if isinstance(entity, ex.Class)}


def _question(subject: ex.Entity, answer: ex.ClassExpression) -> Question:
    if isinstance(subject, ex.Class):
        return ax.SubClassOf(subject, answer)
    return ax.ClassAssertion(answer, ex.NamedIndividual(subject.iri))
