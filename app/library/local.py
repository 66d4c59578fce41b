"""An ontology in this process. Its parse and derived data are cached; the rest lasts as long as it does."""

import hashlib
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
from ontocarve.library.imports import with_imports
from ontocarve.library.ontology import Ontology
from ontocarve.operations.errors import NotFound
from ontocarve.operations.fragments import open_fragment
from ontocarve.operations.ontology import OpenOntology, Part, Plan, Product, Settings
from ontocarve.operations.operation import Operation
from ontocarve.operations.products import Work, without_gc
from ontocarve.operations.requests import Fields
from ontocarve.operations.results import File, OntologyRef, encoded
from ontocarve.operations.sets import Draft, StoredSet, from_drafts
from ontocarve.owl.errors import InputError
from ontocarve.owl.progress import Watch, unwatched, within
from ontocarve.store.files import new_id, sha256_of

T = TypeVar("T")

_FINDINGS_FILE = "findings.json"
_LOADED: "WeakValueDictionary[str, LocalOntology]" = WeakValueDictionary()


def load(
    source: str | os.PathLike[str] | Any,
    *,
    catalog: str | os.PathLike[str] | None = None,
    ignore_missing_imports: bool = False,
    progress: Watch = unwatched,
) -> Ontology:
    """Opens a file in any syntax, or an owlready2 ontology. The same content is parsed only once.

    Nothing is fetched: imports come from `catalog`, by default the catalog-v001.xml beside the file.

    >>> from ontocarve.example import EXAMPLE
    >>> load(EXAMPLE).iri
    'https://example.org/leisure'
    """
    with with_imports(source, catalog, progress) as file:
        sha256 = sha256_of(file)
        entry = cache.entry(f"{sha256}-{'ignore' if ignore_missing_imports else 'require'}")
        name, is_new = Path(source).name if isinstance(source, str | os.PathLike) else source.name, False

        @without_gc()
        def parse(folder: Path) -> None:
            from ontocarve.formats.reading import Limits, read_upload
            from ontocarve.operations.builds.parsing import READING, store_parsed

            nonlocal is_new
            with progress(f"Loading {name}") as step:
                upload = read_upload(
                    file,
                    limits=Limits(unpacked_bytes=_settings().max_unpacked_mb << 20),
                    ignore_missing_imports=ignore_missing_imports,
                    progress=within(step, 0, READING),
                )
                parsed, is_new = store_parsed(folder, upload, file.stat().st_size, step), True
            if sha256_of(file) != sha256:
                raise InputError("file_changed", f"{source} changed while it was being read.")
            (folder / _FINDINGS_FILE).write_text(parsed.model_dump_json(), "utf-8")

        folder = cache.kept(entry / "parsed", parse, progress)
    backend = LocalOntology(folder, OntologyRef(id=new_id(), name=name, sha256=sha256), progress)
    ontology = Ontology(**vars(backend.ref), **_findings(folder))
    ontology._backend = backend
    if is_new:
        ontology._warn_of_reading()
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
        return _settings()

    def read(self, read_folder: Callable[[Path], T], product: Any = None) -> T:
        return read_folder((product or self._parsed).folder)

    def opened(self, open_folder: Callable[[Path], T], product: Any = None) -> T:
        views = (product or self._parsed).views
        return (
            views[open_folder]
            if open_folder in views
            else views.setdefault(open_folder, self.read(open_folder, product))
        )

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
                id, wanted.kind, wanted.job, self.id, parent, wanted.parameters, "ready", {}, folder
            )

            def build(folder: Path) -> None:
                with self._progress(f"Making the {wanted.kind}") as progress:
                    (folder / _FINDINGS_FILE).write_text(
                        json.dumps(Work(self, draft, folder, progress).run())
                    )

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
        text = json.dumps([self.sha256, plan.kind, plan.parameters, encoder], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:20]

    def _part(self, kind: str, id: str) -> Part:
        return Part(
            self if kind == "term-set" else self.other(self.product(kind, id).ontology_id or ""), kind, id
        )

    @cached_property
    def _scratch(self) -> Path:
        folder = mkdtemp(prefix="ontocarve-")
        finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return Path(folder)


class _Sets:
    """A `SetStore` in memory. In the cache, a set would change what other programs rank."""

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
        return sorted(self._sets.values(), key=lambda each: (each.name, each.id))[offset:][:limit], len(
            self._sets
        )

    def edit(self, id: str, edit: Callable[[StoredSet], StoredSet]) -> StoredSet:
        self._sets[id] = edit(self.get(id))
        return self._sets[id]

    def delete(self, id: str) -> None:
        del self._sets[self.get(id).id]

    def state(self) -> object:
        return [(each.id, each.revision) for each in self._sets.values()]


def _findings(folder: Path) -> Any:
    return json.loads((folder / _FINDINGS_FILE).read_bytes())


def _settings() -> Any:
    from ontocarve.settings import Settings

    # These may be set for the user's service, and are no concern of a file's.
    return Settings(token=None, read_token=None, cors_origins=[])
