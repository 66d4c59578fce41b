"""The request and the result that every kind of fragment shares."""

from collections.abc import Mapping
from typing import Any, Self, cast

import msgspec
from pydantic import Field

from ontocarve.extraction.folder import OpenFragment, map_record
from ontocarve.extraction.foreign_terms import foreign_terms
from ontocarve.extraction.guarantee import Guarantee
from ontocarve.extraction.request import FragmentParameters, Selection, TermRequest, parameters_of
from ontocarve.operations.errors import LINE_PATTERN
from ontocarve.operations.ontology import OpenOntology, Plan, Product, Subresource
from ontocarve.operations.products import ProductResult
from ontocarve.operations.requests import Fields, Id
from ontocarve.operations.results import Counts, Deprecation, Findings, Row, Streamed, Term, Unresolved
from ontocarve.operations.seeds import SignatureFields

_LONG_PARAMETERS = ("terms", "forget", "sources")


class FragmentRequest(SignatureFields, TermRequest):
    """Σ is the `terms` together with the signature that the `seeds` extend to."""

    model_config = Fields.model_config

    name: str | None = Field(
        default=None, max_length=200, pattern=LINE_PATTERN, description="What the workbench lists it as."
    )

    terms_from: list[Id] = Field(
        default=[],
        description="Edit files, by id or name. The foreign terms that they use join `terms`.",
    )


class BasicMetrics(Row):
    size: int = Field(description="Classes, properties and individuals.")
    inherent_richness: float = Field(description="The mean number of direct subclasses of a class.")


class PullingAxiom(Row):
    id: int = Field(description="Its number in `/axioms`.")
    manchester: str
    terms: int = Field(description="How many terms came in through it, directly or not.")


class PullingProperty(Term):
    terms: int = Field(description="How many terms came in with an axiom that mentions it.")


class Oversize(Row):
    ratio: float = Field(description="The module's terms divided by the requested terms.")
    axioms: list[PullingAxiom] = Field(
        description="The axioms about requested terms that pulled in the most terms."
    )
    properties: list[PullingProperty]
    subontology_classes: int = Field(description="What `/subontologies` gives for the same signature.")
    summary: str


class FragmentFindings(Findings):
    counts: Counts
    guarantee: str = Field(description="One word for what it preserves.")
    preserves: str = Field(description="The guarantee, as a sentence.", repr=False)
    metrics: BasicMetrics = Field(description="`/metrics` adds intra-distance and cohesion.", repr=False)


class FragmentSummary(ProductResult, FragmentFindings):
    kind = "fragment"

    method: str = Field(description="`subontology`, `module` or `interpolant`.")

    @classmethod
    def of(cls, ontology: OpenOntology, product: Product, **fields: Any) -> Self:
        short = {name: value for name, value in product.parameters.items() if name not in _LONG_PARAMETERS}
        return super().of(ontology, product, **{"parameters": short} | fields)


class Helper(Term):
    stands_for: Term = Field(description="The forgotten name that it replaces.")


class Fragment(FragmentSummary):
    summary = FragmentSummary

    signature: Streamed[Term] = Field(default=[], description="The terms that it was made for.")
    supporting: Streamed[Term] = Field(default=[], description="The other classes that a subontology needs.")
    complete: bool | None = Field(
        default=None,
        description="Whether the hierarchy that the reasoner gave it is known to lack nothing. If not, the "
        "source has axioms outside EL, from which more may follow.",
    )
    oversized: Oversize | None = Field(
        default=None, description="Why a locality module is over ten times the size of its signature."
    )
    helpers: Streamed[Helper] = Field(
        default=[], description="New names that an interpolant could not do without."
    )
    logic: str | None = Field(
        default=None, description="The logic whose class inclusions a consequence-exact interpolant keeps."
    )
    weakened: Streamed[Term] = Field(
        default=[], description="Forgotten names whose elimination may have lost a consequence."
    )
    hierarchy_certified: bool | None = Field(
        default=None, description="Whether an interpolant is known to keep every subsumption and instance."
    )
    depth: int | None = Field(default=None, description="How deep a `depth-exact` one nests restrictions.")
    missing_imports: list[str] = Field(
        default=[], description="The source's imports that were not found, and whose axioms it lacks."
    )
    exact: bool = Field(
        default=False, description="Every consequence over the signature, with no helper and no time-out."
    )
    timed_out: bool | None = Field(
        default=None, description="Whether an interpolant's time limit cut it short."
    )
    deprecated: Streamed[Deprecation] = Field(
        default=[], description="The deprecated terms of the signature."
    )
    unresolved: Unresolved = Field(default=[])

    @classmethod
    def of(cls, ontology: OpenOntology, product: Product, **fields: Any) -> Self:
        if product.status == "ready":
            # These lists may be as long as the source, so their stored JSON is passed on unparsed.
            fields |= msgspec.json.decode(ontology.read(map_record, product), type=dict[str, msgspec.Raw])
            fields["exact"] = (
                Guarantee.of_result(product.result).is_exact and bytes(fields["helpers"]) == b"[]"
            )
        return super().of(ontology, product, parameters=product.parameters, **fields)


def open_fragment(fragment: Subresource) -> OpenFragment:
    return fragment.ontology.opened(OpenFragment, fragment.product.require_ready())


def fragment_parameters(ontology: OpenOntology, request: FragmentRequest) -> FragmentParameters:
    """The request as a fragment records it. How its seeds were extended is under `selection`."""
    fields = set(SignatureFields.model_fields)
    if request.terms_from:
        used = foreign_terms(ontology.other(reference).stored for reference in request.terms_from)
        terms = [*request.terms, *used.in_source(ontology.stored), *used.missing_from(ontology.stored)]
        request = request.model_copy(update={"terms": terms})
    leave = {*fields, "terms_from"}
    if not request.model_dump(include=fields, exclude_defaults=True):
        return parameters_of(ontology.terms, request, leave=leave)
    from ontocarve.operations.selection import select_signature

    extended = select_signature(ontology, request, request.force)
    parameters = parameters_of(ontology.terms, request, extended.ids.tolist(), leave=leave)
    parameters["unresolved"] += extended.selection.unresolved
    return parameters | {"selection": cast(Selection, extended.selection.parameters)}


def fragment_plan(
    ontology: OpenOntology, job: str, parameters: Mapping[str, object], quick: bool = True
) -> Plan:
    return Plan(ontology, Fragment.kind, job, parameters, users_data=True, quick=quick)
