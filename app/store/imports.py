"""Finds the earlier upload that satisfies an import."""

from collections.abc import Iterable

from ontocarve.extraction.fragment import has_its_sources_iri
from ontocarve.formats.losses import lacks_logic
from ontocarve.operations.parsed import MERGED, open_terms
from ontocarve.store.resources import Resource
from ontocarve.store.store import Store

LOOKED_UP = "looked_up"
"""In an upload's result: for each IRI that was sought among earlier uploads, the id of the one found."""


def uploads_named(store: Store, iri: str) -> list[Resource]:
    """The parsed uploads with this version IRI, then those with this ontology IRI, each newest first."""
    parsed = [resource for resource in store.catalogue.matching("ontology") if resource.folder]
    parsed.sort(key=lambda resource: resource.requested_at, reverse=True)
    return [
        resource
        for field in ("version_iri", "iri")
        for resource in parsed
        if (resource.result[field] or "").removesuffix("#") == iri.removesuffix("#")
    ]


def find_import(store: Store, iri: str, pins: Iterable[str]) -> Resource | None:
    """A pinned upload with that IRI, or else the newest one that is no fragment and no merge."""
    named = uploads_named(store, iri)
    pinned = next((resource for resource in named if resource.id in pins), None)
    return pinned or next((resource for resource in named if _is_whole(store, resource)), None)


def has_current_imports(store: Store, ontology: Resource) -> bool:
    """Whether parsing it again would take the same uploads. A deleted one changes nothing."""
    if not ontology.folder:
        return True
    result = ontology.result
    if LOOKED_UP in result:
        pins = ontology.parameters.get("pin", ())
        found = ((find_import(store, iri, pins), before) for iri, before in result[LOOKED_UP].items())
        return all(now is None or now.id == before for now, before in found)
    # Release 0.1.0 kept only the IRIs.
    iris = [iri for iri in (*result["imported"], *result["missing_imports"]) if isinstance(iri, str)]
    newest = filter(None, (find_import(store, iri, ()) for iri in iris))
    return all(upload.requested_at < ontology.created_at for upload in newest)


def _is_whole(store: Store, upload: Resource) -> bool:
    header = store.opened(upload, open_terms).ontology.documents[0]
    return not (has_its_sources_iri(header) or lacks_logic(header) or upload.result["syntax"] == MERGED)
