"""OWL API, from Debian's libowlapi-java, as an oracle for tests and a peer for benchmarks.

Tests share one JVM through `owlapi()`. A benchmark starts its own with `with OwlApi() as peer:` and
reads `peer.seconds` after each call. Imports are never followed, and nothing is fetched.
"""

import atexit
import gzip
import hashlib
import json
import os
import shutil
import subprocess
import tempfile
import time
from functools import cache
from pathlib import Path

import psutil

JARS = Path("/usr/share/java")
SOURCE = Path(__file__).with_name("OwlApiOracle.java")
LIBRARIES = """
    owlapi-api owlapi-apibinding owlapi-impl owlapi-oboformat owlapi-parsers owlapi-rio owlapi-tools
    atinject-jsr330-api caffeine commons-codec commons-io commons-lang3 commons-logging commons-rdf-api
    commons-text guava hppcrt httpclient httpclient-cache httpcore jackson-annotations jackson-core
    jackson-databind jaxb-api jsonld-java jsr305 slf4j-api slf4j-nop xz
    rdf4j-model rdf4j-model-api rdf4j-model-vocabulary rdf4j-util rdf4j-rio-api rdf4j-rio-binary
    rdf4j-rio-datatypes rdf4j-rio-hdt rdf4j-rio-jsonld rdf4j-rio-languages rdf4j-rio-n3 rdf4j-rio-nquads
    rdf4j-rio-ntriples rdf4j-rio-rdfjson rdf4j-rio-rdfxml rdf4j-rio-trig rdf4j-rio-trix rdf4j-rio-turtle
"""
CLASS_PATH = [JARS / f"{name}.jar" for name in LIBRARIES.split()]
# Tests are short, so the optimising compiler would cost more than it saves.
LIGHT_JVM = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")


class OwlApiError(Exception):
    """OWL API refused a request."""


def is_available():
    return bool(shutil.which("javac") and shutil.which("java")) and CLASS_PATH[0].exists()


@cache
def owlapi():
    """The JVM that tests share. Skips the calling test where OWL API is not installed."""
    if not is_available():
        import pytest

        pytest.skip("OWL API (libowlapi-java) or a JDK is not installed")
    oracle = OwlApi(*LIGHT_JVM)
    atexit.register(oracle.close)
    return oracle


class OwlApi:
    """One JVM. `seconds` is the time that the last operation took inside it.

    A `syntax` is functional, rdfxml, turtle, ntriples, jsonld, owlxml, manchester or obo.
    """

    def __init__(self, *jvm_options):
        self._folder = tempfile.TemporaryDirectory(prefix="owlapi-")
        self._process = subprocess.Popen(
            ["java", "-Xss64m", *jvm_options, "-cp", _joined([_compiled(), *CLASS_PATH]), SOURCE.stem],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        self.seconds = 0.0
        self.ask("start")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()

    def close(self):
        self._process.kill()
        self._process.communicate()
        self._folder.cleanup()

    @property
    def process(self):
        """The JVM, for its memory and CPU time."""
        return psutil.Process(self._process.pid)

    def load(self, source, syntax=None):
        """Loads a path, plain or .gz, or bytes. Without a syntax OWL API tries each of its parsers."""
        if isinstance(source, bytes):
            path = Path(self._folder.name, "document")
            path.write_bytes(source)
        elif Path(source).suffix == ".gz":
            path = Path(self._folder.name, Path(source).stem)
            path.write_bytes(gzip.decompress(Path(source).read_bytes()))
        else:
            path = source
        return Loaded(self, self.ask("load", path=str(path), syntax=syntax))

    def ask(self, operation, **arguments):
        print(json.dumps({"operation": operation, **arguments}), file=self._process.stdin, flush=True)
        line = self._process.stdout.readline()
        if not line:
            raise RuntimeError(f"The JVM ended during {operation}")
        reply = json.loads(line)
        self.seconds = reply["seconds"]
        if "error" in reply:
            raise OwlApiError(reply["error"])
        return reply["value"]


class Loaded:
    """An ontology in the JVM. `release`, or the end of a `with` block, frees it."""

    def __init__(self, oracle, number):
        self._oracle = oracle
        self._number = number

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.release()

    def release(self):
        self._ask("release")

    def syntax(self):
        """OWL API's name for the syntax that it read."""
        return self._ask("syntax")

    def counts(self):
        """As `ontocarve.owl.signature.counts`."""
        return self._ask("counts")

    def axioms(self, logical=False):
        """Each axiom in functional syntax; or only the distinct logical ones, without annotations."""
        return self._ask("axioms", logical=logical)

    def functional(self, logical=False):
        """The axioms as one functional-syntax document."""
        return "\n".join(["Ontology(", *self.axioms(logical), ")"])

    def violations(self):
        """Why the ontology is not in OWL 2 DL, each starting with the name of the violation's class."""
        return self._ask("violations")

    def prepare_extractor(self):
        """Builds the extractor, so that the time of the next module is that of a warm one."""
        self._ask("prepare")

    def module(self, terms, method="star"):
        """The bot, top or star module for the IRIs, with the annotations that OWL API adds."""
        return Loaded(self._oracle, self._ask("module", terms=list(terms), method=method))

    def module_size(self, terms, method="star"):
        """The module's number of logical axioms. No ontology is built, so this times extraction alone."""
        return self._ask("module_size", terms=list(terms), method=method)

    def save(self, path, syntax="functional"):
        self._ask("save", path=str(path), syntax=syntax)

    def _ask(self, operation, **arguments):
        return self._oracle.ask(operation, ontology=self._number, **arguments)


def extract_in_new_process(source, terms, target, method="star", syntax="rdfxml"):
    """The seconds that a command such as `robot extract` needs: start a JVM, load, extract and save."""
    _compiled()
    start = time.perf_counter()
    with OwlApi() as peer:
        peer.load(source).module(terms, method).save(target, syntax)
        return time.perf_counter() - start


def _joined(paths):
    return os.pathsep.join(map(str, paths))


def _compiled():
    digest = hashlib.sha256(SOURCE.read_bytes()).hexdigest()[:16]
    folder = Path(tempfile.gettempdir(), f"ontocarve-owlapi-{os.getuid()}-{digest}")
    if not folder.exists():
        draft = tempfile.mkdtemp(prefix="ontocarve-owlapi-")
        subprocess.run(["javac", "-nowarn", "-cp", _joined(CLASS_PATH), "-d", draft, SOURCE], check=True)
        try:
            os.rename(draft, folder)
        except OSError:  # Another process compiled it meanwhile.
            shutil.rmtree(draft)
    return folder
