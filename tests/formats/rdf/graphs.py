"""Small RDF documents, and their axioms in short functional syntax."""

from io import BytesIO
from typing import NamedTuple

from ontocarve.formats import functional
from ontocarve.formats.context import Context
from ontocarve.formats.rdf import turtle
from ontocarve.owl.axioms import Declaration
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.vocabulary import SKOS, STANDARD_PREFIXES, SWRL

EXAMPLE = "http://example.org/t#"
PREFIXES = {"": EXAMPLE, "skos": SKOS, "swrl": SWRL, **STANDARD_PREFIXES}
TURTLE_HEAD = "".join(f"@prefix {name}: <{iri}> . " for name, iri in PREFIXES.items())


class Read(NamedTuple):
    ontology: Ontology
    warnings: dict

    @property
    def axioms(self):
        """All but the declarations."""
        return rendered(axiom for axiom in self.ontology.axioms if not isinstance(axiom, Declaration))

    @property
    def declarations(self):
        return rendered(axiom for axiom in self.ontology.axioms if isinstance(axiom, Declaration))


def read(syntax, content, **options):
    context = Context(**options)
    ontology = syntax.read(BytesIO(content.encode() if isinstance(content, str) else content), context)
    return Read(ontology, context.warnings)


def read_turtle(body, **options):
    return read(turtle, TURTLE_HEAD + body, **options)


def rdf_xml(body, prolog="", root='xml:base="http://example.org/t"'):
    namespaces = " ".join(f'{f"xmlns:{name}".rstrip(":")}="{iri}"' for name, iri in PREFIXES.items())
    return f"{prolog}<rdf:RDF {namespaces} {root}>\n{body}\n</rdf:RDF>\n"


def ontology(body):
    prefixes = "".join(f"Prefix({name}:=<{iri}>)" for name, iri in PREFIXES.items())
    return functional.parse(f"{prefixes} Ontology({body})")


def rendered(nodes):
    return {functional.render(node, PREFIXES) for node in nodes}


def axioms(body):
    return rendered(ontology(body).axioms)
