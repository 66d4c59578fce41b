"""Why a locality module came out far larger than its signature."""

from pathlib import Path

from pydantic import Field

from ontocarve.extraction.folder import OpenFragment
from ontocarve.extraction.options import ModuleOptions
from ontocarve.extraction.request import FragmentParameters, signature_ids
from ontocarve.operations.ontology import OpenOntology
from ontocarve.operations.results import Row, Term
from ontocarve.owl.expressions import Class

TIMES_THE_SIGNATURE = 10
_MOST_NAMED = 3


class PullingAxiom(Row):
    id: int = Field(description="Its number in `/axioms`.")
    manchester: str
    terms: int = Field(description="How many terms came in through it, directly or not.")


class PullingProperty(Term):
    terms: int = Field(description="How many terms came in with an axiom that mentions it.")


class Oversize(Row):
    ratio: float = Field(description="Its classes, properties and individuals for each requested term.")
    axioms: list[PullingAxiom] = Field(description="Those about a requested term that pulled most in.")
    properties: list[PullingProperty]
    subontology_classes: int = Field(description="What `/subontologies` gives for the same signature.")
    summary: str


def oversize(
    ontology: OpenOntology, parameters: FragmentParameters, folder: Path, size: int
) -> Oversize | None:
    """For the module in the folder, which has `size` terms."""
    stored = ontology.stored
    if ModuleOptions.model_validate(parameters).locality is None or size <= TIMES_THE_SIGNATURE * len(
        parameters["terms"]
    ):
        return None
    signature = signature_ids(stored, parameters)
    if not len(signature) or size <= TIMES_THE_SIGNATURE * len(signature):
        return None
    # Every fragment's result imports this module, and few need these.
    from ontocarve.operations.axioms import shown
    from ontocarve.subontologies.carving import outline

    fragment = OpenFragment(folder)
    gateways, carriers = (ranked[:_MOST_NAMED] for ranked in fragment.reasons.pull())
    axioms = [
        PullingAxiom(
            id=place, manchester=shown(fragment, *fragment.stored.axioms([place])).manchester, terms=count
        )
        for place, count in gateways
    ]
    properties = [PullingProperty(**fragment.describe(place), terms=count) for place, count in carriers]
    _, entities = outline(stored, signature)
    classes = int(((stored.is_kind(entities, Class)) & ~stored.built_in[entities]).sum())
    causes = [f"{each.manchester[:200]} ({each.terms:,} terms)" for each in axioms[:1]]
    causes += [f"the property {each} ({each.terms:,})" for each in properties[:1]]
    through = f" The largest causes: {' and '.join(causes)}." if causes else ""
    return Oversize(
        ratio=round(size / len(signature), 1),
        axioms=axioms,
        properties=properties,
        subontology_classes=classes,
        summary=f"The module is {size // len(signature):,} times the size of its signature.{through} "
        f"A subontology (`carve`) has {classes:,} classes.",
    )
