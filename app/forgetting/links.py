"""The properties that relate terms which no one axiom names together, such as a part and a distant whole."""

import numpy as np

from ontocarve.extraction.index import LocalityIndex
from ontocarve.extraction.modules import extract_module
from ontocarve.owl.arrays import Array, distinct
from ontocarve.owl.expressions import Class, ObjectProperty
from ontocarve.reasoning.el.classifying import classify
from ontocarve.reasoning.el.projection import singly

MOST_CLASSES = 2000
"""Among more, stated axioms bring the properties that matter, and classifying their module takes long."""


def with_links(index: LocalityIndex, kept: Array, excluded: Array) -> Array:
    """Adds each r with an entailed A ⊑ ∃r.B, where nothing that is kept so far leads from A to B or back.

    The most used properties come first, so that `part of` is taken rather than the `overlaps` above it.
    """
    stored = index.stored
    if not 2 <= len(np.intersect1d(kept, stored.ids_of(Class))) <= MOST_CLASSES:
        return kept
    module = extract_module(index, kept, "bot").axiom_ids
    uses = np.bincount(stored.signatures.take(module).values, minlength=stored.entity_count)
    properties = np.setdiff1d(stored.ids_of(ObjectProperty), excluded)
    properties = properties[(uses[properties] > 0) & ~stored.built_in[properties]]
    others = np.setdiff1d(properties, kept)
    if not len(others):
        return kept
    classification = classify(stored, module)
    if not classification.consistent:
        return kept
    classes = classification.classes(kept[~stored.built_in[kept]])
    groups, wanted = np.arange(len(classes)), classification.mask(classes)
    given = np.intersect1d(properties, kept).tolist()
    for each in [None, *given, *others[np.argsort(-uses[others], kind="stable")].tolist()]:
        if not groups.any():
            break
        ends = classification.follow(classification.up, each, singly(classes), wanted)
        before, groups = groups, _merged(groups, np.stack((ends.rows(), classes.searchsorted(ends.values))))
        if each is not None and (groups != before).any():
            kept = distinct(kept, np.array([each], np.int32))
    return kept


def _merged(groups: Array, pairs: Array) -> Array:
    """With the two of each column in one group. A group is known by its first member."""
    groups = groups.copy()
    while np.diff(ends := groups[pairs], axis=0).any():
        np.minimum.at(groups, ends.max(axis=0), ends.min(axis=0))
        while (groups[groups] != groups).any():
            groups = groups[groups]
    return groups
