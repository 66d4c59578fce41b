"""Every parser as a function over bytes, with good inputs to start from."""

import gzip
from functools import partial
from importlib import import_module
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from benchmarks.snomed_like import write_release
from ontocarve.formats import manchester
from ontocarve.formats.context import Context
from ontocarve.formats.term_file import TermReader
from ontocarve.formats.writing import FORMATS
from ontocarve.owl import expressions as ex
from ontocarve.owl.signature import parts, signature
from tests.formats.round_trip import read_bytes, written, zipped
from tests.formats.vocabulary import terms_with
from tests.random_ontologies import random_ontology

MODULES = {syntax: import_module(f"ontocarve.formats.{format.reader}") for syntax, format in FORMATS.items()}
ONTOLOGIES = [random_ontology(seed, size=4, classes=3, annotated=seed % 5 == 0) for seed in range(30)]


def reader(syntax):
    def read_and_write(data):
        """What is read must also be writable, since a download may follow."""
        ontology = MODULES[syntax].read(BytesIO(data), Context())
        written(ontology, [*FORMATS][len(data) % len(FORMATS)])

    return read_and_write, [written(ontology, syntax)[0] for ontology in ONTOLOGIES]


def upload():
    files = [written(ONTOLOGIES[1], syntax)[0] for syntax in FORMATS]
    return read_bytes, [*files, gzip.compress(files[0]), zipped({"a.owl": files[0]})]


def inside_a_zip(files):
    """Checksums would stop most changes to a zip, so its files are changed unpacked."""

    def read(data):
        read_bytes(zipped(dict(zip(files, data.split(b"\0"), strict=False))))

    return read, [b"\0".join(files.values())]


def imports():
    return inside_a_zip(
        {
            "a.owl": b"Ontology(<urn:a> Import(<urn:b>) Import(<urn:c>) ClassAssertion(<urn:A> _:x))",
            "in/b.owl": b"Ontology: <urn:other> Import: <urn:c> Individual: _:x Types: <urn:p> min 1",
            "c.owl": b"Ontology(<urn:c> Import(<urn:a>) Declaration(DataProperty(<urn:p>)))",
            "catalog-v001.xml": b'<catalog><uri xml:base="in/" name="urn:b" uri="b.owl"/></catalog>',
        }
    )


def rf2():
    with TemporaryDirectory() as folder:
        write_release(Path(folder, "release.zip"), classes=30)
        with ZipFile(Path(folder, "release.zip")) as release:
            return inside_a_zip({name: release.read(name) for name in release.namelist()})


def class_expression():
    axioms = [axiom for ontology in ONTOLOGIES for axiom in ontology.axioms]
    names = {entity: entity.iri.rpartition("#")[2] for entity in signature(axioms)}
    meanings = {name: [entity] for entity, name in names.items()}

    def parse(data):
        manchester.parse_class_expression(data.decode(errors="replace"), lambda name: meanings.get(name, ()))

    expressions = ex.as_set(part for part in parts(*axioms) if isinstance(part, ex.ClassExpression))
    return parse, [manchester.render(expression, names.get).encode() for expression in expressions]


def term_file():
    terms = terms_with({"GO:0005634": "nucleus", "A:1": "a"})
    return lambda data: TermReader(terms).read(data), [
        b"GO:1 # one\nhttp://x/a#b\n",
        b'Terms\n\nName;ID\n"a; b";GO:1\n',
        b"id\tlabel\nGO:1\tone\n",
    ]


TARGETS = {
    # N-Triples has no reader of its own.
    **{syntax: partial(reader, syntax) for syntax in FORMATS if syntax != "nt"},
    **{target.__name__: target for target in (upload, imports, rf2, class_expression, term_file)},
}
