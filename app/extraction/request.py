"""A request for a fragment, and its parameters: the same request as JSON, with IRIs for its terms."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypedDict, cast

import numpy as np
from pydantic import Field

from ontocarve.extraction.options import ModuleOptions, Presentation, Properties
from ontocarve.extraction.properties import with_properties
from ontocarve.extraction.thesauri import concepts_among
from ontocarve.owl.arrays import Array
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import THING, TOP_DATA_PROPERTY, TOP_OBJECT_PROPERTY, AnnotationProperty
from ontocarve.owl.search import Kinds
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.terms import Terms
from ontocarve.owl.vocabulary import OWL

TERM_LISTS = ("terms", "forget", "upper", "branch_from")
"""The fields that say what a fragment is about. A kind of request has some of them."""

_ROOTS = {
    spelling.lower(): root.iri
    for root in (THING, TOP_OBJECT_PROPERTY, TOP_DATA_PROPERTY)
    for spelling in (root.iri, root.iri.replace(OWL, "owl:"))
}
"""Every ontology has these, even if it never mentions them."""


class TermRequest(Presentation):
    terms: list[str] = Field(
        default=[], description="IRIs, CURIEs, local names, labels or synonyms. May be sent as a term file."
    )
    properties: Properties | None = Field(
        default=None,
        description="Which properties join the signature: `none`, `connecting` (those that link two of "
        "its classes in some axiom) or `all`. "
        "An interpolant, or `seeds`, makes `connecting` the default.",
    )
    force: bool = Field(default=False, description="Go on without unknown or ambiguous terms.")
    if TYPE_CHECKING:
        # Added to the model at run time. The set's members join `terms`.
        term_set: str | None = None


class Selection(TypedDict, total=False):
    exclude: list[str]


class FragmentParameters(TypedDict, total=False):
    """The keys that are read by name. Beside them stand the fields of `Presentation` or `ModuleOptions`."""

    terms: list[str]
    forget: list[str] | None
    properties: Properties
    sources: dict[str, str]
    helpers: str
    depth: int
    time_limit: float
    unresolved: list[str]
    selection: Selection
    """The request that extended the seeds, if there were any."""


def parameters_of(
    terms: Terms, request: TermRequest, selected: Sequence[int] | None = None, leave: Iterable[str] = ()
) -> FragmentParameters:
    """`selected` are the entities that seeds were extended to, and `leave` the fields that said how."""
    parameters = request.model_dump(exclude={"force", *leave})
    lists = {name: parameters[name] for name in TERM_LISTS if parameters.get(name) is not None}
    if selected is None and not request.force and not any(t.strip() for each in lists.values() for t in each):
        fields = "`terms`, `seeds` or `forget`" if "forget" in parameters else "`terms` or `seeds`"
        raise InputError("no_terms", f"The request names no term. Give {fields}.")
    unresolved: list[str] = []

    def iris(names: list[str], kinds: Kinds = None, more: Sequence[int] = ()) -> list[str]:
        roots = {name: _ROOTS[key] for name in names if (key := name.strip(" <>").lower()) in _ROOTS}
        resolved = terms.resolve(
            [name for name in names if name not in roots], kinds, force=request.force, follow_merges=False
        )
        unresolved.extend(resolved.unresolved)
        found = (terms.ontology.iris[entity_id] for entity_id in (*resolved.ids, *more))
        return sorted({*found, *roots.values()})

    parameters["terms"] = iris(lists.pop("terms"), more=selected or ())
    parameters |= {name: iris(names) for name, names in lists.items()}
    is_open = (
        isinstance(request, ModuleOptions)
        and request.locality
        and "individuals" not in request.model_fields_set
    )
    if is_open and len(concepts_among(terms.ontology, terms.ontology.with_iris(parameters["terms"]))):
        parameters["individuals"] = "minimal"
    parameters["properties"] = request.properties or ("none" if selected is None else "connecting")
    parameters["sources"] = {iri: source for term, source in request.sources.items() for iri in iris([term])}
    if request.annotation_properties is not None:
        parameters["annotation_properties"] = iris(request.annotation_properties, [AnnotationProperty])
    if request.languages is not None:
        parameters["languages"] = sorted({language.lower() for language in request.languages})
    return cast(FragmentParameters, parameters | {"unresolved": unresolved})


def signature_ids(stored: StoredOntology, parameters: FragmentParameters) -> Array:
    """Σ: the `terms`, and the `properties` that join them, but for those that the selection excludes."""
    terms = stored.with_iris(parameters["terms"])
    ids = with_properties(stored, terms, parameters["properties"])
    excluded = parameters.get("selection", {}).get("exclude")
    return np.setdiff1d(ids, np.setdiff1d(stored.with_iris(excluded), terms)) if excluded else ids
