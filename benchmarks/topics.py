"""The corpus's curated topics, each with its ontology and embeddings."""

import csv
import gzip
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from ontocarve.embedding.index import Embedding
from ontocarve.embedding.models import Recipe
from ontocarve.embedding.training import embed
from ontocarve.formats.reading import read_upload
from ontocarve.owl.axioms import AnnotationAssertion
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.storing import store_ontology
from ontocarve.owl.vocabulary import IN_SUBSET
from ontocarve.selection.evaluation import Trial
from ontocarve.selection.ranker import Ranker
from ontocarve.selection.set_votes import KnownSets


@dataclass
class Topics:
    """The first rows of `sets` are the topics. Any others are only there to be learnt from."""

    folder: Path
    stored: StoredOntology
    sets: KnownSets
    draws: list[dict[str, list[list[str]]]]

    @classmethod
    def load(cls, corpus, name, cache_folder):
        if name == "omim":
            listed = json.loads(gzip.decompress((corpus / "term-sets/omim.json.gz").read_bytes()))
        else:
            listed = json.loads((corpus / f"topics/{name}.json").read_bytes())
        folder = cache_folder / Path(listed["ontology"]).name.partition(".")[0]
        stored = _without_subset_tags(corpus / listed["ontology"], folder)
        named = {name: topic["members"] for name, topic in listed["topics"].items()} | listed.get("known", {})
        find = cache(lambda iri: stored.iris.equal_to(iri)[:1])
        members = [[term for iri in iris for term in find(iri)] for iris in named.values()]
        sets = KnownSets.of(list(named), members, stored.entity_count)
        return cls(folder, stored, sets, [topic["seeds"] for topic in listed["topics"].values()])

    def trials(self, *seed_counts):
        return [
            Trial(row, np.array([self.stored.iris.equal_to(iri)[0] for iri in seeds]))
            for row, draws in enumerate(self.draws)
            for count in seed_counts
            for seeds in draws.get(str(count), ())
        ]

    def ranker(self, model):
        folder = self.folder / model
        if not folder.exists():
            embedding = embed(self.stored, Recipe(model))
            folder.mkdir()
            embedding.save(folder)
        return Ranker(self.stored, Embedding.open(folder))


def baselines(corpus, name, seed_count):
    """By method, the corpus's recorded NDCG, AUC and R-precision."""
    with (corpus / "expected/ranking.tsv").open() as file:
        return {
            row["method"]: tuple(float(row[column]) for column in ("ndcg", "auc", "r_precision"))
            for row in csv.DictReader(file, delimiter="\t")
            if (row["topics"], row["seeds"]) == (name, str(seed_count))
        }


def _without_subset_tags(source, folder):
    path = folder / "axioms.bin"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        root = read_upload(source, ignore_missing_imports=True).documents[0]
        kept = [
            a for a in root.axioms if not (type(a) is AnnotationAssertion and a.property.iri == IN_SUBSET)
        ]
        store_ontology(path, [replace(root, axioms=kept)])
    return StoredOntology(path)
