"""What every reader is given besides its bytes.

A reader is `read(stream: BinaryIO, context: Context) -> Ontology`, over a seekable stream of unpacked
bytes. It raises `InputError` for a broken file, with `line` among its fields where the syntax has lines.

A writer is `write(ontology: Ontology, out: BinaryIO) -> list[Axiom]`. The same ontology gives the same
bytes, and it returns the axioms that its syntax could not hold.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from ontocarve.owl.expressions import Entity
from ontocarve.owl.progress import Progress, unreported

SAMPLES_PER_WARNING = 10


@dataclass
class ReadWarning:
    """One kind of problem that a reader repaired or skipped, with a count and samples."""

    code: str
    detail: str
    count: int = 0
    samples: list[str] = field(default_factory=list)


@dataclass
class Context:
    progress: Progress = unreported
    imported_entities: Callable[[Sequence[str]], Iterable[Entity]] = lambda imports: ()
    """The entities of the closure of the given imports, for syntaxes in which they decide a name's kind."""
    warnings: dict[str, ReadWarning] = field(default_factory=dict)
    term_sets: dict[str, list[str]] = field(default_factory=dict)
    """Named sets of IRIs that the file carries outside its axioms, such as SNOMED CT's simple refsets."""

    def warn(self, code: str, detail: str, sample: str | None = None) -> None:
        warning = self.warnings.setdefault(code, ReadWarning(code, detail))
        warning.count += 1
        if sample is not None and len(warning.samples) < SAMPLES_PER_WARNING:
            warning.samples.append(sample[:300])
