"""Keeps a data directory with its own catalogue. Under another, every file would be swept as abandoned."""

from sqlalchemy import select

from ontocarve.owl.errors import InputError
from ontocarve.store.files import sync
from ontocarve.store.store import Store
from ontocarve.store.tables import identity, resources

_MARK = ".catalogue-id"


def pair(store: Store) -> None:
    """Marks a new data directory with its catalogue's id, and refuses one that is another's."""
    root = store.files.root
    with store.database.reading() as connection:
        own = connection.execute(select(identity)).scalar_one() + _MARK
        uploads = connection.scalars(select(resources.c.id).where(resources.c.ontology_id.is_(None))).all()
    marks = [path.name for path in root.glob(f"*{_MARK}")]
    if own in marks:
        return
    if marks:
        raise InputError(
            "other_catalogue",
            f"{root} belongs to another catalogue. Set ONTOCARVE_DATABASE_URL as it was when this "
            "directory was made. For a new catalogue, restore a backup into a new directory.",
        )
    if uploads and not any((store.files.published / upload).is_dir() for upload in uploads):
        raise InputError(
            "other_directory",
            f"The catalogue's files are not in {root}. Set --data-dir to the directory that holds them. "
            "If they are lost, restore a backup into a new database.",
        )
    # The id is the file's name, so that no crash or second process can leave half of it.
    (root / own).touch()
    sync(root)
