"""Downloading a fragment."""

from typing import Annotated

from fastapi import Path, Response

from ontocarve.api.downloads import DOWNLOAD, WantedFile, download
from ontocarve.api.parameters import TheStore
from ontocarve.api.routing import Router
from ontocarve.extraction.folder import OpenFragment

router = Router("fragments")


@router.get("/v1/fragments/{id}/content", **DOWNLOAD)
def download_fragment(
    store: TheStore, id: Annotated[str, Path(description="The fragment's id.")], wanted: WantedFile
) -> Response:
    """The fragment in any syntax. Protégé can open or import this URL."""
    resource = store.catalogue.get("fragment", id).require_ready()
    fragment = store.opened(resource, OpenFragment)
    return download(store, resource, wanted, fragment.stored, fragment.document)
