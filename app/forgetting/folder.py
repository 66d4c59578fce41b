"""An interpolant of a stored ontology, as a fragment that also knows each axiom's sources."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from ontocarve.extraction.folder import AXIOMS_FILE, RECORD_FILE, OpenFragment, Source, save_fragment
from ontocarve.extraction.fragment import Content, store_fragment
from ontocarve.extraction.index import LocalityIndex
from ontocarve.extraction.modules import extract_module, ids_of_iris
from ontocarve.extraction.options import Presentation
from ontocarve.extraction.request import Parameters, signature_ids
from ontocarve.forgetting.focus import focus, with_the_rest
from ontocarve.forgetting.helpers import STANDS_FOR, meanings
from ontocarve.forgetting.interpolation import Interpolant, interpolate
from ontocarve.forgetting.redaction import Redaction
from ontocarve.owl.arrays import NO_IDS, Array, Ragged, distinct, map_arrays, save_arrays
from ontocarve.owl.axioms import AnnotationAssertion, LogicalAxiom
from ontocarve.owl.expressions import (
    AnnotationProperty,
    Class,
    DataProperty,
    Datatype,
    Entity,
    Literal,
    NamedIndividual,
    ObjectProperty,
)
from ontocarve.owl.names import local_name
from ontocarve.owl.progress import Progress, unreported, within
from ontocarve.owl.signature import signature
from ontocarve.owl.stored import KIND_CODES, StoredOntology
from ontocarve.owl.terms import Terms
from ontocarve.owl.vocabulary import LABEL, LABEL_PROPERTIES

MODULE_FILE = "module.bin"
SOURCES_FILE = "sources.bin"

_FORGETTABLE = [KIND_CODES[kind] for kind in (Class, ObjectProperty, DataProperty)]


class Provenance(OpenFragment):
    """The module that an interpolant was computed from."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._interpolant, self.stored = self.stored, StoredOntology(folder / MODULE_FILE)
        self._sources = Ragged.stored(map_arrays(folder / SOURCES_FILE)[0], "sources")

    @cached_property
    def _index(self) -> LocalityIndex:
        return LocalityIndex.build(self.stored)

    def sources(self, axiom_id: int) -> tuple[Array, bool]:
        """Axioms of the module that entail one of the interpolant's, and whether the steps name them.

        A reasoner names none, so for what it found they are the module for the axiom's own terms.
        """
        if len(traced := self._sources[axiom_id]):
            return traced, True
        helpers = meanings(self._interpolant)
        names = (helpers.get(name, name) for name in signature(self._interpolant.axioms([axiom_id])))
        return extract_module(self._index, self.stored.find_all(names)).axiom_ids, False


def forgettable(stored: StoredOntology, iris: list[str]) -> Array:
    """The classes and properties with these IRIs."""
    return _only_forgettable(stored, ids_of_iris(stored, iris))


def _only_forgettable(stored: StoredOntology, ids: Array) -> Array:
    return ids[np.isin(stored.kinds[ids], _FORGETTABLE) & ~stored.built_in[ids]]


def save_interpolant(
    folder: Path,
    source: Source,
    index: LocalityIndex,
    parameters: Parameters,
    progress: Progress = unreported,
) -> dict[str, Any]:
    """Fills a fragment's folder and returns its result."""
    stored = index.stored
    progress(0, "extracting the module")
    kept = _kept(stored, parameters)
    module = extract_module(index, distinct(kept, stored.ids_of(NamedIndividual), stored.ids_of(Datatype)))
    stated = stored.axioms(module.axiom_ids)
    forgotten = np.setdiff1d(_only_forgettable(stored, module.entity_ids), kept)
    interpolant = _interpolant(
        stated,
        focus(index, module.axiom_ids, forgotten),
        {stored.entity(entity_id) for entity_id in kept.tolist()},
        parameters,
        within(progress, 0.02, 0.9),
    )
    progress(0.9, "storing")
    places = {axiom: place for place, axiom in enumerate(stated)}
    verbatim = [places[axiom] for axiom in interpolant.sources if axiom in places]
    derived = [axiom for axiom in interpolant.sources if axiom not in places]
    content = Content(module.axiom_ids[verbatim], kept, [*derived, *_notes(source.terms, interpolant)])
    hidden = _hidden(stored, content.source_entities(stored))
    content = replace(content, redact=Redaction(source.terms, hidden, prose=parameters["forget"] is not None))
    sources = parameters.get("sources", {})
    public = {iri: sources[iri] for iri in sources if not np.isin(ids_of_iris(stored, [iri]), hidden).any()}
    result = save_fragment(
        folder, source, parameters | {"sources": public}, content, kept, interpolant.helpers
    )
    _extend_record(folder, source.terms, interpolant)
    labels_only = Presentation.model_validate({"annotation_properties": LABEL_PROPERTIES})
    store_fragment(folder / MODULE_FILE, stored, Content(module.axiom_ids, NO_IDS), labels_only)
    _save_sources(folder, interpolant, places)
    return result | dict(interpolant.guarantee.on(stored).fields())


def _interpolant(
    stated: list[LogicalAxiom],
    focused: Array | None,
    kept: set[Entity],
    parameters: Parameters,
    progress: Progress,
) -> Interpolant:
    allow_helpers, seconds = parameters["helpers"] == "allow", parameters["time_limit"]
    if focused is not None:
        started, places = time.monotonic(), focused.tolist()
        part = interpolate([stated[place] for place in places], kept, time_limit=seconds, progress=progress)
        if allow_helpers or not part.helpers:
            return with_the_rest(part, stated, places)
        seconds -= time.monotonic() - started
    return interpolate(stated, kept, allow_helpers=allow_helpers, time_limit=seconds, progress=progress)


def _kept(stored: StoredOntology, parameters: Parameters) -> Array:
    if parameters["forget"] is None:
        return signature_ids(stored, parameters)
    everything = np.flatnonzero(~stored.built_in)
    return np.setdiff1d(everything, forgettable(stored, parameters["forget"]))


def _hidden(stored: StoredOntology, present: Array) -> Array:
    """The classes and properties whose IRI none of the present entities has."""
    return _only_forgettable(stored, np.flatnonzero(~np.isin(stored.subjects, stored.subjects[present])))


def _notes(terms: Terms, interpolant: Interpolant) -> Iterator[AnnotationAssertion]:
    for helper, name in interpolant.helpers.items():
        label = f"helper for {terms.describe(name)['label'] or local_name(name.iri)}"
        yield AnnotationAssertion(AnnotationProperty(LABEL), helper.iri, Literal(label))
        yield AnnotationAssertion(STANDS_FOR, helper.iri, name.iri)


def _extend_record(folder: Path, terms: Terms, interpolant: Interpolant) -> None:
    record = msgspec.json.decode((folder / RECORD_FILE).read_bytes())
    for helper, name in zip(record["helpers"], interpolant.helpers.values(), strict=True):
        helper["stands_for"] = terms.describe(name)
    record["weakened"] = [terms.describe(name) for name in interpolant.weakened]
    (folder / RECORD_FILE).write_bytes(msgspec.json.encode(record))


def _save_sources(folder: Path, interpolant: Interpolant, places: dict[LogicalAxiom, int]) -> None:
    """The module keeps the source's order, so an axiom's place in it is its id there."""
    rows = [
        [places[axiom]] if axiom in places else interpolant.sources[axiom] or ()
        for axiom in StoredOntology(folder / AXIOMS_FILE).axioms()
    ]
    save_arrays(folder / SOURCES_FILE, Ragged.of(rows).arrays("sources"), {})
