"""What a job's process tells its worker, as JSON lines: progress, and then how it ended."""

from msgspec import Struct

from ontocarve.operations.ontology import Json


class Progressed(Struct, frozen=True, tag=True):
    done: float
    stage: str


class Finished(Struct, frozen=True, tag=True):
    result: dict[str, object]
    hashes: dict[str, str]


class Failed(Struct, frozen=True, tag=True):
    error: Json


Message = Progressed | Finished | Failed
