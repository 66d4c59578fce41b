"""From a saturation, each context's direct parents and the links that it does not inherit."""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from ontocarve.owl.arrays import Array, Ragged, components, offsets_of, paired, spans
from ontocarve.reasoning.el.compiled import compiled, integer, with_room
from ontocarve.reasoning.el.saturation import Implications, Rules, Scratch, close, scratch_for

ANONYMOUS, CLASS, NOMINAL, EXISTENTIAL = range(4)
"""The sorts of atom. An individual or a literal is a nominal."""
_CONTEXTS_PER_THREAD = 2000


class Taxonomy(NamedTuple):
    """All by atom. The `parents` of a class are the leaders of their sets of equivalent classes."""

    empty: Array
    leaders: Array
    parents: Ragged
    others: Ragged
    """The nominals above a context, and its own existentials."""


def taxonomy(rules: Rules, implied: Implications, sorts: Array, contexts: Array) -> Taxonomy:
    """`contexts` hold every class."""
    count = len(sorts)
    sizes, lengths = np.zeros((2, count), np.int32)

    def neighbours(batch: Array) -> Array:
        return _neighbours(rules, implied, scratch_for(rules), sorts, batch, sizes, lengths)

    threads = min(len(contexts) // _CONTEXTS_PER_THREAD + 1, len(os.sched_getaffinity(0)), 4)
    with ThreadPoolExecutor(threads) as pool:
        found = np.concatenate(list(pool.map(neighbours, np.array_split(contexts, threads))))
    starts = np.zeros(count, np.int64)
    starts[contexts] = offsets_of(lengths[contexts])[:-1]
    found = found[spans(starts, lengths)]
    rows, is_class = np.repeat(np.arange(count, dtype=np.int32), lengths), sorts[found] == CLASS
    subs, sups = rows[is_class], found[is_class]

    # Classes are equivalent if one is under the other and has no more superclasses.
    same = (sorts[subs] == CLASS) & (sizes[subs] == sizes[sups])
    # ⊤ comes after every named class, and so leads its equivalents.
    leaders = components(count, subs[same], sups[same])
    subs, sups = leaders[subs[~same]], leaders[sups[~same]]
    order = np.argsort(paired(subs, sizes.max() - sizes[sups]), kind="stable")
    at, sups = offsets_of(np.bincount(subs, minlength=count)).astype(np.int32), sups[order]
    # A filler may have just the superclasses of its one parent, so classes go first.
    top_down = contexts[np.argsort(2 * sizes[contexts] + (sorts[contexts] != CLASS), kind="stable")]
    end = _reduce(at, sups, top_down, np.zeros((3, count), np.int32))
    direct = np.arange(len(sups)) < end[subs[order]]
    return Taxonomy(
        sizes < 0,
        leaders,
        Ragged(offsets_of(np.bincount(subs[order][direct], minlength=count)), sups[direct]),
        Ragged(offsets_of(np.bincount(rows[~is_class], minlength=count)), found[~is_class]),
    )


@compiled
def _neighbours(
    rules: Rules,
    implied: Implications,
    scratch: Scratch,
    sorts: Array,
    contexts: Array,
    sizes: Array,
    lengths: Array,
) -> Array:
    """For each context, the named atoms and existentials that it does not get from a superclass's axioms.

    Sets `lengths` to their number, and `sizes` to that of its superclasses, or to -1 if it is empty.
    """
    out, used, stamp = np.empty(1, np.int32), integer(0), integer(0)
    for context in contexts:
        stamp += 2
        scratch.found[0] = context
        size = close(rules, implied, scratch, integer(1), stamp)
        if scratch.seen[rules.bottom] == stamp:
            sizes[context] = -1
            continue
        out, first = with_room(out, used + size), used
        scratch.seen[context] = scratch.seen[rules.top] = stamp + 1
        if context != rules.top:
            out[used] = rules.top
            used += 1
        for i in range(size):
            atom = scratch.found[i]
            sizes[context] += sorts[atom] == CLASS
            if sorts[atom] != CLASS or atom == context:
                for j in range(rules.told_at[atom], rules.told_at[atom + 1]):
                    told = rules.told[j]
                    if sorts[told] != ANONYMOUS and scratch.seen[told] == stamp:
                        out[used], scratch.seen[told] = told, stamp + 1
                        used += 1
        lengths[context] = used - first
    return out[:used]


@compiled
def _reduce(at: Array, parents: Array, top_down: Array, workspace: Array) -> Array:
    """Moves each atom's direct parents to the front of its row, which is sorted from the most specific.

    Returns where they end.
    """
    end, seen, stack = workspace[0], workspace[1], workspace[2]
    for atom in top_down:
        end[atom] = at[atom]
        for i in range(at[atom], at[atom + 1]):
            if seen[parents[i]] == atom + 1:
                continue
            stack[0], height = parents[i], 1
            parents[end[atom]], seen[stack[0]] = stack[0], atom + 1
            end[atom] += 1
            # After the last candidate, nothing is left to rule out.
            while height and i + 1 < at[atom + 1]:
                height -= 1
                above = stack[height]
                for j in range(at[above], end[above]):
                    if seen[parents[j]] != atom + 1:
                        seen[parents[j]], stack[height] = atom + 1, parents[j]
                        height += 1
    return end


def depth_first(rules: Rules) -> Array:
    """Every atom, in an order in which neighbours share subsumers, so that those stay in the CPU cache.

    It is the preorder of the tree in which an atom's parent is its filler, or the first atom that it implies.
    """
    parents = rules.fillers.copy()
    has_told = np.flatnonzero(np.diff(rules.told_at))
    parents[has_told] = rules.told[rules.told_at[has_told]]
    return _preorder(parents, np.full((4, len(parents)), -1, np.int32))


@compiled
def _preorder(parents: Array, workspace: Array) -> Array:
    first_child, sibling, stack, order = workspace[0], workspace[1], workspace[2], workspace[3]
    for atom in range(len(parents)):
        if parents[atom] >= 0:
            sibling[atom], first_child[parents[atom]] = first_child[parents[atom]], atom
    done = 0
    # Roots first, then the atoms on or below a cycle. A parent of -2 marks an atom as visited.
    for start in range(2 * len(parents)):
        root = start % len(parents)
        if parents[root] == -2 or (parents[root] >= 0 and start == root):
            continue
        stack[0], parents[root], height = root, -2, 1
        while height:
            height -= 1
            order[done], child = stack[height], first_child[stack[height]]
            done += 1
            while child >= 0:
                if parents[child] != -2:
                    stack[height], parents[child] = child, -2
                    height += 1
                child = sibling[child]
    return order
