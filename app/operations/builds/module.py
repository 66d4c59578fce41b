"""Extracts a module."""

from pathlib import Path
from typing import cast

from ontocarve.extraction.folder import OpenFragment, save_module
from ontocarve.extraction.options import ModuleOptions
from ontocarve.extraction.request import FragmentParameters, signature_ids
from ontocarve.operations.fragments import Oversize, PullingAxiom, PullingProperty
from ontocarve.operations.ontology import OpenOntology
from ontocarve.operations.products import Build

TIMES_THE_SIGNATURE = 10
_MOST_NAMED = 3


def build(work: Build) -> object:
    work.progress(0, "extracting")
    result = save_module(work.folder, work.ontology, work.ontology.index, work.parameters, work.budget)
    size = cast(dict[str, int], result["metrics"])["size"]
    return result | {"oversized": oversize(work.ontology, work.parameters, work.folder, size)}


def oversize(
    ontology: OpenOntology, parameters: FragmentParameters, folder: Path, size: int
) -> Oversize | None:
    """Why the module in the folder, with `size` terms, is far larger than its signature, if it is."""
    stored = ontology.stored
    is_local = ModuleOptions.model_validate(parameters).locality is not None
    if not is_local or size <= TIMES_THE_SIGNATURE * len(parameters["terms"]):
        return None
    signature = signature_ids(stored, parameters)
    if not len(signature) or size <= TIMES_THE_SIGNATURE * len(signature):
        return None
    # Few modules are oversized, and these imports are slow.
    from ontocarve.operations.axioms import shown
    from ontocarve.subontologies.carving import outline

    fragment = OpenFragment(folder)
    first_axioms, busiest = (ranked[:_MOST_NAMED] for ranked in fragment.reasons.largest_causes())
    axioms = [
        PullingAxiom(
            id=place, manchester=shown(fragment, *fragment.stored.axioms([place])).manchester, terms=count
        )
        for place, count in first_axioms
    ]
    properties = [PullingProperty(**fragment.describe(place), terms=count) for place, count in busiest]
    _, entities = outline(stored, signature)
    classes = stored.counts(entities)["classes"]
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
