"""Backups: a zip of the catalogue, as an SQLite file whatever the service runs on, and the files it names."""

import hashlib
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, is_zipfile

from sqlalchemy import URL, Connection, insert, select
from sqlalchemy.exc import DatabaseError

from ontocarve.operations.set_storage import StoredSet
from ontocarve.owl.errors import InputError
from ontocarve.store.database import SQLITE_FILE, Database
from ontocarve.store.errors import MissingFile, cause_of
from ontocarve.store.files import require_folder_of, seal, sha256_of, sync
from ontocarve.store.identity import check_identity
from ontocarve.store.lifecycle import requeue
from ontocarve.store.migration import is_current, migrate, migrate_catalogue
from ontocarve.store.resources import Resource, change
from ontocarve.store.store import Store
from ontocarve.store.tables import resources, term_sets

_PLAIN_NAME = re.compile(r"\w[\w.-]*")
_CHUNK_BYTES = 1 << 20


@dataclass(frozen=True)
class _Snapshot:
    resources: list[Resource]
    term_sets: list[StoredSet]

    @classmethod
    def of(cls, database: Database) -> "_Snapshot":
        with database.snapshot() as connection:
            return cls(
                [Resource(**row._mapping) for row in connection.execute(select(resources))],
                [StoredSet(**row._mapping) for row in connection.execute(select(term_sets))],
            )

    @property
    def folders(self) -> dict[str, dict[str, str]]:
        return {name: hashes for each in self.resources for name, hashes in each.folders.items()}


def back_up(store: Store, archive: Path) -> int:
    """The archive appears only once it is whole. Returns the number of resources in it."""
    if not store.files.published.is_dir() or not is_current(store.database):
        raise InputError(
            "no_data", f"{store.files.root} is not a data directory that this release has served."
        )
    check_identity(store)
    require_folder_of(archive)
    if archive.exists() and not _is_replaceable(archive):
        raise InputError("usage", f"{archive} exists, and is not a backup. Name another file.")
    with TemporaryDirectory(dir=archive.parent) as temporary:
        draft = Path(temporary, "archive.zip")
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as out:
            snapshot = _copy_files(store, out)
            with _catalogue_file(Path(temporary, SQLITE_FILE)) as copy, copy.writing() as connection:
                _insert(connection, snapshot)
            out.write(Path(temporary, SQLITE_FILE), SQLITE_FILE)
        draft.chmod(0o600)
        sync(draft)
        draft.replace(archive)
    sync(archive.parent)
    return len(snapshot.resources)


def restore_from(store: Store, archive: Path) -> tuple[int, int]:
    """Changes nothing until every file has matched its hash. Counts the resources added and files mended."""
    try:
        with ZipFile(archive) as source, ExitStack() as drafts:
            saved = _saved_catalogue(source)
            migrate(store)
            present = _Snapshot.of(store.database)
            missing, damaged = _lacking(present, saved), _damaged(store, present, saved)
            unpacked = {
                folder: _unpack(source, folder, hashes, drafts.enter_context(store.files.drafting()))
                for folder, hashes in (missing.folders | damaged).items()
            }
            for folder, draft in unpacked.items():
                store.files.fill(folder, draft)
    except (BadZipFile, zlib.error, EOFError, KeyError) as error:
        raise InputError("damaged_backup", f"{archive} is not a whole backup: {error}.") from None
    with store.database.writing() as connection:
        _insert(connection, missing)
        for resource in missing.resources:
            if not resource.ended and resource.ticket:
                requeue(store, connection, resource, attempts=0)
    return len(missing.resources), sum(map(len, damaged.values()))


def _is_replaceable(path: Path) -> bool:
    """Whether it is an earlier backup, or an empty file such as `mktemp` makes."""
    if not is_zipfile(path):
        return path.is_file() and not path.stat().st_size
    with ZipFile(path) as earlier:
        return SQLITE_FILE in earlier.namelist()


def _copy_files(store: Store, out: ZipFile) -> _Snapshot:
    """Copies a snapshot's files. If a running service deletes one meanwhile, it takes a new snapshot."""
    copied: set[str] = set()
    while True:
        snapshot, is_whole = _Snapshot.of(store.database), True
        for resource in snapshot.resources:
            for folder in resource.folders.keys() - copied:
                try:
                    _copy_folder(store, resource, folder, out)
                except FileNotFoundError:
                    if store.catalogue.find(resource.id):
                        raise MissingFile(resource.kind, resource.id) from None
                    is_whole = False
                copied.add(folder)
        if is_whole:
            return snapshot


def _copy_folder(store: Store, resource: Resource, folder: str, out: ZipFile) -> None:
    for name, sha256 in resource.folders[folder].items():
        digest = hashlib.sha256()
        with (
            (store.files.published / folder / name).open("rb") as file,
            out.open(f"files/{folder}/{name}", "w", force_zip64=True) as packed,
        ):
            while chunk := file.read(_CHUNK_BYTES):
                digest.update(chunk)
                packed.write(chunk)
        # Such an archive could not be restored, and would replace one that can.
        if digest.hexdigest() != sha256:
            raise MissingFile(resource.kind, resource.id, "does not match its hash")


def _saved_catalogue(source: ZipFile) -> _Snapshot:
    if not source.getinfo(SQLITE_FILE).file_size:
        raise BadZipFile("its catalogue is empty")
    try:
        with (
            TemporaryDirectory() as folder,
            _catalogue_file(Path(source.extract(SQLITE_FILE, folder))) as copy,
        ):
            return _Snapshot.of(copy)
    except DatabaseError as error:
        raise BadZipFile(cause_of(error)) from None


def _lacking(present: _Snapshot, saved: _Snapshot) -> _Snapshot:
    ids = {each.id for each in present.resources} | {each.id for each in present.term_sets}
    return _Snapshot(
        [each for each in saved.resources if each.id not in ids],
        [each for each in saved.term_sets if each.id not in ids],
    )


def _damaged(store: Store, present: _Snapshot, saved: _Snapshot) -> dict[str, dict[str, str]]:
    """The files that the store names and the archive holds, where they are missing or unlike their hash."""
    archived, damaged = saved.folders, dict[str, dict[str, str]]()
    for folder, hashes in present.folders.items():
        for name, sha256 in hashes.items() if folder in archived else ():
            path = store.files.published / folder / name
            if not path.is_file() or sha256_of(path) != sha256:
                damaged.setdefault(folder, {})[name] = sha256
    return damaged


def _unpack(source: ZipFile, folder: str, hashes: dict[str, str], draft: Path) -> Path:
    if not all(map(_PLAIN_NAME.fullmatch, (folder, *hashes))):
        raise BadZipFile("it names a file outside the data directory")
    for name in hashes:
        with source.open(f"files/{folder}/{name}") as packed, (draft / name).open("wb") as out:
            shutil.copyfileobj(packed, out)
    if seal(draft) != hashes:
        raise BadZipFile(f"the files of {folder} do not match their hashes")
    return draft


def _insert(connection: Connection, snapshot: _Snapshot) -> None:
    taken = set(connection.execute(select(resources.c.key)).scalars())
    # Owners first: ontologies, what belongs to them, and what belongs to that.
    for each in sorted(
        snapshot.resources, key=lambda r: (bool(r.ontology_id), bool(r.parent_id), r.created_at)
    ):
        key = None if each.key in taken else each.key
        connection.execute(insert(resources), vars(each) | {"key": key, "awaited_id": None})
    for each in snapshot.resources:
        if each.awaited_id:
            change(connection, each.id, awaited_id=each.awaited_id)
    for term_set in snapshot.term_sets:
        connection.execute(insert(term_sets), vars(term_set))


@contextmanager
def _catalogue_file(path: Path) -> Iterator[Database]:
    database = Database(URL.create("sqlite", database=str(path)))
    try:
        migrate_catalogue(database)
        yield database
    finally:
        database.engine.dispose()
