"""Each use of Ontocarve, as a typed request in and a typed result out. None knows of HTTP, SQL or jobs."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from . import alignment, browsing, committees, comparison, distances, embeddings, evaluations  # noqa: I001
    from . import (
        interpolants,
        modules,
        induction,
        queries,
        quizzes,
        rankers,
        ranking,
        releases,
        reviews,
        resolving,
        search,
        set_exports,
        set_imports,
        set_search,
        similarity,
        sizes,
        subontologies,
        term,
        term_sets,
        verification,
    )
else:

    def __getattr__(name: str) -> ModuleType:
        """Imports a module at its first use, so that a call loads only the code that it needs."""
        if name.startswith("_"):
            raise AttributeError(name)
        return import_module(f"{__name__}.{name}")
