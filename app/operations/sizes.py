"""The sizes of a topic's three results, before any is made."""

from dataclasses import replace
from functools import partial

from pydantic import Field

from ontocarve.extraction.fragment import Content
from ontocarve.extraction.modules import extract
from ontocarve.extraction.options import ModuleOptions
from ontocarve.extraction.request import signature_ids
from ontocarve.operations.classifications import classification_of
from ontocarve.operations.fragments import FragmentRequest, fragment_parameters
from ontocarve.operations.interpolants import InterpolantRequest, interpolant_parameters, is_quick
from ontocarve.operations.ontology import OpenOntology
from ontocarve.operations.operation import operation
from ontocarve.operations.requests import examples
from ontocarve.operations.results import Counts, OntologyRef, Unresolved, WithWarnings
from ontocarve.subontologies.carving import carve

_WORK_PER_TERM = 4
"""The cost of carving for each term, in decoded axioms."""


class SizesRequest(FragmentRequest):
    model_config = examples({"seeds": ["Football"]}, {"terms": ["Football", "FootballPlayer"]})


class Sizes(WithWarnings):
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
    from ontocarve.forgetting.folder import kept_ids, options_of
    from ontocarve.forgetting.interpolants import interpolate
    from ontocarve.operations.builds.classification import completed_classification

    stored, index = ontology.stored, ontology.index
    parameters, classification = fragment_parameters(ontology, request), classification_of(ontology)
    signature = signature_ids(stored, parameters)
    subontology = interpolant = None
    completed = partial(completed_classification, ontology)
    if _WORK_PER_TERM * len(signature) <= ontology.budget:
        subontology = Counts(**carve(classification, signature).content.counts(stored))
    topic = InterpolantRequest(terms=parameters["terms"], properties=request.properties, force=True)
    if is_quick(ontology, forgetting := parameters | interpolant_parameters(ontology, topic)):
        kept = kept_ids(index, forgetting)
        _, stated, derived = interpolate(index, kept, replace(options_of(forgetting), completed=completed))
        interpolant = Counts(**Content(stated, kept, derived.axioms).counts(stored))
    return Sizes(
        ontology=ontology.ref,
        signature_size=len(signature),
        subontology=subontology,
        interpolant=interpolant,
        module=Counts(**extract(index, signature, ModuleOptions()).counts(stored)),
        unresolved=parameters["unresolved"],
    )
