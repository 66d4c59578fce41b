"""An ontology in this process. Derived data is cached; fragments and sets last only while it is open."""

import json
import os
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from io import BytesIO
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, BinaryIO, TypeVar
from weakref import WeakValueDictionary, finalize

from ontocarve.embedding.models import DEFAULT_MODEL
from ontocarve.formats import writing
from ontocarve.library import cache
from ontocarve.library.imports import local_settings
from ontocarve.library.methods import as_list
from ontocarve.library.ontology import Ontology
from ontocarve.library.sources import FINDINGS_FILE, Cached, combine, parse, parse_all
from ontocarve.operations.errors import NotFound
from ontocarve.operations.fragments import open_fragment
from ontocarve.operations.ontology import OpenOntology, Plan, Product, Settings, Subresource
from ontocarve.operations.operation import Operation
from ontocarve.operations.parsed import BaseIris
from ontocarve.operations.products import Build
from ontocarve.operations.requests import Fields
from ontocarve.operations.results import File, OntologyRef, encoded
from ontocarve.operations.set_storage import Draft, StoredSet, from_drafts
from ontocarve.owl.errors import InputError
from ontocarve.owl.progress import Watch, unwatched
from ontocarve.store.files import digest_of, new_id

T = TypeVar("T")

_LOADED: "WeakValueDictionary[str, LocalOntology]" = WeakValueDictionary()


def load(
    source: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | Any,
    *,
    catalog: str | os.PathLike[str] | None = None,
    ignore_missing_imports: bool = False,
    root: str | None = None,
    exclude: Sequence[str] = (),
    base_iris: BaseIris | None = None,
    progress: Watch = unwatched,
) -> Ontology:
    """Opens a file in any syntax, an owlready2 ontology, or a list of them as one. Each is parsed only once.

    Nothing is fetched: imports come from `catalog`, by default the catalog-v001.xml beside the file. `root`
    names the main file of a zip. `exclude` takes out terms and patterns such as `BFO:*`, and `base_iris`
    keeps only the axioms about IRIs that start so.

    >>> from ontocarve.example import EXAMPLE
    >>> load(EXAMPLE).iri
    'https://example.org/leisure'
    >>> load([EXAMPLE], exclude=["ball game"]).module(terms=["football"]).guarantee
    'approximate'
    """
    several = list(source) if isinstance(source, list | tuple) else [source]
    if not several or (root and len(several) > 1):
        raise InputError("usage", "Give at least one source, and with `root` only one.")
    parts = (
        parse_all(several, catalog, progress) if several[1:] else [parse(several[0], catalog, root, progress)]
    )
    cached = combine(parts, as_list(exclude), as_list(base_iris), progress)
    ontology = opened(cached, progress)
    if ontology.missing_imports and not ignore_missing_imports:
        from ontocarve.formats.imports import missing_import_error

        raise missing_import_error(ontology.missing_imports)
    # With missing imports, an earlier call may have parsed the file and failed before it could warn.
    ontology._warn_of_reading(cached.is_new or bool(ontology.missing_imports))
    return ontology


def opened(cached: Cached, progress: Watch) -> Ontology:
    backend = LocalOntology(
        cached.folder, OntologyRef(id=new_id(), name=cached.name, sha256=cached.sha256), progress
    )
    ontology = Ontology(**vars(backend.ref), **_findings(cached.folder))
    ontology._backend = backend
    return ontology


@dataclass(frozen=True)
class _Built(Product):
    folder: Path
    views: dict[object, Any] = field(default_factory=dict)


class LocalOntology(OpenOntology):
    def __init__(self, folder: Path, ref: OntologyRef, progress: Watch) -> None:
        self.ref, self.sets, self._progress = ref, _Sets(ref.id), progress
        self._parsed = _Built(ref.id, "ontology", "", None, None, {}, "ready", {}, folder)
        self._products: dict[str, _Built] = {}
        self._others: dict[str, LocalOntology] = {}
        _LOADED[ref.id] = self

    def call(self, operation: Operation[..., Any], id: str, request: Fields, result: Any) -> Any:
        answer = operation(self if operation.on == "ontology" else self._part(operation.on, id), request)
        if isinstance(answer, Plan):
            answer = operation.result.of(answer.ontology, answer.ontology.obtain(answer))
        if isinstance(answer, File):
            return answer.model_copy(update={"chunks": list(answer.chunks)})
        return None if answer is None else result.model_validate_json(b"".join(encoded(answer)))

    def write(self, fragment: str | None, format: str, out: BinaryIO, left_out: bool) -> int:
        if fragment is None:
            document = self.whole(_findings(self._parsed.folder)["missing_imports"])
        else:
            document = open_fragment(self._part("fragment", fragment)).document()
        lost = writing.write(document, format, BytesIO() if left_out else out)
        if left_out:
            out.write(writing.left_out_document(document, lost))
        return len(lost)

    def release(self, fragment: str) -> None:
        for owner in (self, *self._others.values()):
            if product := owner._products.pop(fragment, None):
                shutil.rmtree(product.folder, ignore_errors=True)

    @cached_property
    def settings(self) -> Settings:
        return local_settings()

    def read(self, read_folder: Callable[[Path], T], product: Any = None) -> T:
        return read_folder((product or self._parsed).folder)

    def opened(self, open_folder: Callable[[Path], T], product: Any = None) -> T:
        views = (product or self._parsed).views
        if open_folder not in views:
            views.setdefault(open_folder, self.read(open_folder, product))
        return views[open_folder]

    def other(self, reference: str) -> "LocalOntology":
        named = [each for each in _LOADED.values() if reference in (each.id, each.ref.name)]
        if not named:
            raise NotFound("loaded ontology", reference)
        return self if named[-1] is self else self._others.setdefault(named[-1].id, named[-1])

    def product(self, kind: str, id: str) -> Product:
        for owner in (self, *_LOADED.values()):
            if (product := owner._products.get(id)) and product.kind == kind:
                return product
        raise NotFound(kind, id)

    def products(self, kind: str) -> list[Product]:
        return [each for each in self._products.values() if each.kind == kind]

    def obtain(self, wanted: Plan | Product) -> Product:
        if isinstance(wanted, Product):
            return wanted
        is_kept = wanted.shared or wanted.cached
        id = self._key(wanted) if is_kept else new_id()
        if id not in self._products:
            folder = (self._parsed.folder.parent if is_kept else self._scratch) / id
            parent = wanted.parent.id if wanted.parent else None
            draft = _Built(
                id, wanted.kind, wanted.job, self.id, parent, dict(wanted.parameters), "ready", {}, folder
            )

            def build(folder: Path) -> None:
                with self._progress(f"Making the {wanted.kind}") as progress:
                    findings = Build(self, draft, folder, progress).run()
                    (folder / FINDINGS_FILE).write_text(json.dumps(findings))

            if is_kept:
                cache.kept(folder, build, self._progress)
            else:
                cache.fill(folder, build)
            self._products[id] = replace(draft, result=_findings(folder))
        return self._products[id]

    def default_embedding(self, required: bool) -> Product | None:
        plan = Plan(self, "embedding", "embedding", {"model": DEFAULT_MODEL}, shared=True)
        return (
            self.obtain(plan) if required or (self._parsed.folder.parent / self._key(plan)).exists() else None
        )

    def _key(self, plan: Plan) -> str:
        encoder = os.environ.get("ONTOCARVE_ENCODER") if plan.cached else None
        return digest_of([self.sha256, plan.kind, plan.parameters, encoder])[:20]

    def _part(self, kind: str, id: str) -> Subresource:
        return Subresource(
            self if kind == "term-set" else self.other(self.product(kind, id).ontology_id or ""), kind, id
        )

    @cached_property
    def _scratch(self) -> Path:
        folder = mkdtemp(prefix="ontocarve-")
        finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return Path(folder)


class _Sets:
    """Term sets in memory. In the shared cache, they would change other programs' rankings."""

    def __init__(self, ontology_id: str) -> None:
        self._ontology_id, self._sets = ontology_id, dict[str, StoredSet]()

    def add(self, drafts: Sequence[Draft]) -> list[StoredSet]:
        found = from_drafts(self._ontology_id, drafts, self._sets.values())
        self._sets.update((each.id, each) for each in found)
        return found

    def get(self, id: str) -> StoredSet:
        if id not in self._sets:
            raise NotFound("term set", id)
        return self._sets[id]

    def listed(self, limit: int | None = None, offset: int = 0) -> tuple[list[StoredSet], int]:
        ordered = sorted(self._sets.values(), key=lambda each: (each.name, each.id))
        return ordered[offset:][:limit], len(ordered)

    def edit(self, id: str, edit: Callable[[StoredSet], StoredSet]) -> StoredSet:
        self._sets[id] = edit(self.get(id))
        return self._sets[id]

    def delete(self, id: str) -> None:
        del self._sets[self.get(id).id]

    def state(self) -> object:
        return [(each.id, each.revision) for each in self._sets.values()]


def _findings(folder: Path) -> Any:
    return json.loads((folder / FINDINGS_FILE).read_bytes())
