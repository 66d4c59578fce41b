"""The terms that an ontology's own file uses and does not define: what it needs from its imports."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ontocarve.extraction.origins import is_named_after
from ontocarve.owl.arrays import distinct
from ontocarve.owl.code import ENTITY, SORT_BITS, SORT_MASK
from ontocarve.owl.expressions import AnnotationProperty
from ontocarve.owl.stored import Column, StoredOntology
from ontocarve.owl.vocabulary import LABEL_PROPERTIES, is_reserved


class ForeignTerms(NamedTuple):
    needed: set[str]
    """Some source must have these IRIs."""
    mentioned: set[str]
    """These are taken if a source has them: annotation values, and terms that the file may define itself."""

    def in_source(self, source: StoredOntology) -> list[str]:
        ids = source.with_iris(self.needed | self.mentioned)
        return sorted({source.iris[i] for i in ids[~source.is_kind(ids, AnnotationProperty)].tolist()})

    def missing_from(self, *sources: StoredOntology) -> list[str]:
        """An excluded term is not missing."""
        tables = [table for source in sources for table in (source.iris, source.excluded)]
        return sorted(iri for iri in self.needed if not any(table.equal_to(iri) for table in tables))


def foreign_terms(files: Iterable[StoredOntology]) -> ForeignTerms:
    """Imported documents do not count, and neither does a declaration that nothing uses."""
    used, mentioned, described, own = set[str](), set[str](), set[str](), set[str]()
    for stored in files:
        statements, rows = stored.statements.values, stored.assertions.values
        axiom_ids = distinct(statements[statements[:, 2] < stored.root_count, 0])
        rows = rows[rows[:, Column.ORIGIN] < stored.root_count]
        labels = rows[np.isin(rows[:, Column.PROPERTY], stored.property_ids(LABEL_PROPERTIES))]
        used.update(stored.iris[i] for i in stored.entities_of(axiom_ids).tolist())
        mentioned.update(map(stored.subject_iri, distinct(rows[:, Column.SUBJECT]).tolist()))
        mentioned.update(
            stored.texts[i] for i in distinct(rows[rows[:, Column.FORM] == 0, Column.TEXT]).tolist()
        )
        described.update(map(stored.subject_iri, distinct(labels[:, Column.SUBJECT]).tolist()))
        name = stored.documents[0].iri
        named = {iri for iri in used | mentioned if is_named_after(iri, name)}
        own |= named
        if not named:
            # With no namespace to go by, its own terms are those that its axioms start with.
            firsts = stored.logic.values[stored.logic.offsets[axiom_ids]]
            described.update(
                stored.iris[i] for i in (firsts[firsts & SORT_MASK == ENTITY] >> SORT_BITS).tolist()
            )
    foreign = {iri for iri in (used | mentioned) - own if not is_reserved(iri)}
    needed = (foreign & used) - described
    return ForeignTerms(needed, foreign - needed)
