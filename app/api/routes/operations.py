"""The routes that are operations. Each operation and each kind of product in these modules gets its own."""

from types import ModuleType

from fastapi import APIRouter

from ontocarve import operations
from ontocarve.api.media_types import MEDIA_TYPES
from ontocarve.api.operation_routes import add_operation_route
from ontocarve.api.resources import ResourceKind
from ontocarve.api.routing import Router
from ontocarve.operations.operation import Operation
from ontocarve.operations.products import ProductResult

_MODULES_BY_TAG = {
    "terms": ["search", "resolving", "term"],
    "reasoning": ["queries", "classifications"],
    "selection": ["ranking"],
    "subontologies": ["subontologies", "sizes"],
    "modules": ["modules"],
    "interpolants": ["interpolants"],
    "fragments": ["fragments", "browsing", "comparison"],
    "distances": ["distances", "induction", "alignment", "similarity"],
    "committees": ["committees"],
    "term sets": ["term_sets", "set_imports", "set_exports", "reviews", "releases", "set_search"],
    "embeddings": ["embeddings"],
    "evaluations": ["evaluations", "quizzes"],
    "verification": ["verification"],
}


router = APIRouter()
OPERATIONS: list[Operation[..., object]] = []


def _add_routes(section: Router, module: ModuleType) -> None:
    kinds = {}
    for value in vars(module).values():
        if isinstance(value, Operation) and value.run.__module__ == module.__name__:
            OPERATIONS.append(value)
            add_operation_route(section, value, MEDIA_TYPES.get(value.run.__name__, {}))
        elif (
            isinstance(value, type)
            and issubclass(value, ProductResult)
            and value.__module__ == module.__name__
        ):
            # A kind's whole model follows its summary.
            kinds[value.kind] = value
    for model in kinds.values():
        ResourceKind.of(model).add_routes(section)


for tag, names in _MODULES_BY_TAG.items():
    section = Router(tag)
    for name in names:
        _add_routes(section, getattr(operations, name))
    router.include_router(section)
