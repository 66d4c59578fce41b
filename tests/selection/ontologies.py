"""Small stored ontologies, and rankers over them."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ontocarve.embedding.models import Recipe
from ontocarve.embedding.training import embed
from ontocarve.example import EXAMPLE
from ontocarve.formats.functional import parse
from ontocarve.formats.reading import read_upload
from ontocarve.formats.set_files import subsets
from ontocarve.owl.names import local_name
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.storing import store_ontology
from ontocarve.selection.ranker import Ranker
from ontocarve.selection.set_votes import KnownSets


def stored(ontology):
    """From an ontology, or from axioms in functional syntax."""
    if isinstance(ontology, str):
        ontology = parse(f"Prefix(:=<http://example.org/>) Ontology({ontology})")
    with TemporaryDirectory() as folder:
        store_ontology(Path(folder, "axioms.bin"), [ontology])
        return StoredOntology(Path(folder, "axioms.bin"))


def ranker_of(ontology, model="spectral"):
    ontology = stored(ontology)
    return Ranker(ontology, embed(ontology, Recipe(model)))


def example_document():
    return read_upload(EXAMPLE).documents[0]


@cache
def example(model="spectral"):
    return ranker_of(example_document(), model)


def example_sets():
    ontology = example().ontology
    tagged = subsets(ontology)
    members = [[ontology.iris.equal_to(iri)[0] for iri in iris] for iris in tagged.values()]
    return KnownSets.of(list(tagged), members, ontology.entity_count)


def ids(ontology, names):
    by_name = {local_name(iri): entity_id for entity_id, iri in enumerate(ontology.iris)}
    return np.array([by_name[name] for name in names.split()], int)


def names(ontology, entity_ids):
    return [local_name(ontology.iris[entity_id]) for entity_id in entity_ids]
