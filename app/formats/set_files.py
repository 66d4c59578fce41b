"""Term sets in files: an ontology's own subsets, RF2 simple refsets, term files and CSV."""

import csv
import io
import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from zipfile import ZipFile

import numpy as np

from ontocarve.formats.context import Context
from ontocarve.formats.rf2.tables import Release, Table
from ontocarve.formats.tables import spreadsheet_cell
from ontocarve.owl.errors import InputError
from ontocarve.owl.names import local_name
from ontocarve.owl.stored import Column, StoredOntology
from ontocarve.owl.terms import Description
from ontocarve.owl.vocabulary import IN_SUBSET, SNOMED

CORE_MODULE = "900000000000207008"

_REFSET_HEADER = ("id", "effectiveTime", "active", "moduleId", "refsetId", "referencedComponentId")


def subsets(ontology: StoredOntology) -> dict[str, list[str]]:
    """The members of each oboInOwl:inSubset tag, by the tag's local name."""
    rows = ontology.assertions.values
    rows = rows[np.isin(rows[:, Column.PROPERTY], ontology.property_ids([IN_SUBSET]))]
    rows = rows[rows[:, Column.SUBJECT] < ontology.entity_count]
    members: defaultdict[int, list[str]] = defaultdict(list)
    for subject, tag in rows[:, [Column.SUBJECT, Column.TEXT]].tolist():
        members[tag].append(ontology.iris[subject])
    named: defaultdict[str, set[str]] = defaultdict(set)
    for tag, iris in members.items():
        named[local_name(ontology.texts[tag]) or ontology.texts[tag]].update(iris)
    return {name: sorted(iris) for name, iris in sorted(named.items())}


def read_refsets(content: bytes) -> dict[str, list[str]]:
    """The active members of each refset in one simple refset file, Snapshot or Full."""
    # The release reader knows which version of a row is in force, and it reads from a zip.
    with ZipFile(io.BytesIO(), "w") as archive:
        archive.writestr("der2_Refset_SimpleSnapshot.txt", content)
        rows = Release([archive], Context()).rows(Table.SIMPLE_REFSETS)
        members: defaultdict[str, list[str]] = defaultdict(list)
        for _, _, (*_, refset, component) in rows:
            members[refset].append(SNOMED + component)
    if not members:
        detail = (
            f"The file has no active row under the header of a simple refset: {', '.join(_REFSET_HEADER)}."
        )
        raise InputError("bad_refset", detail)
    return members


def write_refset(iris: Sequence[str], refset: str, module: str, effective: date) -> str:
    """A row's id follows from its refset and component, so it is the same in every export."""
    components = [iri.removeprefix(SNOMED) for iri in iris]
    if foreign := [component for component in components if not component.isdecimal()]:
        raise InputError(
            "not_snomed", f"RF2 holds only SNOMED CT concepts, and {foreign[0]} is none. Export txt or csv."
        )
    if not (refset.isascii() and refset.isdecimal()):
        raise InputError("no_refset_id", "An RF2 refset needs the id of its concept. Give `refset_id`.")
    day = f"{effective:%Y%m%d}"
    ids = {each: uuid.uuid5(uuid.NAMESPACE_URL, f"{SNOMED}{refset}#{each}") for each in components}
    rows = ((str(id), day, "1", module, refset, component) for component, id in ids.items())
    return "".join("\t".join(row) + "\r\n" for row in (_REFSET_HEADER, *rows))


def write_term_file(terms: Iterable[Description]) -> str:
    """As ROBOT's --term-file takes it: an IRI a line, with its label as a comment."""
    return "".join(
        f"{term['iri']} # {' '.join(term['label'].split())}\n" if term["label"] else f"{term['iri']}\n"
        for term in terms
    )


def write_csv(terms: Iterable[Description]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(("iri", "curie", "label", "kind"))
    for term in terms:
        cells = (term["iri"], term["curie"] or "", term["label"] or "", term["kind"])
        writer.writerow(map(spreadsheet_cell, cells))
    return text.getvalue()
