"""Turn the records written as HTML lists into named, typed tables.

These names are the public Python interface. Each is imported on first use, to keep the command's start-up short.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from listcrawl.core.version import __version__

# Imported at once: loaded later, the package `query` would take the name of the function.
from listcrawl.query import query

if TYPE_CHECKING:
    from listcrawl.api import learn, read_lists
    from listcrawl.core.errors import ListcrawlError
    from listcrawl.core.model import Column, Rejection, Table
    from listcrawl.core.recipe import Recipe

__all__ = ["Column", "ListcrawlError", "Recipe", "Rejection", "Table", "__version__", "learn", "query", "read_lists"]

_MODULES = {
    "Column": "core.model",
    "ListcrawlError": "core.errors",
    "Recipe": "core.recipe",
    "Rejection": "core.model",
    "Table": "core.model",
    "learn": "api",
    "read_lists": "api",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
