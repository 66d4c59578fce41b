"""Refuses a query that says something which its route would not hear."""

from collections.abc import Mapping
from difflib import get_close_matches

from fastapi import Request
from fastapi.dependencies.utils import get_flat_params
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel

from ontocarve.api.access import LINKABLE
from ontocarve.api.bodies import COLUMN, takes_list


def query_names(route: APIRoute, body: type[BaseModel] | None) -> dict[str, bool]:
    """The names that a route's query may hold, each with whether it may be repeated."""
    declared = {each.alias: each.field_info for each in get_flat_params(route.dependant)}
    fields = (body.model_fields if body else {}) | declared
    names = {name: takes_list(field.annotation) for name, field in fields.items()}
    # A client may wait on any request, without knowing which ones take time.
    shared = [
        "wait",
        *[COLUMN] * bool(body),
        *["expires", "signature"] * bool(LINKABLE.fullmatch(route.path)),
    ]
    return dict.fromkeys(shared, False) | {
        name: repeats for name, repeats in names.items() if name not in route.param_convertors
    }


def check_query(request: Request, names: Mapping[str, bool]) -> None:
    query, messages = request.query_params, {}
    for name in query:
        if name not in names:
            meant = get_close_matches(name.lower(), names, n=1)
            advice = f"It may be `{meant[0]}`" if meant else f"It takes {', '.join(sorted(names))}"
            messages[name] = f"This route has no such parameter. {advice}"
        elif not names[name] and len(set(query.getlist(name))) > 1:
            messages[name] = "It takes one value, and was given several"
    if messages:
        raise RequestValidationError(
            [{"loc": ("query", name), "msg": text} for name, text in messages.items()]
        )
