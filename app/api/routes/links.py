"""Links that work without a token for a while, since Protégé cannot send one."""

import time
from datetime import UTC, datetime
from urllib.parse import urlencode

from fastapi import Request
from pydantic import BaseModel, ConfigDict, Field, model_validator

from ontocarve.api.access import signed_query
from ontocarve.api.downloads import FormatName
from ontocarve.api.parameters import TheStore
from ontocarve.api.routing import READ_ONLY, Router
from ontocarve.operations.requests import Fields, Id
from ontocarve.store.ontologies import find_ontology

router = Router("links")

_DAY = 24 * 3600


class LinkRequest(Fields, defer_build=False):
    model_config = ConfigDict(json_schema_extra={"examples": [{"ontology": "example", "format": "owl"}]})

    fragment: Id | None = Field(None, description="A fragment's id.")
    ontology: Id | None = Field(None, description="Or an ontology's id or name.")
    format: FormatName = "owl"
    expires_in: int = Field(_DAY, ge=1, le=30 * _DAY, description="Seconds.")

    @model_validator(mode="after")
    def _one_target(self) -> "LinkRequest":
        if (self.fragment is None) == (self.ontology is None):
            raise ValueError("Give either `fragment` or `ontology`")
        return self


class Link(BaseModel):
    url: str
    expires_at: datetime | None = Field(
        description="Null on a service with no token, whose links need no signature."
    )


@router.post("/v1/links", openapi_extra={READ_ONLY: True})
def create_link(request: Request, store: TheStore, body: LinkRequest) -> Link:
    """A URL that Protégé can open or import. It gives that one file, to anyone, until it expires."""
    if body.fragment is not None:
        path = f"/v1/fragments/{store.catalogue.get('fragment', body.fragment).id}/content"
    else:
        path = f"/v1/ontologies/{find_ontology(store, body.ontology or '').id}/content"
    parameters, token = [("format", str(body.format))], store.settings.token
    url = request.state.base_url + path
    if token is None:
        return Link(url=f"{url}?{urlencode(parameters)}", expires_at=None)
    expires = int(time.time()) + body.expires_in
    query = signed_query(token, path, parameters, expires)
    return Link(url=f"{url}?{query}", expires_at=datetime.fromtimestamp(expires, UTC))
