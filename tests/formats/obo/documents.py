"""OBO text to axioms and back, by our code and by OWL API."""

import re
import warnings
from io import BytesIO

import pytest

from ontocarve.formats import functional, obo
from ontocarve.formats.context import Context
from ontocarve.formats.obo.names import Names
from ontocarve.owl.vocabulary import OBO, OBO_IN_OWL
from tests.oracles.owlapi import owlapi


def read(content, context=None):
    return obo.read(BytesIO(content.encode() if isinstance(content, str) else content), context or Context())


def written(ontology):
    out = BytesIO()
    assert not obo.write(ontology, out)
    return out.getvalue()


def assert_strict_readers_accept(content):
    """Returns pronto's reading. No import is followed."""
    fastobo, pronto = pytest.importorskip("fastobo"), pytest.importorskip("pronto")
    fastobo.load(BytesIO(content))
    with warnings.catch_warnings(action="ignore"):
        return pronto.Ontology(BytesIO(content), import_depth=0, threads=1, encoding="utf-8")


def axioms(text):
    prefixes = f"Prefix(:=<{OBO}>) Prefix(o:=<{OBO_IN_OWL}>)"
    return set(functional.parse(f"{prefixes} Ontology({text})").axioms)


def owl_api_axioms(content, idspaces):
    """With OWL API 5.1 mended: it ignores `idspace`, and expands no qualifier's or successor's id."""
    with owlapi().load(content, "obo") as loaded:
        text = loaded.functional()
    names = Names(re.search(rb"^ontology: (\S+)", content, re.MULTILINE)[1].decode(), idspaces)
    text = re.sub(f"<{OBO_IN_OWL}([^>]+:[^>]+)>", lambda found: f"<{names.iri(found[1])}>", text)
    successor = r'((?:IAO_0100001|#consider)> <[^>]+> )"([^"]+)"'
    text = re.sub(successor, lambda found: f"{found[1]}<{names.iri(found[2])}>", text)
    for prefix, namespace in names.idspaces.items():
        text = re.sub(f"<{OBO}{prefix}#?_", f"<{namespace}", text)
    return set(functional.parse(text).axioms)
