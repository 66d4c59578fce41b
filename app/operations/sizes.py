"""The sizes of a topic's three results, before any is made."""

from functools import partial

from pydantic import Field

from ontocarve.extraction.fragment import Content
from ontocarve.extraction.modules import extract
from ontocarve.extraction.options import ModuleOptions
from ontocarve.extraction.request import FragmentParameters, signature_ids
from ontocarve.operations.classifications import classification_of
from ontocarve.operations.fragments import FragmentRequest, fragment_parameters
from ontocarve.operations.interpolants import DEPTH, is_quick
from ontocarve.operations.ontology import OpenOntology
from ontocarve.operations.operation import operation
from ontocarve.operations.parsed import locality_index
from ontocarve.operations.requests import examples
from ontocarve.operations.results import Counts, Noted, OntologyRef, Unresolved
from ontocarve.subontologies.carving import carve

_WORK_PER_TERM = 4
"""Of carving, in decoded axioms."""


class SizesRequest(FragmentRequest):
    model_config = examples({"seeds": ["Football"]}, {"terms": ["Football", "FootballPlayer"]})


class Sizes(Noted):
    ontology: OntologyRef
    signature_size: int
    subontology: Counts | None = Field(description="Null if it would take a job.")
    interpolant: Counts | None = Field(description="Null if it would take a job.")
    module: Counts = Field(description="Of the star module.")
    unresolved: Unresolved


@operation("question", "sizes", SizesRequest, derives=True)
def preview_sizes(ontology: OpenOntology, request: SizesRequest) -> Sizes:
    """The counts that the same request would give as a subontology, an interpolant and a module.

    >>> sizes = leisure.sizes(terms=["football", "football player"])
    >>> sizes.interpolant.classes, sizes.subontology.classes < sizes.module.classes
    (2, True)
    """
    from ontocarve.forgetting.folder import kept_ids
    from ontocarve.forgetting.interpolants import Options, interpolate
    from ontocarve.operations.builds.classification import completed_classification

    stored, index = ontology.stored, ontology.opened(locality_index)
    parameters, classification = fragment_parameters(ontology, request), classification_of(ontology)
    signature = signature_ids(stored, parameters)
    subontology = interpolant = None
    completed = partial(completed_classification, ontology)
    if _WORK_PER_TERM * len(signature) <= ontology.budget:
        subontology = Counts(**carve(classification, signature).content.counts(stored))
    defaults: FragmentParameters = {
        "properties": request.properties or "connecting",
        "forget": None,
        "helpers": "forbid",
        "depth": DEPTH,
    }
    if is_quick(ontology, parameters | defaults):
        kept = kept_ids(index, parameters | defaults)
        _, stated, derived = interpolate(index, kept, Options(completed=completed))
        interpolant = Counts(**Content(stated, kept, derived.axioms).counts(stored))
    return Sizes(
        ontology=ontology.ref,
        signature_size=len(signature),
        subontology=subontology,
        interpolant=interpolant,
        module=Counts(**extract(index, signature, ModuleOptions()).counts(stored)),
        unresolved=parameters["unresolved"],
    )
