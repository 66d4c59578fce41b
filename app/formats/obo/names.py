"""From OBO ids to IRIs and back."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from ontocarve.owl.vocabulary import OBO, OBO_IN_OWL, STANDARD_PREFIXES

PREFIXED_ID = re.compile(r"[A-Za-z]\w*:[\w.-]+", re.ASCII)
_SCHEMES = ("http:", "https:", "ftp:", "urn:")
_CANONICAL_IRI = re.compile(re.escape(OBO) + r"([A-Za-z][A-Za-z0-9]*(?:_[A-Za-z]+)*)_([A-Za-z0-9]+)")
_UNPREFIXED_ID = re.compile(r"[A-Za-z0-9_.-]+")
_IRI_TEXT = r"(?:[A-Za-z0-9._~$&'()*+,;=:@/?\u00a1-\u167f\u3001-\ud7ff-]|%[0-9A-Fa-f]{2})"
_PORTABLE_IRI = re.compile(
    rf"(?:(?:https?|ftp)://[A-Za-z0-9._-]++(?::[0-9]++)?(?![^/?#])|urn:(?=.)){_IRI_TEXT}*+(?:#{_IRI_TEXT}*+)?"
)
_ONTOLOGY_IRI = re.compile(re.escape(OBO) + r"([\w./-]+)\.owl", re.ASCII)
_KNOWN_IDSPACES = STANDARD_PREFIXES | {"oboInOwl": OBO_IN_OWL}


class Names:
    """The ids of one document."""

    def __init__(self, ontology_id: str | None, idspaces: Mapping[str, str]) -> None:
        self.idspaces = _KNOWN_IDSPACES | dict(idspaces)
        self.shorthands: dict[str, str] = {}
        """A relation's unprefixed id, such as part_of, to the id in its xref."""
        own = ontology_id or "TEMP"
        self._own_namespace = f"{own}#" if own.startswith(_SCHEMES) else f"{OBO}{own}#"

    def iri(self, id: str) -> str:
        id = self.shorthands.get(id, id)
        prefix, colon, local = id.partition(":")
        if not colon:
            return self._own_namespace + _encoded(id)
        if prefix in self.idspaces and not local.startswith("//"):
            return self.idspaces[prefix] + local
        if id.startswith(_SCHEMES) or local.startswith("//"):
            return id
        return f"{OBO}{prefix}{'#_' if '_' in local else '_'}{_encoded(local)}"

    def id(self, iri: str) -> str:
        """The shortest id that any OBO reader expands to the IRI, and otherwise the IRI itself."""
        if match := _CANONICAL_IRI.fullmatch(iri):
            short = f"{match[1]}:{match[2]}"
        elif iri.startswith(OBO) and _UNPREFIXED_ID.fullmatch(local := iri.removeprefix(self._own_namespace)):
            short = local
        else:
            return iri
        return short if self.iri(short) == iri else iri


def is_portable(iri: str) -> bool:
    """Whether every OBO reader takes this IRI, written as an id, for itself."""
    return bool(_PORTABLE_IRI.fullmatch(iri))


def ontology_iri(ontology_id: str) -> str:
    return ontology_id if ":" in ontology_id else f"{OBO}{ontology_id}.owl"


def version_iri(ontology_id: str, data_version: str) -> str:
    if data_version.startswith(_SCHEMES):
        return data_version
    version = quote(data_version, safe="/:+,")
    if ":" in ontology_id:
        return f"{ontology_id}/{version}"
    return f"{OBO}{ontology_id}/{version}/{ontology_id}.owl"


def ontology_id_of(iri: str | None) -> str | None:
    if iri is None or not is_portable(iri):
        return None
    return match[1] if (match := _ONTOLOGY_IRI.fullmatch(iri)) else iri


def data_version_of(ontology_id: str, iri: str | None) -> str | None:
    """None unless the version IRI has the form that `data-version` expands to."""
    version = (iri or "").removeprefix(f"{OBO}{ontology_id}/").removesuffix(f"/{ontology_id}.owl")
    return (
        version
        if version != iri and is_portable(iri or "") and version_iri(ontology_id, version) == iri
        else None
    )


def _encoded(local: str) -> str:
    return local if local.isascii() and local.isalnum() else quote(local, safe="*")
