"""Properties that link terms which share no axiom, such as a part and a distant whole."""

import numpy as np

from ontocarve.extraction.index import LocalityIndex
from ontocarve.extraction.modules import extract_module
from ontocarve.owl.arrays import Array, Ragged, components, distinct
from ontocarve.owl.expressions import Class, ObjectProperty
from ontocarve.reasoning.el.classifying import classify

MOST_CLASSES = 2000
"""With more classes, stated axioms already bring the properties that matter, and classifying is slow."""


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
    classes = classification.classes(kept[~stored.built_in[kept]])
    if not classification.consistent or not len(classes):
        return kept
    groups, wanted = np.arange(len(classes)), classification.mask(classes)
    given = np.intersect1d(properties, kept).tolist()
    for each in [None, *given, *others[np.argsort(-uses[others], kind="stable")].tolist()]:
        if not np.ptp(groups):
            break
        ends = classification.follow(classification.up, each, Ragged.singly(classes), wanted)
        linked = groups[ends.rows()], groups[classes.searchsorted(ends.values)]
        before, groups = groups, components(len(groups), *linked)[groups]
        if each is not None and (groups != before).any():
            kept = distinct(kept, np.array([each], np.int32))
    return kept
