"""The short names of an IRI: its CURIE, its local name, and the words in that."""

import re
from collections.abc import Sequence

from ontocarve.owl.ontology import Ontology
from ontocarve.owl.vocabulary import DC, DCTERMS, OBO, OBO_IN_OWL, SKOS, SNOMED, STANDARD_PREFIXES

_WELL_KNOWN = STANDARD_PREFIXES | {
    "skos": SKOS,
    "dc": DC,
    "dcterms": DCTERMS,
    "obo": OBO,
    "oboInOwl": OBO_IN_OWL,
    "SCTID": SNOMED,
}
_OBO_ID = re.compile(re.escape(OBO) + r"([A-Za-z][A-Za-z0-9]*)_([^/#_]+)")
_WORD_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_")


def local_name(iri: str) -> str:
    trimmed = iri.rstrip("/#")
    return trimmed[(max(trimmed.rfind("#"), trimmed.rfind("/")) + 1) or trimmed.rfind(":") + 1 :]


def spelled_out(name: str) -> str:
    """A camelCase or snake_case name with spaces between its words."""
    return _WORD_BREAK.sub(" ", name)


class Prefixes:
    """An ontology's own prefixes, a few that everyone knows, and the OBO rule (GO:1 is obo:GO_1)."""

    def __init__(self, documents: Sequence[Ontology]) -> None:
        self._namespaces: dict[str, str] = {}
        for prefixes in (*(document.prefixes for document in documents), _WELL_KNOWN):
            for prefix, namespace in prefixes.items():
                self._namespaces.setdefault(prefix, namespace)
        # The longest namespace wins, and a named prefix beats the empty one.
        self._by_preference = sorted(self._namespaces.items(), key=lambda item: (-len(item[1]), not item[0]))

    def compress(self, iri: str) -> str | None:
        obo = _OBO_ID.fullmatch(iri)
        if obo and self._namespaces.get(obo[1], f"{OBO}{obo[1]}_") == f"{OBO}{obo[1]}_":
            return f"{obo[1]}:{obo[2]}"
        for prefix, namespace in self._by_preference:
            if namespace and iri.startswith(namespace) and iri != namespace:
                return f"{prefix}:{iri[len(namespace) :]}"
        return None

    def expansions(self, curie: str) -> list[str]:
        """The IRIs that a CURIE may stand for, likeliest first."""
        prefix, colon, local = curie.partition(":")
        if not colon:
            return []
        namespaces = [self._namespaces[prefix]] if prefix in self._namespaces else []
        namespaces += [iri for name, iri in self._namespaces.items() if name.lower() == prefix.lower()]
        namespaces += [f"{OBO}{prefix}_", f"{OBO}{prefix.upper()}_"]
        return [namespace + local for namespace in dict.fromkeys(namespaces)]
