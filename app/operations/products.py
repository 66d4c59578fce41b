"""Building a product, and the result that shows it."""

import gc
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import msgspec
from pydantic_core import to_jsonable_python

from ontocarve.operations.ontology import OpenOntology, Product, Subresource
from ontocarve.operations.results import OntologyRef, Result, WithWarnings
from ontocarve.owl.progress import Progress

if TYPE_CHECKING:
    from ontocarve.reasoning.hermit import Reasoner

REPORT_FILE = "report.json"
_SHOWN_PARAMETERS = {"model", "other", "unresolved"}
NOTES = "notes"
"""The parameter that stores the request's warnings and skipped lines."""


class WithParameters(WithWarnings):
    """A result that names the ontology and the parameters that it came from."""

    ontology: OntologyRef
    parameters: dict[str, object]


class ProductResult(WithParameters):
    """A product as a result. Each kind of product subclasses both this and its own `Findings`."""

    kind: ClassVar[str]
    summary: ClassVar[type["ProductResult"] | None] = None
    """A lighter model, for lists."""
    has_report: ClassVar[bool] = False
    """Its build calls `Build.report`."""

    id: str

    @classmethod
    def of(cls, ontology: OpenOntology, product: Product, **fields: Any) -> Self:
        """The result for a product in any status. Its findings are empty until it is ready."""
        report = read_report(ontology, product) if cls.has_report and product.status == "ready" else {}
        own = {"id": product.id, "ontology": ontology.ref, "parameters": product.parameters}
        # Each result model picks from these the fields that it declares.
        own |= {"method": product.job, "fragment": product.parent_id}
        own |= {name: product.parameters[name] for name in _SHOWN_PARAMETERS & product.parameters.keys()}
        found: Any = product.result | report | own | fields
        found["parameters"] = {name: value for name, value in found["parameters"].items() if name != NOTES}
        notes = {
            name: [*more, *found.get(name, ())] for name, more in product.parameters.get(NOTES, {}).items()
        }
        return cls.model_validate(found | notes)


@dataclass(frozen=True)
class Build:
    """A build may be killed at any point and run again, so it changes nothing but its folder."""

    ontology: OpenOntology
    product: Product
    folder: Path
    """Empty at the start. The files left in it, with no subfolders, become the product's."""
    progress: Progress
    budget: float = math.inf
    """The most work that it may do, in decoded axioms. Past that, it raises `OverBudget`."""

    @property
    def parameters(self) -> Any:
        return self.product.parameters

    @property
    def parent(self) -> Subresource:
        """The fragment that a verification or a quiz is about."""
        return Subresource(self.ontology, "fragment", self.product.parent_id or "")

    def reasoner(self) -> "Reasoner":
        from ontocarve.reasoning.hermit import Reasoner

        return Reasoner.within(self.parameters["time_limit"], self.ontology.settings.job_memory_mb)

    @staticmethod
    def module_of(job: str) -> str:
        return f"ontocarve.operations.builds.{job}"

    def run(self) -> Any:
        """The findings, as JSON values."""
        return to_jsonable_python(import_module(self.module_of(self.product.job)).build(self))

    def report(self, report: Result) -> None:
        """Stores the part of a result that is too long to keep in the catalogue."""
        (self.folder / REPORT_FILE).write_text(report.model_dump_json(), "utf-8")


def read_report(ontology: OpenOntology, product: Product) -> Any:
    return msgspec.json.decode(ontology.read(lambda folder: (folder / REPORT_FILE).read_bytes(), product))


@contextmanager
def without_gc() -> Iterator[None]:
    """Pauses garbage collection. Axioms hold no cycles, and scanning millions takes a third of a job."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
