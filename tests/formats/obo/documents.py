"""OBO text to axioms and back, by our code and by OWL API."""

import re
from io import BytesIO

from ontocarve.formats import functional, obo
from ontocarve.formats.context import Context
from ontocarve.formats.obo.names import Names
from ontocarve.owl.vocabulary import OBO, OBO_IN_OWL
from tests.oracles.owlapi import owlapi


def read(content, context=None):
    return obo.read(BytesIO(content.encode() if isinstance(content, str) else content), context or Context())


def written(ontology):
    out = BytesIO()
    assert obo.write(ontology, out) == []
    return out.getvalue()


def axioms(text):
    prefixes = f"Prefix(:=<{OBO}>) Prefix(o:=<{OBO_IN_OWL}>)"
    return set(functional.parse(f"{prefixes} Ontology({text})").axioms)


def owl_api_axioms(content, idspaces):
    """With OWL API 5.1's two faults mended: it ignores `idspace`, and never expands a qualifier's id."""
    with owlapi().load(content, "obo") as loaded:
        text = loaded.functional()
    names = Names(None, idspaces)
    text = re.sub(f"<{OBO_IN_OWL}([^>]+:[^>]+)>", lambda found: f"<{names.iri(found[1])}>", text)
    for prefix, namespace in names.idspaces.items():
        text = re.sub(f"<{OBO}{prefix}#?_", f"<{namespace}", text)
    return set(functional.parse(text).axioms)
