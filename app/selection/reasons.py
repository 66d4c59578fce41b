"""Why a term was suggested: what it shares with its nearest seed."""

from dataclasses import dataclass

from scipy.sparse import csr_array

from ontocarve.embedding.index import Context
from ontocarve.embedding.wording import Wording
from ontocarve.owl.arrays import Array, Ragged
from ontocarve.owl.stored import StoredOntology
from ontocarve.selection.voting import KnownSets

_MOST_WORDS = 5
_MOST_OF_EACH = 3
_LARGEST_AXIOM = 12


@dataclass(frozen=True)
class Reason:
    words: list[str]
    """Rarest first."""
    axioms: list[int]
    """Axioms that mention both."""
    links: list[int]
    """Terms that both have as a parent, a type or a filler."""
    sets: list[str]


def reasons(
    ontology: StoredOntology, context: Context, sets: KnownSets | None, terms: Array, seeds: Array
) -> list[Reason]:
    """For each term and the seed in the same place. A seed needs no reason."""
    words = _shared_words(context.wording, terms, seeds)
    axioms = _shared(ontology.mentions, terms, seeds)
    sizes = ontology.signatures.offsets
    links = _shared(_rows(context.parents), terms, seeds)
    holders = _shared(sets.holders, terms, seeds) if sets else [[]] * len(terms)
    names = sets.names if sets else []
    return [
        Reason(
            words[place],
            [a for a in axioms[place] if sizes[a + 1] - sizes[a] <= _LARGEST_AXIOM][:_MOST_OF_EACH],
            links[place][:_MOST_OF_EACH],
            [names[row] for row in holders[place][:_MOST_OF_EACH]],
        )
        for place in range(len(terms))
    ]


def _shared_words(wording: Wording, terms: Array, seeds: Array) -> list[list[str]]:
    shared = _shared(_rows(wording.words), terms, seeds)
    rarest = (sorted(row, key=wording.frequencies.__getitem__)[:_MOST_WORDS] for row in shared)
    return [[wording.vocabulary[word] for word in row] for row in rarest]


def _shared(table: Ragged, terms: Array, seeds: Array) -> list[list[int]]:
    of_seed = {seed: set(table[seed].tolist()) for seed in set(seeds.tolist())}
    return [
        [] if term == seed else sorted(of_seed[seed].intersection(table[term].tolist()))
        for term, seed in zip(terms.tolist(), seeds.tolist(), strict=True)
    ]


def _rows(matrix: csr_array) -> Ragged:
    return Ragged(matrix.indptr, matrix.indices)
