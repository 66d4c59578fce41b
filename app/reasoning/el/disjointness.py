"""Disjointness among the kept classes. A set of classes is an integer with a bit for each."""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from operator import or_

import numpy as np

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Ragged
from ontocarve.owl.closure import successors
from ontocarve.reasoning.el.projection import Projection
from ontocarve.reasoning.el.theory import Theory

_PLAIN_AXIOMS_PER_CLASS = 1
"""Beyond this, classes that are disjoint from the same others are joined in a union."""


def disjointness(projection: Projection) -> list[ax.Axiom]:
    """Axioms that, with the hierarchy, give each disjointness of two satisfiable classes."""
    if not projection.classification.has_negation or len(projection.classes) < 2:
        return []
    classes = [projection.entity(each) for each in projection.classes.tolist()]
    theory = Theory((), projection.stored, projection.classification.axiom_ids, premises=classes)
    apart = _most_general(_disjoint(theory, classes), projection)
    most = _PLAIN_AXIOMS_PER_CLASS * len(classes)
    cover = _cover({1 << a: row for a, row in enumerate(apart) if row}, most)
    if len(cover) > most:
        alike = successors((row, 1 << a) for a, row in enumerate(apart) if row)
        cover = _cover({sum(bits): row for row, bits in alike.items()}, len(classes) ** 2)

    def union(bits: int) -> ex.ClassExpression:
        return ex.junction(ex.ObjectUnionOf, [classes[a] for a in _members(bits)])

    return [ax.DisjointClasses(tuple(map(union, parts))) for parts in cover]


def _disjoint(theory: Theory, classes: list[ex.Class]) -> list[int]:
    """For each class, those that it is disjoint from."""
    atoms, groups = (
        [theory.premise[each] for each in classes],
        Ragged(theory.rules.groups_at, theory.rules.groups),
    )
    is_member = np.diff(groups.offsets) > 0
    blocks: defaultdict[tuple[int, ...], int] = defaultdict(int)
    for a, atom in enumerate(atoms):
        above = theory.subsumers(atom)
        blocks[tuple(sorted(above[is_member[above]].tolist()))] |= 1 << a
    # Most are simply under two members of one disjointness axiom.
    under: defaultdict[int, int] = defaultdict(int)
    in_group: defaultdict[int, int] = defaultdict(int)
    for members, bits in blocks.items():
        for member in members:
            under[member] |= bits
            for group in groups[member].tolist():
                in_group[group] |= bits
    rows = {
        bits: reduce(or_, (in_group[g] & ~under[m] for m in members for g in groups[m].tolist()), 0)
        for members, bits in blocks.items()
    }
    apart = [0] * len(classes)

    def separate(left: list[int], right: list[int]) -> None:
        """The rest clash through a conjunction. If all of some classes can overlap, any two of them can."""
        theory.subsumers(*{atoms[a] for a in left + right})
        if not theory.is_subsumer(theory.rules.bottom):
            return
        if len(left) < len(right):
            left, right = right, left
        first, second = left[: len(left) // 2], left[len(left) // 2 :]
        if not first:
            apart[left[0]] |= 1 << right[0]
            apart[right[0]] |= 1 << left[0]
        elif left is right:
            for pair in ((first, first), (second, second), (first, second)):
                separate(*pair)
        else:
            separate(first, right)
            separate(second, right)

    pending = (1 << len(classes)) - 1
    block_of = {a: bits for bits in rows for a in _members(bits)}
    for bits, row in rows.items():
        own, others = list(_members(bits)), pending & ~row & ~bits
        for a in own:
            apart[a] |= row
        separate(own, own)
        while others:
            block = block_of[next(_members(others))]
            separate(own, list(_members(block)))
            others &= ~block
        pending &= ~bits
    return apart


def _most_general(apart: list[int], projection: Projection) -> list[int]:
    """Without the pairs in which either class inherits the disjointness."""
    rows, parents = (
        projection.parents.rows().tolist(),
        projection.classes.searchsorted(projection.parents.values),
    )
    children, inherited = [0] * len(apart), [0] * len(apart)
    for child, parent in zip(rows, parents.tolist(), strict=True):
        children[parent] |= 1 << child
        inherited[child] |= apart[parent]
    has_children = sum(1 << a for a, bits in enumerate(children) if bits)
    lower = {row: reduce(or_, (children[b] for b in _members(row & has_children)), 0) for row in set(apart)}
    return [row & ~lower[row] & ~inherited[a] for a, row in enumerate(apart)]


def _cover(apart: dict[int, int], most: int) -> list[list[int]]:
    """Lists of parts that are disjoint in pairs, with each pair in one list. It gives up after `most`."""
    part_of = {next(_members(part)): part for part in apart}
    cover: list[list[int]] = []
    for first in apart:
        while apart[first] and len(cover) <= most:
            parts, common = [first], apart[first]
            while common:
                parts.append(part_of[next(_members(common))])
                common &= apart[parts[-1]]
            covered = sum(parts)
            for part in parts:
                apart[part] &= ~covered
            cover.append(parts)
    return cover


def _members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest
