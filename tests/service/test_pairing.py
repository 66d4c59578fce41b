import pytest

from ontocarve.owl.errors import InputError
from ontocarve.settings import Settings
from ontocarve.store.backup import back_up
from ontocarve.store.migration import migrate
from ontocarve.store.ontologies import accept_upload
from ontocarve.store.store import Store


def refusal(action, *arguments):
    with pytest.raises(InputError) as caught:
        action(*arguments)
    return caught.value


@pytest.fixture
def used(tmp_path, database_settings):
    """A store with one upload, whose catalogue is outside its data directory."""
    database = database_settings or {"database_url": f"sqlite:///{tmp_path}/own.sqlite"}
    store = Store(Settings(data_dir=tmp_path / "data", **database))
    migrate(store)
    with store.files.drafting() as draft:
        (draft / "upload").write_text("Ontology()")
        accept_upload(store, draft / "upload", None, None, ignore_imports=False)
    return store


def test_a_data_directory_and_its_catalogue_work_only_together(tmp_path, used):
    forgetful = Store(Settings(data_dir=used.files.root, database_url=None))
    assert refusal(migrate, forgetful).code == "other_catalogue"
    assert refusal(back_up, forgetful, tmp_path / "empty.zip").code == "other_catalogue"

    elsewhere = Store(used.settings.model_copy(update={"data_dir": tmp_path / "elsewhere"}))
    assert refusal(migrate, elsewhere).code == "other_directory"

    (mark,) = used.files.root.glob("*.catalogue-id")
    mark.unlink()
    migrate(used)
    assert mark.exists()


def test_a_backup_replaces_only_a_backup(tmp_path, used):
    assert back_up(used, tmp_path / "backup.zip") == back_up(used, tmp_path / "backup.zip") == 1
    (tmp_path / "pets.owl").write_text("Ontology()")
    for taken in (tmp_path / "pets.owl", used.files.root):
        assert "is not a backup" in refusal(back_up, used, taken).detail
    assert (tmp_path / "pets.owl").read_text() == "Ontology()"
    assert "no folder" in refusal(back_up, used, tmp_path / "missing" / "backup.zip").detail
