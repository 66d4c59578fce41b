"""Why a term was suggested: where it stands to the seeds, and what it shares with the nearest."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ontocarve.embedding.branches import Branches
from ontocarve.owl.arrays import Array, Ragged
from ontocarve.owl.names import local_name
from ontocarve.owl.stored import StoredOntology
from ontocarve.selection.ranker import Ranker

_MOST_WORDS = 5
_MOST_OF_EACH = 3
_LARGEST_AXIOM = 12
_LARGEST_TELLING_BRANCH = 500


@dataclass(frozen=True)
class Reason:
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
    wording, sizes = context.wording, ontology.signatures.offsets
    wanted = set(heads.tolist())
    found = []
    for term, seed, shared, axioms, links, holders in zip(
        terms.tolist(),
        seeds.tolist(),
        _shared(_rows(wording.words), terms, seeds),
        _shared(ontology.mentions, terms, seeds),
        _shared(_rows(context.parents), terms, seeds),
        _shared(sets.holders, terms, seeds) if sets else [[]] * len(terms),
        strict=True,
    ):
        rarest = sorted(shared, key=wording.frequencies.__getitem__)[:_MOST_WORDS]
        written = [wording.vocabulary[word] for word in rarest]
        found.append(
            Reason(
                _summary(ontology, ranker.outline.branches, term, seed, wanted, written),
                written,
                [axiom for axiom in axioms if sizes[axiom + 1] - sizes[axiom] <= _LARGEST_AXIOM][
                    :_MOST_OF_EACH
                ],
                links[:_MOST_OF_EACH],
                [sets.names[row] for row in holders[:_MOST_OF_EACH]] if sets else [],
            )
        )
    return found


def _summary(
    ontology: StoredOntology, branches: Branches, term: int, seed: int, wanted: set[int], shared: list[str]
) -> str:
    def name(of: int) -> str:
        return ontology.label(of) or local_name(ontology.iris[of])

    def smallest(heads: set[int]) -> int:
        ordered = np.array(sorted(heads))
        return int(ordered[branches.sizes(ordered).argmin()])

    above, above_seed = _relations(branches, term), _relations(branches, seed)
    if heads := wanted & above.keys():
        head = smallest(heads)
        return f"{above[head]} of {name(head)}"
    if term in above_seed:
        return f"has {name(seed)} as a {above_seed[term]}"
    if heads := above.keys() & above_seed.keys():
        head = smallest(heads)
        if len(branches.members[head]) <= min(_LARGEST_TELLING_BRANCH, len(branches.members) / 4):
            return f"{above[head]} of {name(head)}, which also has {name(seed)} as a {above_seed[head]}"
    if shared:
        return f"shares words with {name(seed)}: {', '.join(shared[:_MOST_OF_EACH])}"
    return f"near {name(seed)}"


def _relations(branches: Branches, term: int) -> dict[int, str]:
    """What the term is of each head above it."""
    own = slice(*branches.heads.offsets[term : term + 2])
    pairs = zip(branches.heads.values[own].tolist(), branches.is_kind[own].tolist(), strict=True)
    return {head: "kind" if is_kind else "part" for head, is_kind in pairs if head != term}


def _shared(table: Ragged, terms: Array, seeds: Array) -> list[list[int]]:
    of_seed = {seed: set(table[seed].tolist()) for seed in set(seeds.tolist())}
    return [
        [] if term == seed else sorted(of_seed[seed].intersection(table[term].tolist()))
        for term, seed in zip(terms.tolist(), seeds.tolist(), strict=True)
    ]


def _rows(matrix: csr_array) -> Ragged:
    return Ragged(matrix.indptr, matrix.indices)
