"""An order in which neighbouring contexts share their subsumers, so that those stay in the CPU cache."""

import numpy as np

from ontocarve.owl.arrays import Array
from ontocarve.reasoning.el.compiled import compiled
from ontocarve.reasoning.el.saturation import Rules


def depth_first(rules: Rules) -> Array:
    """Every atom, down the tree in which each hangs on its filler or on the first atom that it implies."""
    parents = rules.fillers.copy()
    has_told = np.flatnonzero(np.diff(rules.told_at))
    parents[has_told] = rules.told[rules.told_at[has_told]]
    return _preorder(parents, np.full((4, len(parents)), -1, np.int32))


@compiled
def _preorder(parents: Array, books: Array) -> Array:
    first_child, sibling, stack, order = books[0], books[1], books[2], books[3]
    for atom in range(len(parents)):
        if parents[atom] >= 0:
            sibling[atom], first_child[parents[atom]] = first_child[parents[atom]], atom
    done = 0
    # The roots first, then what hangs on a cycle. A parent of -2 marks an atom that has its place.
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
