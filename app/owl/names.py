"""The short names of an IRI: its CURIE, its local name, and the words in that."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise

from ontocarve.owl.ontology import Ontology
from ontocarve.owl.vocabulary import DC, DCTERMS, OBO, OBO_IN_OWL, SKOS, SNOMED, STANDARD_PREFIXES

_WELL_KNOWN = STANDARD_PREFIXES | {
    "skos": SKOS,
    # These are ROBOT's, in which dc is not the older of Dublin Core's two namespaces.
    "dcterms": DCTERMS,
    "dc": DCTERMS,
    "dc11": DC,
    "foaf": "http://xmlns.com/foaf/0.1/",
    "prov": "http://www.w3.org/ns/prov#",
    "schema": "http://schema.org/",
    "void": "http://rdfs.org/ns/void#",
    "cc": "http://creativecommons.org/ns#",
    "rdfa": "http://www.w3.org/ns/rdfa#",
    "obo": OBO,
    "oboInOwl": OBO_IN_OWL,
    "SCTID": SNOMED,
}
_OBO_ID = re.compile(re.escape(OBO) + r"([A-Za-z][A-Za-z0-9]*)_([^/#_]+)")
_ANYTHING = re.compile(".+", re.DOTALL)
_WORD_BREAK = re.compile(r"(?<=[a0])(?=A)|(?<=A)(?=Aa)")


def local_name(iri: str) -> str:
    trimmed = iri.rstrip("/#")
    return trimmed[(max(trimmed.rfind("#"), trimmed.rfind("/")) + 1) or trimmed.rfind(":") + 1 :]


def spelled_out(name: str) -> str:
    """A camelCase or snake_case name with spaces between its words."""
    cases = "".join("A" if c.isupper() else "a" if c.islower() else "0" if c.isdigit() else c for c in name)
    breaks = [0, *(found.start() for found in _WORD_BREAK.finditer(cases)), len(name)]
    return " ".join(name[start:end] for start, end in pairwise(breaks)).replace("_", " ")


class Namespaces:
    """Prefix names and what they stand for. Of two names for one namespace, the first is written."""

    def __init__(self, prefixes: Mapping[str, str]) -> None:
        self._namespaces = dict(prefixes)
        self._names = {namespace: name for name, namespace in reversed(self._namespaces.items()) if namespace}
        self._lengths = sorted(set(map(len, self._names)), reverse=True)

    def expand(self, curie: str) -> str:
        """The IRI, or the text itself if its prefix is not one of these."""
        prefix, colon, local = curie.partition(":")
        return self._namespaces[prefix] + local if colon and prefix in self._namespaces else curie

    def abbreviate(self, iri: str, local: re.Pattern[str] = _ANYTHING) -> str | None:
        """The CURIE under the longest namespace that leaves a local part of that form."""
        for length in self._lengths:
            if (prefix := self._names.get(iri[:length])) is not None and local.fullmatch(iri, length):
                return f"{prefix}:{iri[length:]}"
        return None


class Prefixes(Namespaces):
    """An ontology's own prefixes, a few that everyone knows, and the OBO rule (GO:1 is obo:GO_1)."""

    def __init__(self, documents: Sequence[Ontology]) -> None:
        namespaces: dict[str, str] = {}
        for prefixes in (*(document.prefixes for document in documents), _WELL_KNOWN):
            namespaces |= {name: iri for name, iri in prefixes.items() if name not in namespaces}
        # A named prefix beats the empty one.
        super().__init__(dict(sorted(namespaces.items(), key=lambda item: not item[0])))

    def compress(self, iri: str) -> str | None:
        obo = _OBO_ID.fullmatch(iri)
        if obo and self._namespaces.get(obo[1], f"{OBO}{obo[1]}_") == f"{OBO}{obo[1]}_":
            return f"{obo[1]}:{obo[2]}"
        start = self._longest_namespace.match(iri)
        return start and f"{self._names[start[0]]}:{iri[start.end() :]}"

    @cached_property
    def _longest_namespace(self) -> re.Pattern[str]:
        """`abbreviate` would take three times as long."""
        return re.compile(
            f"(?:{'|'.join(map(re.escape, sorted(self._names, reverse=True)))})(?=.)", re.DOTALL
        )

    def shortest_local_part(self, iri: str) -> str:
        """The ending that the IRI shares with every CURIE for it."""
        starts = (*self._namespaces.values(), DC, iri[: iri.rfind("_") + 1] * iri.startswith(OBO))
        return min((iri.removeprefix(start) for start in starts), key=len)

    def iri(self, id: str) -> str:
        """The likeliest IRI of a CURIE, or an IRI itself."""
        return id if "://" in id or id.startswith("urn:") else [*self.expansions(id), id][0]

    def expansions(self, curie: str) -> list[str]:
        """The IRIs that a CURIE may stand for, likeliest first."""
        prefix, colon, local = curie.partition(":")
        if not colon:
            return []
        namespaces = [self._namespaces[prefix]] if prefix in self._namespaces else []
        namespaces += [iri for name, iri in self._namespaces.items() if name.lower() == prefix.lower()]
        namespaces += [DCTERMS, DC] if prefix == "dc" else []
        namespaces += [f"{OBO}{prefix}_", f"{OBO}{prefix.upper()}_"]
        return [namespace + local for namespace in dict.fromkeys(namespaces)]
