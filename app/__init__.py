"""Ontocarve: carve a topic out of a large OWL ontology.

`load` opens a file in this process, and `connect` a service. Both give an `Ontology`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ontocarve.library.local import load
    from ontocarve.library.ontology import Fragment, Ontology
    from ontocarve.library.refreshing import refresh
    from ontocarve.library.remote import Service, connect
    from ontocarve.operations.term_files import TermFile
    from ontocarve.owl.errors import InputError, OntocarveWarning

__version__ = "0.1.0"
__all__ = [
    "Fragment",
    "InputError",
    "OntocarveWarning",
    "Ontology",
    "Service",
    "TermFile",
    "connect",
    "load",
    "refresh",
]

_HOMES = {
    "load": "library.local",
    "connect": "library.remote",
    "refresh": "library.refreshing",
    "Service": "library.remote",
    "TermFile": "operations.term_files",
    "InputError": "owl.errors",
    "OntocarveWarning": "owl.errors",
}


def __getattr__(name: str) -> object:
    """Importing the package costs nothing until a name is used."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'library.ontology')}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
