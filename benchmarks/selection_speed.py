"""Embedding beside peers: `python -m benchmarks.selection_speed [embedding|upload]`."""

import random
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import numpy as np
from gensim.models import Word2Vec

from benchmarks.reporting import corpus, print_table
from benchmarks.topics import Topics
from ontocarve.embedding.models import Recipe
from ontocarve.embedding.projection import IS_A, project
from ontocarve.embedding.text import Role, passages, words
from ontocarve.embedding.training import embed
from tests.oracles.owlapi import OwlApi
from tests.running import Service

REFERENCE_EPOCHS = 10


def reference_sentences(stored):
    """The three documents of owl2vec-star 0.2.0: every walk of depth 3, with annotations as edges."""
    graph, steps, labels, annotations = project(stored), defaultdict(set), {}, []
    axioms = np.column_stack([graph.sources, graph.relations, graph.targets]).tolist()
    for source, relation, target in axioms:
        steps[source].add((relation, target))
        if relation == IS_A:
            steps[target].add(("superClassOf", source))
    for term, role, text in passages(stored):
        steps[term].add((role.name, text))
        if role == Role.LABEL:
            labels[term] = words(text)
        else:
            annotations.append(labels[term] + words(text))
    # Their walker counts a relation as a hop, so depth 3 ends on the second relation.
    walks = {
        (term, relation, target, *onward[:1])
        for term in labels
        for relation, target in steps[term]
        for onward in steps.get(target) or [()]
    }

    def spelled(sentence, but=None):
        parts = ([str(t)] if i == but else labels.get(t, [str(t)]) for i, t in enumerate(sentence))
        return [word for part in parts for word in part]

    structure = [*walks, *axioms]
    return [
        *([str(token) for token in sentence] for sentence in structure),
        *annotations,
        *map(spelled, structure),
        *(spelled(sentence, random.randrange(len(sentence))) for sentence in structure),
    ]


def embedding(folder):
    stored = Topics.load(corpus(), "doid", folder).stored
    start = process_time()
    embed(stored, Recipe()).save(folder)
    ours = process_time() - start

    start = process_time()
    sentences = reference_sentences(stored)
    random.shuffle(sentences)
    model = Word2Vec(vector_size=100, window=5, negative=25, sg=1, min_count=1, workers=2)
    model.build_vocab(sentences)
    prepared = process_time()
    model.train(sentences, total_examples=len(sentences), epochs=1)
    theirs = prepared - start + REFERENCE_EPOCHS * (process_time() - prepared)
    measure = "CPU time to embed doid-2024; the authors' recipe"
    return measure, f"{ours:.1f} s", f"{theirs:.0f} s", f"1/{theirs / ours:.0f}"


def upload(folder):
    file = corpus() / "large/go-2019.obo.gz"
    with Service(folder) as service:
        start = perf_counter()
        uploaded = service.upload(file, embed="spectral")
        service.ask(f"/v1/ontologies/{uploaded['id']}/rank", seeds=["synapse"])
        ours = perf_counter() - start
    with OwlApi() as peer, peer.load(file):
        theirs = peer.seconds
    measure = "go-2019, upload to first ranking; OWL API's load"
    return measure, f"{ours:.1f} s", f"{theirs:.1f} s", f"{ours / theirs:.2f}"


def main():
    parts = {part.__name__: part for part in (embedding, upload)}

    def rows():
        for name in sys.argv[1:] or parts:
            with TemporaryDirectory() as folder:
                yield parts[name](Path(folder))

    print_table(("measure; peer", "ours", "peer", "ratio"), rows())


if __name__ == "__main__":
    main()
