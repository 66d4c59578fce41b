"""Times modules of the Gene Ontology against OWL API, and against an ontology ten times its size.

python -m benchmarks.modules [ANOTHER_ONTOLOGY]
"""

import gc
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from typing import Any, TypeVar

from benchmarks.reporting import corpus, print_table
from ontocarve.extraction.fragment import store_fragment
from ontocarve.extraction.index import LocalityIndex
from ontocarve.extraction.modules import extract
from ontocarve.extraction.options import ModuleOptions
from ontocarve.operations.parsed import AXIOMS_FILE
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.expressions import Entity
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.signature import rewritten
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.storing import store_ontology
from ontocarve.owl.vocabulary import LABEL
from tests.oracles.owlapi import OwlApi
from tests.running import Service

DRAWS = {1: 9, 5: 7, 50: 5, 500: 3}
"""Signature sizes, with fewer draws where OWL API takes seconds."""
TYPES = ("bot", "star")
SCALING_DRAWS = 21
WARM_UPS = 3
GROWTH = 10

T = TypeVar("T")
Rows = Iterator[Sequence[object]]


def main() -> None:
    source = Path(sys.argv[1]) if sys.argv[1:] else corpus() / "large/go-2019.obo.gz"
    with tempfile.TemporaryDirectory() as scratch:
        with Service(scratch) as service:
            modules = f"/v1/ontologies/{service.upload(source)['id']}/modules"
            stored = StoredOntology(next(service.data_dir.glob(f"files/*/{AXIOMS_FILE}")))
            header: Sequence[str] = ("type", "terms", "axioms", "OWL API ms", "ours ms", "times faster")
            print_table(header, against_owl_api(service, modules, source, stored))
        header = ("type", "terms", "ms", f"ms at {GROWTH} times the size", "ratio")
        print_table(header, against_a_larger_ontology(stored, Path(scratch)))


def against_owl_api(service: Service, modules: str, source: Path, stored: StoredOntology) -> Rows:
    with OwlApi() as peer:
        loaded = peer.load(source)
        loaded.prepare_extractor()

        def trial(terms: list[str], type: str) -> tuple[float, ...]:
            axioms = loaded.module_size(terms, type)
            ours, fragment = timed(partial(service.create, modules, terms=terms, type=type))
            assert fragment["counts"]["logical_axioms"] == axioms
            return axioms, 1000 * peer.seconds, ours

        for terms in signatures(stored, 5, WARM_UPS, "warm-up"):
            trial(terms, "star")
        for type in TYPES:
            for size, draws in DRAWS.items():
                trials = [trial(terms, type) for terms in signatures(stored, size, draws, type)]
                axioms, theirs, ours = map(median, zip(*trials, strict=True))
                yield type, size, *map(round, (axioms, theirs, ours, theirs / ours))


def against_a_larger_ontology(stored: StoredOntology, scratch: Path) -> Rows:
    gc.disable()
    whole = stored.load()
    store_ontology(scratch / "large", [Ontology(axioms=[*whole.axioms, *copies(stored)])])
    del whole
    indexes = [LocalityIndex.build(each) for each in (stored, StoredOntology(scratch / "large"))]

    def module(index: LocalityIndex, terms: list[str], options: ModuleOptions) -> int:
        content = extract(index, index.stored.with_iris(terms), options)
        store_fragment(scratch / "fragment", index.stored, content, options)
        return len(content.axiom_ids)

    for options in (ModuleOptions.model_validate({"type": type}) for type in TYPES):
        for size in DRAWS:
            draws = signatures(stored, size, SCALING_DRAWS, options.type)
            trials = [[timed(partial(module, index, terms, options)) for index in indexes] for terms in draws]
            assert all(first[1] == second[1] for first, second in trials)
            before, after = (median(ms for ms, _ in column) for column in zip(*trials, strict=True))
            yield options.type, size, f"{before:.1f}", f"{after:.1f}", f"{after / before:.2f}"


def copies(stored: StoredOntology) -> Iterator[ax.Axiom]:
    """Labelled look-alikes of each class. They share its parents and fillers, whose mentions grow tenfold."""
    logic, label = stored.axioms(), ex.AnnotationProperty(LABEL)
    for number in range(1, GROWTH):

        def copy(entity: ex.Entity, number: int = number) -> Any:
            return ex.Class(f"{entity.iri}-{number}") if isinstance(entity, ex.Class) else entity

        for entity in map(copy, map(stored.entity, stored.ids_of(ex.Class).tolist())):
            yield ax.AnnotationAssertion(label, entity.iri, ex.Literal(entity.iri))
        for axiom in logic:
            match axiom:
                case ax.SubClassOf(ex.Class() as sub, sup):
                    yield ax.SubClassOf(copy(sub), sup)
                # One that kept the original classes would belong in their modules.
                case ax.EquivalentClasses():
                    yield rewritten(
                        axiom, lambda part, copy=copy: copy(part) if isinstance(part, Entity) else None
                    )


def signatures(stored: StoredOntology, size: int, count: int, seed: str) -> list[list[str]]:
    classes = stored.ids_of(ex.Class)
    live: Sequence[int] = classes[~stored.deprecated[classes]].tolist()
    random = Random(f"{seed} {size}")
    return [[stored.iris[entity_id] for entity_id in random.sample(live, size)] for _ in range(count)]


def timed(call: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    value = call()
    return 1000 * (time.perf_counter() - start), value


if __name__ == "__main__":
    main()
