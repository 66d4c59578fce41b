"""The grid: interpolants that keep a random 10, 50 and 90% of the classes, checked by a complete reasoner.

    python -m benchmarks.interpolants [--only pizza wine] [--shares 50] [--helpers allow] [--work FOLDER]

With --work, finished cells are kept there and a second run goes on from them.
"""

import argparse
import gc
import json
import resource
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import cached_property
from multiprocessing import get_context
from pathlib import Path
from random import Random
from types import SimpleNamespace

from benchmarks.classification import by_hermit, by_konclude, nominal
from benchmarks.reporting import corpus, print_table
from ontocarve.extraction.folder import OpenFragment
from ontocarve.extraction.index import LocalityIndex
from ontocarve.forgetting.folder import save_interpolant
from ontocarve.formats.reading import read_upload
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.name_index import store_name_index
from ontocarve.owl.signature import parts
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.storing import store_ontology
from ontocarve.owl.terms import Terms
from ontocarve.reasoning.hermit import Reasoner, Verdict
from ontocarve.reasoning.hermit.child import Undetermined

FILES = (
    *(f"classic/{name}.owl.gz" for name in ("pizza", "wine", "sio", "galen")),
    *(f"bioportal/{name}.owl.gz" for name in ("acgt-mo", "bp", "cdao", "esso", "hupson", "mfoem")),
    *(f"bioportal/{name}.owl.gz" for name in ("ntdo", "omrse", "opl", "pco", "sdo")),
    *(f"large/{name}.gz" for name in ("doid-2024.obo", "helis_v1.00.owl", "envo-2025.obo", "go-2019.obo")),
)
SHARES = (10, 50, 90)
MODES = ("allow", "forbid")
PROBES = 60
"""For each cell, this many ∃r.B and this many pairs of classes."""
HERMIT_AXIOMS = 800
"""Larger files go straight to Konclude."""
MAX_ARBITRATED, ARBITRATED_AXIOMS = 10, 15_000
HERMIT_SECONDS, KONCLUDE_SECONDS = 40, 400


def parsed(file, work):
    path = work / f"{Path(file).name}.bin"
    if not path.exists():
        store_ontology(path, read_upload(corpus() / file, ignore_missing_imports=True).documents)
    if not path.with_suffix(".names").exists():
        store_name_index(path.with_suffix(".names"), StoredOntology(path))
    return path


def compute(path, folder, terms, mode, time_limit, properties="all"):
    """What the job does, in a process of its own so that its peak memory can be read."""
    gc.disable()
    stored = StoredOntology(path)
    source = SimpleNamespace(terms=Terms(path.with_suffix(".names"), stored), sha256="")
    index = LocalityIndex.build(stored)
    parameters = {"terms": terms, "forget": None, "properties": properties}
    folder.mkdir(exist_ok=True)
    wall, cpu = time.monotonic(), time.process_time()
    result = save_interpolant(folder, source, index, parameters | {"helpers": mode, "time_limit": time_limit})
    own, hermit = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return result | {
        "wall": time.monotonic() - wall,
        "cpu": time.process_time() - cpu + hermit.ru_utime + hermit.ru_stime,
        "mb": (own.ru_maxrss + hermit.ru_maxrss) // 1024,
        "helpers": len(OpenFragment(folder).record["helpers"]),
    }


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(function, *arguments).result()


def remembered(path, make, *arguments):
    if not path.exists():
        path.write_text(json.dumps(make(*arguments), default=sorted))
    return json.loads(path.read_text())


class Row:
    """One ontology of the grid."""

    def __init__(self, file, work, reasoner):
        self.name = Path(file).name.partition(".")[0].removesuffix("_v1")
        self._work, self._reasoner = work, reasoner
        self._path = parsed(file, work)
        self._stored = StoredOntology(self._path)
        self.classes = [self._stored.entity(i) for i in self._stored.ids_of(ex.Class).tolist()]

    def kept(self, share):
        return Random(f"{self.name} {share}").sample(self.classes, round(len(self.classes) * share / 100))

    def cell(self, share, mode, time_limit, check):
        folder = self._work / f"{self.name}-{share}-{mode}"
        terms = [name.iri for name in self.kept(share)]
        arguments = (self._path, folder, terms, mode, time_limit)
        cell = remembered(folder / "cell.json", in_new_process, compute, *arguments)
        cell |= {"name": self.name, "share": share, "mode": mode, "forgotten": len(self.classes) - len(terms)}
        return cell | (remembered(folder / "check.json", self._check, folder, share) if check else {})

    def _probes(self, share):
        """∃r.B ⊑ Q shows every A ⊑ ∃r.B as A ⊑ Q, and P ⊑ A ⊓ B shows a disjointness as P ⊑ ⊥."""
        random, kept = Random(f"probes {self.name} {share}"), self.kept(share)
        among, existentials = set(kept), {}
        for role, filler in random.sample(self._links, min(len(self._links), 20 * PROBES)):
            if above := sorted(self._told_ancestors(filler) & among, key=repr):
                existentials[ex.ObjectSomeValuesFrom(role, random.choice(above))] = None
        names = [ex.Class(f"urn:probe:{share}:{number}") for number in range(2 * PROBES)]
        pairs = (ex.ObjectIntersectionOf(tuple(random.sample(kept, 2))) for _ in range(PROBES))
        return (
            {
                name: ax.SubClassOf(some, name)
                for name, some in zip(names[:PROBES], existentials, strict=False)
            },
            {name: ax.SubClassOf(name, pair) for name, pair in zip(names[PROBES:], pairs, strict=True)},
        )

    @cached_property
    def _axioms(self):
        return self._stored.axioms()

    @cached_property
    def _links(self):
        """The property and class of each restriction, domain and range."""
        found = set()
        for part in parts(*self._axioms):
            match part:
                case ex.ObjectSomeValuesFrom(role, filler) | ex.ObjectCardinality(_, role, filler):
                    found.update((role, name) for name in parts(filler) if isinstance(name, ex.Class))
                case ax.ObjectPropertyRange(role, ex.Class() as name):
                    found.add((role, name))
        return sorted(found, key=repr)

    @cached_property
    def _told_parents(self):
        parents = {}
        for axiom in self._axioms:
            if isinstance(axiom, ax.SubClassOf) and isinstance(axiom.sup, ex.Class):
                parents.setdefault(axiom.sub, []).append(axiom.sup)
        return parents

    def _told_ancestors(self, name):
        found = [name]
        for current in found:
            found += [parent for parent in self._told_parents.get(current, ()) if parent not in found]
        return set(found)

    def _classified(self, axioms, names, probes, try_hermit):
        axioms, names = [*axioms, *probes.values()], [*names, *probes]
        if try_hermit:
            with suppress(Undetermined), self._reasoner.patience(HERMIT_SECONDS):
                return {"oracle": "HermiT", "above": by_hermit(self._reasoner, axioms, names)}
        return {"oracle": "Konclude", "above": by_konclude(axioms, names, KONCLUDE_SECONDS)}

    @cached_property
    def _truth(self):
        def classify():
            probes = {n: p for share in SHARES for kind in self._probes(share) for n, p in kind.items()}
            return self._classified(self._axioms, self.classes, probes, len(self._axioms) <= HERMIT_AXIOMS)

        return remembered(self._work / f"{self.name}.json", classify)

    def _check(self, folder, share):
        kept, (existentials, pairs) = self.kept(share), self._probes(share)
        try:
            axioms, with_hermit = OpenFragment(folder).stored.axioms(), self._truth["oracle"] == "HermiT"
            found = self._classified(axioms, kept, existentials | pairs, with_hermit)
        except Undetermined:
            return {"oracle": "undetermined"}
        names, nothing = {name.iri for name in kept}, {ex.NOTHING.iri}
        individuals = self._stored.ids_of(ex.NamedIndividual).tolist()
        subjects = names | {nominal(self._stored.iris[entity_id]) for entity_id in individuals}
        questions = {
            "subsumptions": (subjects, names | nothing),
            "existentials": (names, {name.iri for name in existentials}),
            "disjointness": ({name.iri for name in pairs}, nothing),
        }
        check = {"oracle": found["oracle"], "invented": 0}
        for kind, (lower, upper) in questions.items():
            true, claimed = (_facts(side["above"], lower, upper) for side in (self._truth, found))
            if found["oracle"] == "Konclude":
                true, claimed = self._arbitrated(true, claimed, axioms, existentials | pairs)
            check[kind] = [len(true & claimed), len(true)]
            check["invented"] += len(claimed - true)
        return check

    def _arbitrated(self, true, claimed, axioms, probes):
        """Konclude errs now and then, so HermiT has the last word on a few differences, where it can."""
        if len(true ^ claimed) > MAX_ARBITRATED or len(self._axioms) > ARBITRATED_AXIOMS:
            return true, claimed
        sides = [self._reasoner.load([*each, *probes.values()]) for each in (self._axioms, axioms)]
        for lower, upper in sorted(true ^ claimed):
            iri = lower.strip("{}")
            subject = ex.Class(iri) if iri == lower else ex.ObjectOneOf((ex.NamedIndividual(iri),))
            question = ax.SubClassOf(subject, ex.Class(upper))
            for theory, facts in zip(sides, (true, claimed), strict=True):
                with self._reasoner.patience(HERMIT_SECONDS):
                    verdict = theory.entails(question)
                if verdict is not Verdict.UNDETERMINED:
                    (facts.add if verdict is Verdict.PROVED else facts.discard)((lower, upper))
        return true, claimed


def _facts(above, lower, upper):
    """An empty class is under every other, but counts once."""
    nothing = ex.NOTHING.iri
    rows = ((iri, [nothing] if nothing in above.get(iri, ()) else above.get(iri, ())) for iri in lower)
    return {(iri, other) for iri, others in rows for other in others if other in upper and other != iri}


def label(cell):
    notes = ", uncertified" * (not cell["hierarchy_certified"]) + ", timed out" * cell["timed_out"]
    return cell["guarantee"] + notes


def _line(cell):
    survivors = ("{:,} / {:,}".format(*cell[kind]) if kind in cell else "" for kind in _KINDS)
    return (
        *(cell["name"], f"{cell['share']}%", cell["mode"], f"{cell['wall']:.1f}", f"{cell['cpu']:.1f}"),
        *(cell["mb"], label(cell), cell["helpers"]),
        *(cell["counts"]["logical_axioms"], *survivors, cell.get("invented", ""), cell.get("oracle", "")),
    )


_KINDS = ("subsumptions", "existentials", "disjointness")


def _summary(cells):
    for mode in dict.fromkeys(cell["mode"] for cell in cells):
        own = [cell for cell in cells if cell["mode"] == mode]
        checked = [cell for cell in own if "invented" in cell]
        sampled = [[sum(pair) for pair in zip(*map(cell.get, _KINDS[1:]), strict=True)] for cell in checked]
        yield (
            *(mode, len(own), f"{max(cell['cpu'] for cell in own):.1f}", max(cell["mb"] for cell in own)),
            sum(cell["guarantee"] in ("model-exact", "consequence-exact") for cell in own),
            sum(not cell["helpers"] for cell in own),
            f"{statistics.median(cell['helpers'] / cell['forgotten'] for cell in own):.1%}",
            len(checked),
            sum(cell["subsumptions"][1] - cell["subsumptions"][0] for cell in checked),
            sum(cell["invented"] for cell in checked),
            "{:,} / {:,}".format(*(sum(pair[side] for pair in sampled) for side in (0, 1))),
            sum(survived < 0.95 * true for survived, true in sampled),
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", nargs="+", default=[""], help="the starts of file names")
    parser.add_argument("--shares", nargs="+", type=int, choices=SHARES, default=SHARES)
    parser.add_argument("--helpers", nargs="+", choices=MODES, default=["forbid"])
    parser.add_argument("--time-limit", type=float, default=60)
    parser.add_argument("--work", type=Path)
    parser.add_argument("--no-check", action="store_true")
    options, cells = parser.parse_args(), []

    def lines(work, reasoner):
        for file in (file for file in FILES if Path(file).name.startswith(tuple(options.only))):
            row = Row(file, work, reasoner)
            for share in options.shares:
                for mode in options.helpers:
                    cells.append(row.cell(share, mode, options.time_limit, not options.no_check))
                    yield _line(cells[-1])

    header = "ontology|kept|helpers|wall s|CPU s|MB|label|helper names|axioms|subsumptions and instances"
    with tempfile.TemporaryDirectory() as temporary, Reasoner(KONCLUDE_SECONDS) as reasoner:
        work = options.work or Path(temporary)
        work.mkdir(exist_ok=True)
        print_table(f"{header}|A ⊑ ∃r.B|disjoint pairs|invented|oracle".split("|"), lines(work, reasoner))
    header = "helpers|cells|most CPU s|most MB|exact|no helper|median helpers / forgotten|checked"
    print_table(f"{header}|lost|invented|sample kept|cells under 95%".split("|"), _summary(cells))


if __name__ == "__main__":
    main()
