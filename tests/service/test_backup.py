import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

from ontocarve.owl.errors import InputError
from ontocarve.settings import Settings
from ontocarve.store.backup import back_up, restore_from
from ontocarve.store.migration import migrate
from ontocarve.store.store import Store
from tests.running import Service, until
from tests.service.samples import PETS, job_process, post, settled, tree

pytestmark = pytest.mark.slow


def everything(service):
    """What a user would miss."""
    fragments = service.get("/v1/fragments").json()["items"]
    return {
        "ontology": service.get("/v1/ontologies/pets").json(),
        "ranking": service.ask("/v1/ontologies/pets/rank", seeds=["Cat"]),
        "term sets": service.get("/v1/ontologies/pets/term-sets").json(),
        "fragments": [service.get(f"/v1/fragments/{each['id']}/content").text for each in fragments],
    }


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    with Service(folder) as service:
        service.upload(PETS, name="pets", embed="true")
        until(lambda: service.get("/v1/classifications?status=ready").json()["total"])
        service.create("/v1/ontologies/pets/modules", terms=["Cat", "Pet"])
        service.post(
            "/v1/ontologies/pets/term-sets", json={"name": "cats", "terms": ["Cat"]}
        ).raise_for_status()
        post(service, tree(15_000), name="unfinished")
        job_process(service.process).suspend()
        outcome = service.run("backup", folder / "backup.zip")
        assert outcome.returncode == 0, outcome.stderr
        return folder / "backup.zip", everything(service)


def test_a_live_backup_restores_into_a_live_service(tmp_path, saved, database_settings):
    archive, expected = saved
    with Service(tmp_path, **database_settings) as service:
        assert "Restored 5 resources" in service.run("restore", archive).stdout
        assert everything(service) == expected
        assert settled(service, "/v1/ontologies/unfinished")["status"] == "ready"
        if database_settings:
            assert "Backed up 5 resources" in service.run("backup", tmp_path / "again.zip").stdout
        else:
            assert "Restored 0 resources" in service.run("restore", archive).stdout


@pytest.mark.parametrize(
    ("member", "alter", "message"),
    [
        ("names.bin", lambda content: content + b"!", "do not match their hashes"),
        ("catalogue.sqlite", lambda content: content[:5000], "is not a whole backup"),
        ("catalogue.sqlite", lambda content: b"", "its catalogue is empty"),
    ],
)
def test_a_damaged_backup_restores_nothing(tmp_path, saved, member, alter, message):
    with ZipFile(saved[0]) as whole, ZipFile(tmp_path / "altered.zip", "w") as altered:
        for name in whole.namelist():
            altered.writestr(name, alter(whole.read(name)) if name.endswith(member) else whole.read(name))
    store = Store(Settings(data_dir=tmp_path / "data"))
    migrate(store)
    outcome = Service(tmp_path).run("restore", tmp_path / "altered.zip")
    assert (outcome.returncode, message in outcome.stderr) == (1, True)
    assert (store.catalogue.tally(), list(store.files.root.glob("*/*"))) == ([], [])


def test_damaged_files_stop_a_backup_and_are_mended_by_a_restore(tmp_path, saved):
    archive, service = Path(shutil.copy(saved[0], tmp_path)), Service(tmp_path, workers=0)
    store = Store(Settings(data_dir=service.data_dir))
    restore_from(store, archive)
    (fragment,), (vectors,) = (
        store.files.published.glob(f"*/{name}") for name in ("fragment.bin", "*.faiss")
    )
    fragment.write_bytes(fragment.read_bytes()[::-1])
    with pytest.raises(InputError, match=r"fragment \w+ does not match its hash"):
        back_up(store, archive)
    vectors.unlink()
    with pytest.raises(InputError, match=r"embedding \w+ is missing"):
        back_up(store, archive)
    assert archive.read_bytes() == saved[0].read_bytes()

    with service:
        assert (
            service.post("/v1/ontologies/pets/rank", json={"seeds": ["Cat"]}).json()["code"] == "missing_file"
        )
        assert "Mended 2 missing or damaged files" in service.run("restore", archive).stdout
        assert everything(service) == saved[1]
        store.files.published.rename(tmp_path / "unmounted")
        assert service.get("/readyz").status_code == 503


@pytest.mark.parametrize("command", [("serve",), ("worker", "--id", "w")])
def test_a_data_directory_from_a_newer_release_is_refused_untouched(tmp_path, command):
    service = Service(tmp_path)
    service.data_dir.mkdir()
    with closing(sqlite3.connect(service.data_dir / "catalogue.sqlite")) as catalogue:
        catalogue.executescript("""PRAGMA journal_mode=WAL; CREATE TABLE alembic_version (version_num TEXT);
            INSERT INTO alembic_version VALUES ('9999');""")
    before = {path: path.read_bytes() for path in service.data_dir.iterdir()}
    outcome = service.run(*command)
    assert (outcome.returncode, "newer release" in outcome.stderr) == (1, True)
    assert {path: path.read_bytes() for path in service.data_dir.iterdir()} == before
