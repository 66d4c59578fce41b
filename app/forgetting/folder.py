"""An interpolant of a stored ontology, as a fragment that also knows each axiom's sources."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from ontocarve.extraction.folder import AXIOMS_FILE, RECORD_FILE, Source, save_fragment
from ontocarve.extraction.fragment import Content, store_fragment
from ontocarve.extraction.index import LocalityIndex
from ontocarve.extraction.options import Presentation
from ontocarve.extraction.request import FragmentParameters, signature_ids
from ontocarve.forgetting.focus import forgettable
from ontocarve.forgetting.helpers import STANDS_FOR
from ontocarve.forgetting.interpolants import Options, interpolate
from ontocarve.forgetting.interpolation import Interpolant
from ontocarve.forgetting.links import with_links
from ontocarve.forgetting.provenance import MODULE_FILE, SOURCES_FILE
from ontocarve.forgetting.redaction import Redaction
from ontocarve.owl.arrays import NO_IDS, Array, Ragged, save_arrays
from ontocarve.owl.axioms import AnnotationAssertion
from ontocarve.owl.expressions import (
    TOP_OBJECT_PROPERTY,
    AnnotationProperty,
    Literal,
)
from ontocarve.owl.names import local_name
from ontocarve.owl.progress import Progress, unreported, within
from ontocarve.owl.signature import signature
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.terms import Terms
from ontocarve.owl.vocabulary import LABEL, LABEL_PROPERTIES
from ontocarve.reasoning.el.classification import Classification


def save_interpolant(
    folder: Path,
    source: Source,
    index: LocalityIndex,
    parameters: FragmentParameters,
    progress: Progress = unreported,
    completed: Callable[[], Classification | None] = lambda: None,
) -> dict[str, object]:
    """Fills a fragment's folder and returns its result."""
    stored = index.stored
    progress(0, "extracting the module")
    kept = kept_ids(index, parameters)
    options = replace(options_of(parameters), completed=completed)
    module, stated, interpolant = interpolate(index, kept, options, within(progress, 0.02, 0.9))
    progress(0.9, "storing")
    content = Content(stated, kept, [*interpolant.sources, *_notes(source.terms, interpolant)])
    hidden = _hidden(stored, content.source_entities(stored))
    content = replace(content, redact=Redaction(source.terms, hidden, prose=parameters["forget"] is not None))
    sources = parameters.get("sources", {})
    public = {iri: sources[iri] for iri in sources if not np.isin(stored.with_iris([iri]), hidden).any()}
    result = save_fragment(
        folder, source, parameters | {"sources": public}, content, kept, interpolant.helpers
    )
    _extend_record(folder, source.terms, interpolant)
    labels_only = Presentation.model_validate({"annotation_properties": LABEL_PROPERTIES})
    store_fragment(folder / MODULE_FILE, stored, Content(module, NO_IDS), labels_only)
    _save_sources(folder, interpolant, module, stated)
    return result | dict(interpolant.guarantee.on(stored).fields())


def options_of(parameters: FragmentParameters) -> Options:
    """A request of release 0.1.0, which may be run again, has no `depth`."""
    return Options(
        allow_helpers=parameters["helpers"] == "allow",
        depth=parameters.get("depth", Options.depth),
        seconds=parameters["time_limit"],
        keep_stated=parameters["forget"] is not None,
        keep_universal=TOP_OBJECT_PROPERTY.iri in parameters.get("terms", ()),
    )


def kept_ids(index: LocalityIndex, parameters: FragmentParameters) -> Array:
    stored = index.stored
    if parameters["forget"] is None:
        kept = signature_ids(stored, parameters)
        excluded = stored.with_iris(parameters.get("selection", {}).get("exclude") or [])
        return with_links(index, kept, excluded) if parameters["properties"] == "connecting" else kept
    everything = np.flatnonzero(~stored.built_in)
    return everything[~np.isin(everything, forgettable(stored, stored.with_iris(parameters["forget"])))]


def _hidden(stored: StoredOntology, present: Array) -> Array:
    """The classes and properties whose IRI none of the present entities has."""
    return forgettable(stored, np.flatnonzero(~np.isin(stored.subjects, stored.subjects[present])))


def _notes(terms: Terms, interpolant: Interpolant) -> Iterator[AnnotationAssertion]:
    for helper, name in interpolant.helpers.items():
        label = f"helper for {terms.describe(name)['label'] or local_name(name.iri)}"
        yield AnnotationAssertion(AnnotationProperty(LABEL), helper.iri, Literal(label))
        yield AnnotationAssertion(STANDS_FOR, helper.iri, name.iri)


def _extend_record(folder: Path, terms: Terms, interpolant: Interpolant) -> None:
    # The signature, which may be as long as the source's, stays encoded.
    record = msgspec.json.decode((folder / RECORD_FILE).read_bytes(), type=dict[str, msgspec.Raw])
    described = zip(msgspec.json.decode(record["helpers"]), interpolant.helpers.values(), strict=True)
    helpers = [helper | {"stands_for": terms.describe(name)} for helper, name in described]
    weakened = [terms.describe(name) for name in interpolant.weakened]
    (folder / RECORD_FILE).write_bytes(
        msgspec.json.encode({**record, "helpers": helpers, "weakened": weakened})
    )


def _save_sources(folder: Path, interpolant: Interpolant, module: Array, stated: Array) -> None:
    """Every file keeps the source's order, so an axiom's position in the module is its id in that file."""
    fragment = StoredOntology(folder / AXIOMS_FILE)
    everything = np.arange(fragment.axiom_count)
    ids = fragment.axioms_over(fragment.find_all(signature(interpolant.sources)), everything)
    found = zip(ids.tolist(), fragment.axioms(ids), strict=True)
    derived = {i: interpolant.sources[axiom] or () for i, axiom in found if axiom in interpolant.sources}
    traced = Ragged.of(list(derived.values()))
    places = np.array(list(derived), int)
    rows = np.concatenate((np.delete(everything, places), places[traced.rows()]))
    sources = Ragged.grouped(rows, np.concatenate((stated, traced.values)), len(everything))
    sources.values = module.searchsorted(sources.values).astype(np.int32)
    save_arrays(folder / SOURCES_FILE, sources.arrays("sources"), {})
