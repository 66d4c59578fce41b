"""Why a term was suggested: how it relates to the seeds, and what it shares with the nearest."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from scipy.sparse import csr_array

from ontocarve.embedding.branches import Branches
from ontocarve.owl.arrays import Array, Ragged, distinct
from ontocarve.owl.names import local_name
from ontocarve.selection.ranker import Ranker

_MOST_WORDS = 5
_MOST_OF_EACH = 3
_LARGEST_AXIOM = 12
_LARGEST_INFORMATIVE_BRANCH = 500
_RELATIONS = {True: "kind", False: "part"}


class Reason(NamedTuple):
    summary: str
    """In plain words, such as "part of kidney"."""
    words: list[str]
    """Rarest first."""
    axioms: list[int]
    """Axioms that mention both."""
    links: list[int]
    """Terms that both have as a parent, a type or a filler."""
    sets: list[str]


def reasons(ranker: Ranker, terms: Array, seeds: Array, heads: Array) -> list[Reason]:
    """For each term and the seed in the same place. `heads` are the terms whose branches were asked for."""
    ontology, context, sets = ranker.ontology, ranker.embedding.context, ranker.known_sets
    wording, sizes, branches = context.wording, ontology.signatures.offsets.data, ranker.outline.branches
    above, wanted = _above(branches, distinct(terms, seeds)), set(heads.tolist())
    name = cache(lambda term: ontology.label(term) or local_name(ontology.iris[term]))
    spelling = cache(wording.vocabulary.__getitem__)
    found = []
    for term, seed, shared, axioms, links, holders in zip(
        terms.tolist(),
        seeds.tolist(),
        _shared(_rows(wording.words), terms, seeds),
        _shared(ontology.mentions, terms, seeds),
        _shared(_rows(context.parents), terms, seeds),
        _shared(sets.holders, terms, seeds) if sets and sets.names else [[]] * len(terms),
        strict=True,
    ):
        words = list(map(spelling, sorted(shared, key=wording.frequencies.data.__getitem__)[:_MOST_WORDS]))
        short = [axiom for axiom in axioms if sizes[axiom + 1] - sizes[axiom] <= _LARGEST_AXIOM]
        summary = _summary(name, branches, above, term, seed, wanted, words)
        holding = [sets.names[row] for row in holders[:_MOST_OF_EACH]] if sets else []
        found.append(Reason(summary, words, short[:_MOST_OF_EACH], links[:_MOST_OF_EACH], holding))
    return found


def _summary(
    name: Callable[[int], str],
    branches: Branches,
    above: dict[int, dict[int, bool]],
    term: int,
    seed: int,
    wanted: set[int],
    shared: list[str],
) -> str:
    own, seeds, offsets = above[term], above[seed], branches.members.offsets.data
    if heads := wanted & own.keys():
        _, head = min((offsets[head + 1] - offsets[head], head) for head in heads)
        return f"{_RELATIONS[own[head]]} of {name(head)}"
    if term in seeds:
        return f"has {name(seed)} as a {_RELATIONS[seeds[term]]}"
    if heads := own.keys() & seeds.keys():
        size, head = min((offsets[head + 1] - offsets[head], head) for head in heads)
        if size <= min(_LARGEST_INFORMATIVE_BRANCH, len(branches.members) / 4):
            also = f"which also has {name(seed)} as a {_RELATIONS[seeds[head]]}"
            return f"{_RELATIONS[own[head]]} of {name(head)}, {also}"
    if shared:
        return f"shares words with {name(seed)}: {', '.join(shared[:_MOST_OF_EACH])}"
    return f"near {name(seed)}"


def _above(branches: Branches, terms: Array) -> dict[int, dict[int, bool]]:
    """For each term and each head above it, whether it is a kind of that head."""
    heads, kinds = (
        _lists(table.take(terms))
        for table in (branches.heads, Ragged(branches.heads.offsets, branches.is_kind))
    )
    found = {
        term: dict(zip(*own, strict=True)) for term, *own in zip(terms.tolist(), heads, kinds, strict=True)
    }
    for term, own in found.items():
        own.pop(term, None)
    return found


def _shared(table: Ragged, terms: Array, seeds: Array) -> list[list[int]]:
    of_seed = {seed: set(table[seed].tolist()) for seed in set(seeds.tolist())}
    return [
        [] if term == seed else sorted(of_seed[seed].intersection(own))
        for term, seed, own in zip(terms.tolist(), seeds.tolist(), _lists(table.take(terms)), strict=True)
    ]


def _lists(table: Ragged) -> list[list[Any]]:
    values = table.values.tolist()
    return [values[start:end] for start, end in pairwise(table.offsets.tolist())]


def _rows(matrix: csr_array) -> Ragged:
    return Ragged(matrix.indptr, matrix.indices)
