"""What changes when an ontology is written and read again, beyond the normalisations in docs/formats.md."""

from collections import defaultdict
from hashlib import sha1
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from msgspec.structs import replace

from ontocarve.formats import functional
from ontocarve.formats.grammar import lacks_an_operand
from ontocarve.formats.losses import LOSS_NOTE, WITHDRAWAL
from ontocarve.formats.manchester.equivalents import restated
from ontocarve.formats.reading import read_upload
from ontocarve.formats.writing import write
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.signature import parts, rewritten, signature

RDF_SYNTAXES = ("owl", "ttl", "nt", "jsonld")
OWL_SYNTAXES = ("ofn", "owx", "omn", *RDF_SYNTAXES)
OWL_API_NAMES = {
    "ofn": "functional",
    "owx": "owlxml",
    "omn": "manchester",
    "owl": "rdfxml",
    "ttl": "turtle",
    "nt": "ntriples",
    "jsonld": "jsonld",
    "obo": "obo",
}
_EQUIVALENCES = (
    *(ax.EquivalentClasses, ax.SameIndividual),
    *(ax.EquivalentObjectProperties, ax.EquivalentDataProperties),
)


class Changes(NamedTuple):
    lost: list[str]
    gained: list[str]


UNCHANGED = Changes([], [])


def read_bytes(content, **options):
    with TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_upload(path, **options)


def zipped(files, method=ZIP_DEFLATED):
    out = BytesIO()
    with ZipFile(out, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def written(ontology, syntax):
    """The file, and the axioms that it leaves out."""
    out = BytesIO()
    left_out = write(ontology, syntax, out)
    return out.getvalue(), list(left_out)


def changes_on_rereading(ontology, syntax, content, left_out):
    (again,) = read_bytes(content, ignore_missing_imports=True).documents
    kept = _kept(ontology, left_out, again.axioms)
    stated = [*_normalised(kept, syntax), *ontology.annotations]
    if syntax in RDF_SYNTAXES:
        stated = [_in_header(node) if _is_about(ontology.iri, node) else node for node in stated]
    before = canonical(stated)
    notes = [
        note for note in again.annotations if LOSS_NOTE not in repr(note) and WITHDRAWAL not in repr(note)
    ]
    assert (len(notes) < len(again.annotations)) == (bool(left_out) and syntax not in ("ofn", "obo"))
    after = canonical([*_normalised(again.axioms, syntax), *notes])
    if syntax == "json":
        # OBO Graphs also holds plain copies of annotations that it reports, and no imports.
        logic = canonical(ax.bare(axiom) for axiom in ontology.axioms if isinstance(axiom, ax.LogicalAxiom))
        lost = {node for node in before - after if isinstance(node, ax.Axiom)}
        return _changes(lost, {ax.bare(node) for node in after if isinstance(node, ax.LogicalAxiom)} - logic)
    if syntax not in ("ofn", "owx", "obo"):
        after -= set(map(ax.Declaration, _used_entities(ontology))) - before
    if syntax in RDF_SYNTAXES:
        before -= set(map(ax.Declaration, _logical_and_annotating(ontology))) - after
    changes = _changes(before, after)
    if _header(again) != _header(ontology):
        changes.lost.append(repr(_header(ontology)))
    return changes


def changes_in_owl_api(oracle, ontology, syntax, content, left_out):
    """Both sides pass through OWL API, which has normalisations of its own, such as "1.0"^^xsd:float."""

    def logic(document, name):
        with oracle.load(document, name) as loaded:
            return functional.parse(loaded.functional(logical=True)).axioms

    found = logic(content, OWL_API_NAMES[syntax])
    kept = _kept(
        ontology,
        left_out,
        read_bytes(content, ignore_missing_imports=True).documents[0].axioms if left_out else (),
    )
    found = [axiom for axiom in found if not lacks_an_operand(axiom)]
    stated = [ax.bare(axiom) for axiom in kept if isinstance(axiom, ax.LogicalAxiom)]
    if syntax == "omn":
        stated = list(map(restated, stated))
    expected = logic(written(Ontology(axioms=stated), "ofn")[0], "functional")
    return _changes(canonical(_normalised(expected, syntax)), canonical(_normalised(found, syntax)))


def canonical(nodes):
    """The set of the nodes, with each anonymous individual named for the places in which it stands."""
    nodes = set(nodes)
    mentions = {node: _anonymous(node) for node in nodes if "AnonymousIndividual" in repr(node)}
    names = dict.fromkeys(set().union(*mentions.values()), ex.AnonymousIndividual(""))
    for _ in range(3):
        places = defaultdict(list)
        for node, individuals in mentions.items():
            around = {each: names[each] for each in individuals}
            for individual in individuals:
                places[individual].append(
                    repr(rewritten(node, (around | {individual: ex.AnonymousIndividual("*")}).get))
                )
        names = {
            individual: ex.AnonymousIndividual(sha1(repr(sorted(texts)).encode()).hexdigest()[:12])
            for individual, texts in places.items()
        }
    return {rewritten(node, names.get) if node in mentions else node for node in nodes}


def _anonymous(node):
    return {part for part in parts(node) if isinstance(part, ex.AnonymousIndividual)}


def _is_about(iri, node):
    return isinstance(node, ax.AnnotationAssertion) and node.subject == iri


def _in_header(assertion):
    return ax.Annotation(assertion.property, assertion.value, annotations=assertion.annotations)


def _header(ontology):
    return ontology.iri, ontology.version_iri, sorted(set(ontology.imports))


def _kept(ontology, left_out, found):
    """Where only an axiom's annotations cannot be written, the rest of it may be."""
    missing = set(left_out)
    stripped = {ax.bare(axiom) for axiom in missing if axiom.annotations}.intersection(found)
    return [*(axiom for axiom in ontology.axioms if axiom not in missing), *stripped]


def _used_entities(ontology):
    nodes = [*ontology.annotations, *ontology.axioms]
    datatypes = {ex.Datatype(part.datatype) for part in parts(*nodes) if isinstance(part, ex.Literal)}
    return signature(nodes) | datatypes


def _logical_and_annotating(ontology):
    """RDF declares such a property twice only where readers need that."""
    entities = signature(ontology.axioms)
    logical = (each for each in entities if isinstance(each, ex.ObjectProperty | ex.DataProperty))
    return entities.intersection(ex.AnnotationProperty(each.iri) for each in logical)


def _normalised(axioms, syntax):
    if syntax not in RDF_SYNTAXES:
        return axioms
    triples = []
    for axiom in axioms:
        if isinstance(axiom, _EQUIVALENCES) and len(axiom.operands) > 2:
            triples += [replace(axiom, operands=pair) for pair in pairwise(axiom.operands)]
        elif isinstance(axiom, ax.ObjectPropertyAssertion) and isinstance(axiom.property, ex.ObjectInverseOf):
            triples.append(
                replace(axiom, property=axiom.property.property, subject=axiom.value, value=axiom.subject)
            )
        else:
            triples.append(axiom)
    annotated = {ax.bare(axiom) for axiom in triples if axiom.annotations}
    return [axiom for axiom in triples if axiom not in annotated]


def _changes(before, after):
    return Changes(*(sorted(map(functional.render, nodes)) for nodes in (before - after, after - before)))
