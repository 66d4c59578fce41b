"""The ranking that continues a term set, from its seeds, its other members, and what it keeps out."""

from dataclasses import replace

import numpy as np

from ontocarve.operations.ontology import OpenOntology
from ontocarve.operations.ranking import RankedTerm, ranked_terms
from ontocarve.operations.seeds import RankingFields
from ontocarve.operations.selection import Selection
from ontocarve.operations.set_rules import apply_rule
from ontocarve.operations.sets import Curation
from ontocarve.owl.arrays import Array
from ontocarve.owl.errors import InputError
from ontocarve.owl.terms import collected_warnings, warn


def selection_for(ontology: OpenOntology, curation: Curation) -> Selection | None:
    """None, with a warning, if nothing can be ranked. A review or a carry is still of use then."""
    try:
        # The members were warned of when they joined.
        with collected_warnings():
            if curation.resolved_rule:
                excluded = apply_rule(ontology, curation.resolved_rule).excluded.difference(curation.members)
                curation = replace(curation, rejected=sorted(excluded.union(curation.rejected)))
            return Selection(
                ontology, RankingFields.model_validate(curation.as_ranking()), force=True, with_sets=True
            )
    except InputError as error:
        if error.code not in ("no_embedding", "not_ready", "no_seeds", "built_in_term"):
            raise
        warn(f"No terms were suggested. {error.detail}")
        return None


def explained(selection: Selection, terms: Array, most: int) -> list[RankedTerm]:
    """The best of those of the terms that are ranked."""
    terms = terms[selection.ranking.others[terms]]
    places = selection.ranking.places(terms)
    order = np.argsort(places)[:most]
    return list(ranked_terms(selection, terms[order], places[order], explain=True)) if len(terms) else []
