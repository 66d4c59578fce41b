"""The search for a small committee that tells individuals apart, by annealing or genetic programming."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Literal

import numpy as np

from ontocarve.distance.objectives import Objective, discernibility, evidence_entropy, separated_share
from ontocarve.distance.refinement import Refiner
from ontocarve.owl.arrays import Array
from ontocarve.owl.expressions import ClassExpression
from ontocarve.owl.progress import Progress, unreported
from ontocarve.owl.signature import size_of

Committee = tuple[ClassExpression, ...]
Method = Literal["annealing", "genetic"]

ROUNDS = 3
"""After each, the reasoner replaces the estimated columns of the best committee."""
POPULATION, TOURNAMENT, ELITE = 24, 3, 2
FIRST_TEMPERATURE, LAST_TEMPERATURE = 2e-3, 1e-5
LENGTH_COST = 1e-6
"""So small that it only breaks ties, in favour of the shorter feature."""


@dataclass(frozen=True)
class Options:
    method: Method = "annealing"
    objective: Objective = "separation"
    max_features: int | None = None
    """By default half of the named classes, but at least 8 and at most 100."""
    feature_cost: float = 0.0005
    iterations: int = 9000
    sample: int = 2000
    seed: int = 0


class Search:
    def __init__(self, refiner: Refiner, options: Options, max_features: int) -> None:
        self._refiner, self._options, self._most = refiner, options, max_features
        self._random = Random(options.seed)
        size = len(refiner.column(refiner.atoms[0]))
        self._sample = np.array(sorted(self._random.sample(range(size), min(size, options.sample))))
        self._summary = lru_cache(4 * POPULATION * max_features)(self._summarise)

    def run(
        self, reason: Callable[[Sequence[ClassExpression]], Array], progress: Progress = unreported
    ) -> Committee:
        """`reason` gives the exact 2π of features. The result is chosen by exact columns only."""
        step = self._anneal if self._options.method == "annealing" else self._evolve
        best: Committee = (self._random.choice(self._refiner.atoms),)
        for turn in range(ROUNDS):
            progress(turn / ROUNDS, "optimising")
            found = step(best, math.ceil(self._options.iterations / ROUNDS))
            estimated = [feature for feature in found if feature not in self._refiner.exact]
            self._refiner.exact.update(zip(estimated, reason(estimated), strict=True))
            self._summary.cache_clear()
            best = max(best, self._pruned(found), key=self.fitness)
        return best

    def fitness(self, committee: Committee) -> float:
        summaries = [self._summary(feature) for feature in committee]
        if self._options.objective == "separation":
            profiles = np.sum([marks for marks, _, _ in summaries], axis=0)
            gain = separated_share(np.unique(profiles, return_counts=True)[1])
        else:
            # These objectives are sums, and would reward one feature under many spellings.
            gain = sum({marks.tobytes(): score for marks, score, _ in summaries}.values()) / self._most
        return gain - sum(self._options.feature_cost + LENGTH_COST * size for _, _, size in summaries)

    def _summarise(self, feature: ClassExpression) -> tuple[Array, float, int]:
        """A feature's hashed cells, score and size. The sum of the hashes identifies a membership profile."""
        column = self._refiner.column(feature)[self._sample]
        if self._options.objective == "separation":
            marks = np.array([self._random.getrandbits(64) for _ in range(3)], np.uint64)
            return marks[column], 0, size_of(feature)
        score = discernibility if self._options.objective == "discernibility" else evidence_entropy
        # A feature and its complement discern alike.
        return min(column, 2 - column, key=np.ndarray.tobytes), float(score(column)), size_of(feature)

    def _anneal(self, start: Committee, steps: int) -> Committee:
        current = best = (self.fitness(start), start)
        for temperature in np.geomspace(FIRST_TEMPERATURE, LAST_TEMPERATURE, steps).tolist():
            neighbour = self._mutated(current[1])
            fitness = self.fitness(neighbour)
            if fitness >= current[0] or self._random.random() < math.exp(
                (fitness - current[0]) / temperature
            ):
                current = (fitness, neighbour)
                best = max(best, current, key=lambda scored: scored[0])
        return best[1]

    def _evolve(self, start: Committee, steps: int) -> Committee:
        population = [start, *(self._mutated(start) for _ in range(POPULATION - 1))]
        for _ in range(steps // POPULATION):
            population.sort(key=self.fitness, reverse=True)
            children = [
                self._mutated(self._crossed(self._parent(population), self._parent(population)))
                for _ in range(POPULATION - ELITE)
            ]
            population = population[:ELITE] + children
        return max(population, key=self.fitness)

    def _parent(self, ranked: list[Committee]) -> Committee:
        return ranked[min(self._random.sample(range(len(ranked)), TOURNAMENT))]

    def _crossed(self, first: Committee, second: Committee) -> Committee:
        """The features that both have, and about half of the others."""
        shared = set(first) & set(second)
        child = [f for f in dict.fromkeys(first + second) if f in shared or self._random.random() < 0.5]
        return tuple(child[: self._most]) or first

    def _mutated(self, committee: Committee) -> Committee:
        features, random = list(committee), self._random
        place, move = random.randrange(len(features)), random.random()
        if move < 0.3 and len(features) < self._most:
            features.append(self._refiner.draw(random))
        elif move < 0.45:
            features[place] = self._refiner.draw(random)
        elif move < 0.6 and len(features) > 1:
            del features[place]
        else:
            features[place] = self._refiner.refine(features[place], random)
        return tuple(dict.fromkeys(features))

    def _pruned(self, committee: Committee) -> Committee:
        for feature in committee:
            if rest := tuple(other for other in committee if other != feature):
                committee = max(committee, rest, key=self.fitness)
        return committee
