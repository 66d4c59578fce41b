"""Reads an OBO document into the axioms that OWL API and ROBOT give it."""

import re
from collections.abc import Iterable, Sequence
from typing import BinaryIO

from ontocarve.formats.context import Context
from ontocarve.formats.obo import syntax
from ontocarve.formats.obo.annotations import boolean
from ontocarve.formats.obo.body import Body, stanza_id
from ontocarve.formats.obo.header import Header, idspaces, setting
from ontocarve.formats.obo.mapping import Mapping, plain
from ontocarve.formats.obo.names import Names, ontology_iri, version_iri
from ontocarve.formats.obo.stanzas import Clause, Document, at_line, decoded
from ontocarve.formats.obo.tags import NOT_IMPLIED, REMARK, VIEW_TAG, Implied
from ontocarve.formats.obo.truncation import check_not_truncated
from ontocarve.owl.axioms import Axiom
from ontocarve.owl.expressions import as_set
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.table import AxiomTable

_NOT_IMPLIED = re.compile(f"(?:remark: {REMARK} )?{NOT_IMPLIED}(.*)")


def read(stream: BinaryIO, context: Context) -> Ontology:
    document = Document(decoded(stream.read()).replace("\r\n", "\n").replace("\r", "\n"))
    ontology, implied = translate(document, context)
    for axioms in implied.values():
        ontology.axioms.extend(axioms)
    check_not_truncated(document, bool(ontology.imports), context)
    return ontology


def translate(document: Document, context: Context) -> tuple[Ontology, dict[Implied, Sequence[Axiom]]]:
    """The ontology that the clauses state and, separately, the axioms that they imply."""
    clauses = document.clauses(document.header)
    notes = map(_NOT_IMPLIED.match, map(document.line, range(document.header.end)))
    not_implied: list[str] = next((found[1].split() for found in notes if found), [])
    ontology_id, prefixes = setting(clauses, "ontology"), idspaces(clauses)
    names = Names(ontology_id, prefixes)
    mapping = Mapping(names, context)
    typedefs = _survey_relations(document, names, mapping)

    data_version = ontology_id and setting(clauses, "data-version")
    unstated = {"data-version": data_version, "format-version": Implied.FORMAT_VERSION in not_implied}
    header = Header(mapping.annotations)
    for line, tag, value in clauses:
        with at_line(line):
            if not unstated.get(tag) and not value.startswith(f"{REMARK} {NOT_IMPLIED}"):
                header.add(tag, value)

    axioms = AxiomTable(header.axioms)
    body = Body(document, mapping, axioms, context)
    body.read(next((value for _, tag, value in clauses if tag == "default-namespace"), None))
    axioms.extend(mapping.definitions(setting(clauses, VIEW_TAG)))
    shorthand = mapping.annotations.assertion
    axioms.extend(shorthand("shorthand")(mapping.iri(id), id) for id in typedefs if id in names.shorthands)
    if Implied.PLAIN_COPIES in not_implied:
        replaced = set(map(plain, header.embedded_axioms))
        axioms = AxiomTable(axiom for axiom in axioms if plain(axiom) not in replaced)
    axioms.extend(header.embedded_axioms)

    version = version_iri(ontology_id, data_version) if ontology_id and data_version else None
    ontology = Ontology(
        iri=ontology_iri(ontology_id) if ontology_id else header.embedded.iri,
        version_iri=version or header.embedded.version_iri,
        imports=(*_imports(clauses), *header.embedded.imports),
        annotations=as_set(header.annotations),
        axioms=axioms,
        prefixes=header.embedded.prefixes | prefixes,
    )
    implied: dict[Implied, Sequence[Axiom]] = {**body.implied, **mapping.implied_by_tags()}
    # Break the reference cycles through the caches, since garbage collection is off during loading.
    vars(mapping.annotations).clear()
    vars(mapping).clear()
    return ontology, {kind: added for kind, added in implied.items() if kind not in not_implied}


def _imports(clauses: Iterable[Clause]) -> list[str]:
    names = [syntax.free_text(value)[0] for _, tag, value in clauses if tag == "import"]
    return [name if "." in name else ontology_iri(name) for name in names]


def _survey_relations(document: Document, names: Names, mapping: Mapping) -> list[str]:
    """Typedefs stand last, yet decide the IRI and the kind of the relations that terms use."""
    flagged = {"is_metadata_tag": mapping.metadata_relations, "is_class_level": mapping.class_level_relations}
    ids, flags = [], []
    for stanza in (document.stanza(i) for i, kind in enumerate(document.kinds) if kind == "typedef"):
        clauses = document.clauses(stanza)
        ids.append(id := stanza_id(stanza, clauses))
        for line, tag, value in clauses:
            with at_line(line):
                if tag in flagged and boolean(value)[0]:
                    flags.append((tag, id))
                elif tag == "xref" and ":" not in id:
                    xref = syntax.lone_xref(value).id
                    if ":" in xref and (id not in names.shorthands or xref.startswith(("RO:", "BFO:"))):
                        names.shorthands[id] = xref
    mapping.relations.update(map(names.iri, ids))
    for tag, id in flags:
        flagged[tag].add(names.iri(id))
    return ids
