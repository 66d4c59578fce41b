"""The reports of verifications and logical differences, which are too long for the catalogue."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from ontocarve.formats import functional
from ontocarve.owl.axioms import LogicalAxiom
from ontocarve.store.resources import Json, Resource
from ontocarve.store.store import Store

if TYPE_CHECKING:
    from ontocarve.verification.checks import Check

REPORT_FILE = "report.json"
Show = Callable[[LogicalAxiom], str]


def save_report(folder: Path, report: Json) -> None:
    (folder / REPORT_FILE).write_bytes(msgspec.json.encode(report))


def read_report(store: Store, resource: Resource) -> Json:
    """Empty until the resource is ready."""
    if resource.status != "ready":
        return {}
    return msgspec.json.decode(store.read(resource, lambda folder: (folder / REPORT_FILE).read_bytes()))


def listed(axioms: Sequence[LogicalAxiom], show: Show, limit: int) -> list[Json]:
    return [{"manchester": show(axiom), "functional": functional.render(axiom)} for axiom in axioms[:limit]]


def tally(name: str, check: "Check") -> Json:
    return {
        "name": name,
        "verdict": check.verdict.value,
        "proved": check.proved,
        "refuted": len(check.refuted),
        "undetermined": len(check.undetermined),
        "unfinished": check.unfinished,
        "sampled": check.sampled,
    }
