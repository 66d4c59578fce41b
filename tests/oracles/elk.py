"""ELK, from the jar of ROBOT that ONTOCARVE_ROBOT_JAR names, as an oracle and a peer.

It is given only axioms that we wrote, so it has no import to follow.
"""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from ontocarve.formats import functional
from ontocarve.owl.closure import reachable
from ontocarve.owl.expressions import NOTHING
from ontocarve.owl.ontology import Ontology

SOURCE = Path(__file__).with_name("ElkOracle.java")


class Taxonomy(NamedTuple):
    seconds: list
    """Of each classification, without parsing."""
    above: dict
    """By IRI, those of its equivalents and parents."""

    def superclasses(self, iri):
        """With itself. Those of an unsatisfiable class include owl:Nothing."""
        return {iri, *reachable(iri, self.above)}

    def is_empty(self, iri):
        return NOTHING.iri in self.above.get(iri, ())


def robot_jar():
    jar = os.environ.get("ONTOCARVE_ROBOT_JAR")
    if not jar:
        import pytest

        pytest.skip("ONTOCARVE_ROBOT_JAR is not set")
    return jar


def classify_with_elk(*axiom_lists, rounds=1):
    """A taxonomy for each list of axioms, from one JVM."""
    command = ["java", "-XX:MaxRAMPercentage=50", "-cp", robot_jar(), SOURCE, str(rounds)]
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.ofn") for number in range(len(axiom_lists))]
        for path, axioms in zip(paths, axiom_lists, strict=True):
            with path.open("wb") as file:
                functional.write(Ontology(axioms=list(axioms)), file)
        done = subprocess.run([*command, *paths], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-2000:]
        return [_read(path.with_suffix(".ofn.elk")) for path in paths]


def _read(path):
    seconds, *lines = path.read_text("utf-8").splitlines()
    rows = (line.split() for line in lines)
    return Taxonomy([float(each) for each in seconds.split()], {iri: above for iri, *above in rows})
