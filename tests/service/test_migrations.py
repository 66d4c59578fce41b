import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import URL

from ontocarve.owl.errors import InputError
from ontocarve.settings import Settings
from ontocarve.store.database import Database
from ontocarve.store.migration import migrate, migrate_catalogue
from ontocarve.store.store import Store
from ontocarve.store.tables import metadata


def test_the_migrations_build_the_tables_that_the_code_uses(tmp_path):
    database = Database(URL.create("sqlite", database=str(tmp_path / "catalogue.sqlite")))
    migrate_catalogue(database)
    with database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


@pytest.mark.parametrize(
    ("name", "message"), [("data", "is a file"), ("data/catalogue.sqlite", "not a database")]
)
def test_what_is_no_data_directory_is_refused_with_the_reason(tmp_path, name, message):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("something else " * 100)
    with pytest.raises(InputError, match=message):
        migrate(Store(Settings(data_dir=tmp_path / "data")))
