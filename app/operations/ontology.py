"""The opened ontology that operations work on. The service's store and the library's cache each give one."""

import math
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Protocol, Self, TypeVar

from msgspec.structs import replace

from ontocarve.extraction.index import LocalityIndex
from ontocarve.operations.parsed import locality_index, open_terms
from ontocarve.operations.results import OntologyRef, Term
from ontocarve.operations.set_storage import SetStore
from ontocarve.owl.coded import coded_document
from ontocarve.owl.expressions import Entity
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.terms import Terms

T = TypeVar("T")

Json = dict[str, Any]
Status = Literal["queued", "running", "ready", "failed", "cancelled"]


@dataclass(frozen=True)
class Product:
    """Something that is built once into a folder: an embedding, a committee, a fragment, a report."""

    id: str
    kind: str
    job: str
    """The name of the module in `builds` that makes it."""
    ontology_id: str | None
    parent_id: str | None
    """Another product that it is about, and is deleted with."""
    parameters: Json
    status: Status
    result: Json
    """What its build returned. Empty until it is ready."""

    def require_ready(self) -> Self:
        return self


@dataclass(frozen=True)
class Plan:
    """How to make a product."""

    ontology: "OpenOntology"
    kind: str
    job: str
    parameters: Mapping[str, object]
    parent: Product | None = None
    users_data: bool = False
    """It is the user's own data, and cannot be rebuilt from the ontology alone."""
    shared: bool = False
    """It is derived data: an equal plan gets the same product."""
    cached: bool = False
    """It is slow to build and depends only on its parameters, so the library caches it."""
    quick: bool = False
    """A service first tries to build it within the request, and queues a job if that raises `OverBudget`."""


class _Slot:
    def __init__(self) -> None:
        self.lock, self.version = threading.Lock(), object()
        self.value: Any = None


def _slots(folder: Path) -> dict[object, _Slot]:
    return {}


class Settings(Protocol):
    @property
    def job_memory_mb(self) -> int: ...

    @property
    def encoder(self) -> str | None: ...


class OpenOntology(ABC):
    ref: OntologyRef
    sets: SetStore
    budget: float = math.inf
    """The most work that an operation may do within a request, in decoded axioms."""

    @property
    @abstractmethod
    def settings(self) -> Settings: ...

    @abstractmethod
    def read(self, read_folder: Callable[[Path], T], product: Product | None = None) -> T:
        """Calls `read_folder` on the ontology's folder or a product's. The folder may be deleted later."""

    @abstractmethod
    def opened(self, open_folder: Callable[[Path], T], product: Product | None = None) -> T:
        """`read`, cached. The function is the key, so pass a class or a module's function, not a lambda."""

    @abstractmethod
    def other(self, reference: str) -> "OpenOntology":
        """Another ontology, by its id or name."""

    @abstractmethod
    def product(self, kind: str, id: str) -> Product:
        """The product with this id, whatever its ontology and its status."""

    @abstractmethod
    def products(self, kind: str) -> list[Product]:
        """This ontology's products of that kind that are ready, oldest first."""

    @abstractmethod
    def obtain(self, wanted: Plan | Product) -> Product:
        """The finished product. The library builds it now; a service runs a job and then tries again."""

    @abstractmethod
    def default_embedding(self, required: bool) -> Product | None:
        """The ontology's default embedding. Unless it is `required`, None if it is not ready."""

    @property
    def id(self) -> str:
        return self.ref.id

    @property
    def sha256(self) -> str:
        return self.ref.sha256

    @cached_property
    def terms(self) -> Terms:
        return self.opened(open_terms)

    @property
    def stored(self) -> StoredOntology:
        return self.terms.ontology

    @property
    def index(self) -> LocalityIndex:
        return self.opened(locality_index)

    def remembered(
        self, name: object, version: object, make: Callable[[], T], on: Product | None = None
    ) -> T:
        """`make()`, kept with the opened ontology or product until it is asked for with another version."""
        slot = self.opened(_slots, on).setdefault(name, _Slot())
        with slot.lock:
            if slot.version != version:
                slot.value, slot.version = make(), version
            return slot.value

    def term(self, term: int | Entity) -> Term:
        return Term(**self.terms.describe(term))

    def whole(self, missing_imports: list[str]) -> Ontology:
        """One document that holds its imports' axioms too."""
        return replace(coded_document(self.stored), imports=tuple(missing_imports))


@dataclass(frozen=True)
class Subresource:
    """A fragment, a term set or the like, with the ontology that it belongs to."""

    ontology: OpenOntology
    kind: str
    id: str

    @cached_property
    def product(self) -> Product:
        return self.ontology.product(self.kind, self.id)
