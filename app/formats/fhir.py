"""A list of terms as a FHIR R4 ValueSet."""

import json
import re
import uuid
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from ontocarve.owl.names import Prefixes, local_name
from ontocarve.owl.terms import Description
from ontocarve.owl.vocabulary import OBO, SNOMED

_SNOMED_SYSTEM = "http://snomed.info/sct"
_STANDARD = Prefixes([])


def coding(iri: str) -> tuple[str, str]:
    """The code system and the code. For OBO, as HL7 lists Mondo, they are the ontology's PURL and a CURIE."""
    if iri.startswith(SNOMED):
        return _SNOMED_SYSTEM, iri.removeprefix(SNOMED)
    curie = _STANDARD.compress(iri) or ""
    if iri.startswith(OBO) and not curie.startswith("obo:"):
        return f"{OBO}{curie.partition(':')[0].lower()}.owl", curie
    code = local_name(iri)
    return iri[: iri.rindex(code)].rstrip("#/:"), code


def write_value_set(
    terms: Iterable[Description],
    *,
    id: str,
    title: str,
    description: str | None,
    revision: int,
    updated: datetime,
    release: str | None,
) -> str:
    """`release` is the ontology's version IRI. FHIR allows no empty value, so those are left out."""
    concepts: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for term in terms:
        system, code = coding(term["iri"])
        concepts[system].append((code, " ".join((term["label"] or "").split())))
    includes = [
        _filled(
            system=system,
            version=release if release and release.startswith(system.removesuffix(".owl") + "/") else None,
            concept=[_filled(code=code, display=label) for code, label in members],
        )
        for system, members in concepts.items()
    ]
    name = "".join(word[0].upper() + word[1:] for word in re.findall(r"[A-Za-z0-9]+", title))
    resource = _filled(
        resourceType="ValueSet",
        id=id,
        url=uuid.uuid5(uuid.NAMESPACE_URL, f"urn:ontocarve:term-set:{id}").urn,
        version=str(revision),
        name=name if name[:1].isalpha() else f"Set{name}",
        title=title.strip(),
        status="draft",
        date=updated.isoformat(timespec="seconds"),
        description=(description or "").strip(),
        compose=_filled(include=includes),
    )
    return json.dumps(resource, indent=2, ensure_ascii=False) + "\n"


def _filled(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}
