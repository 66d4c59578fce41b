"""The term-selection paper's case study: star modules beside interpolants, for Σ′ and for the bare seeds.

python -m benchmarks.case_study [--only helis doid] [--work FOLDER]
"""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path
from random import Random
from types import SimpleNamespace

import numpy as np

from benchmarks.interpolants import parsed, remembered
from benchmarks.reporting import print_table
from ontocarve.embedding.models import Recipe
from ontocarve.embedding.training import embed
from ontocarve.extraction.folder import OpenFragment, save_module
from ontocarve.extraction.index import LocalityIndex
from ontocarve.forgetting.folder import save_interpolant
from ontocarve.formats import manchester
from ontocarve.owl.expressions import Class
from ontocarve.owl.names import local_name
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.terms import Terms
from ontocarve.selection.ranker import Query, Ranker

FILES = {"helis": "large/helis_v1.00.owl.gz", "doid": "large/doid-2024.obo.gz"}
DRAWS = 10
THRESHOLDS = (None, 0.9, 0.7, 0.5, 0.3)
"""None stands for the bare seeds."""
METRICS = {"size": ",.0f", "inherent_richness": ".2f", "intra_distance": ".2g", "cohesion": ".3f"}
BREAD_TERMS = 10


class Study:
    def __init__(self, name, work):
        path = parsed(FILES[name], work)
        self.name, self._work, self.stored = name, work, StoredOntology(path)
        self.source = SimpleNamespace(terms=Terms(path.with_suffix(".names"), self.stored), sha256="")
        self._index = LocalityIndex.build(self.stored)
        self._ranker = Ranker(self.stored, embed(self.stored, Recipe()))

    def ranking(self, seeds):
        return self._ranker.rank(Query(np.array(sorted(seeds)), "nn-rank"))

    def fragment(self, method, ids):
        """An interpolant with helpers is no uniform interpolant, so they are forbidden."""
        parameters = {
            "terms": [self.stored.iris[entity_id] for entity_id in ids],
            "properties": "connecting",
            "annotation_properties": [],
        }
        folder = Path(tempfile.mkdtemp(dir=self._work))
        if method == "module":
            result = save_module(folder, self.source, self._index, parameters)
        else:
            parameters |= {"forget": None, "helpers": "forbid", "time_limit": 300}
            result = save_interpolant(folder, self.source, self._index, parameters)
        fragment = OpenFragment(folder)
        shutil.rmtree(folder)
        return fragment, result

    def rows(self):
        for size in (1, 5):
            for threshold in THRESHOLDS:
                for method in ("module", "interpolant"):
                    path = self._work / f"study-{self.name}-{size}-{threshold}-{method}.json"
                    draws = remembered(path, self._measured, size, threshold, method)
                    exact = sum(draw["guarantee"] != "approximate" for draw in draws)
                    spreads = (
                        _spread([draw[name] for draw in draws], form) for name, form in METRICS.items()
                    )
                    yield self.name, size, threshold or "seeds", method, *spreads, f"{exact} of {DRAWS}"

    def _measured(self, size, threshold, method):
        classes = self.stored.ids_of(Class)
        live, draws = classes[~self.stored.deprecated[classes]].tolist(), []
        for draw in range(DRAWS):
            ids = Random(f"{self.name} {size} {draw}").sample(live, size)
            if threshold:
                ranking = self.ranking(ids)
                ids = ranking.signature(ranking.size_at(threshold)).tolist()
            fragment, result = self.fragment(method, ids)
            draws.append(result["metrics"] | fragment.paths._asdict() | {"guarantee": result["guarantee"]})
        return draws


def _spread(values, form):
    return f"{statistics.mean(values):{form}} ± {statistics.stdev(values):{form}}"


def special_bread(study):
    """What Σ′ adds, as in the paper's Table 4."""
    terms = study.source.terms
    seeds = terms.resolve(["SpecialBread"], [Class]).ids
    ranking = study.ranking(seeds)

    def name(entity):
        return terms.describe(entity)["label"] or local_name(entity.iri)

    for title, ids in (("seed", seeds), (f"Σ′@{BREAD_TERMS}", ranking.top(BREAD_TERMS).tolist())):
        yield title, "terms", ", ".join(name(study.stored.entity(entity_id)) for entity_id in ids)
        for method in ("module", "interpolant"):
            axioms = study.fragment(method, ids)[0].stored.axioms()
            yield title, method, "; ".join(manchester.render(axiom, name) for axiom in axioms) or "no axiom"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=FILES, default=list(FILES))
    parser.add_argument("--work", type=Path, help="keeps finished rows, so that a second run goes on")
    options = parser.parse_args()
    header = "ontology|K|threshold|fragment|size|inherent richness|intra-distance|cohesion|exact"
    with tempfile.TemporaryDirectory() as temporary:
        work = options.work or Path(temporary)
        work.mkdir(exist_ok=True)
        for name in options.only:
            study = Study(name, work)
            if name == "helis":
                print_table(["signature", "", "content"], special_bread(study))
            print_table(header.split("|"), study.rows())


if __name__ == "__main__":
    main()
