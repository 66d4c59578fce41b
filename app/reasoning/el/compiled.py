"""Compiles the reasoner's inner loops."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys

from ontocarve.owl.arrays import Array

Function = TypeVar("Function", bound=Callable[..., Any])

integer = cast(Callable[[int], int], np.int64)
"""For a constant that is passed to another loop, which numba would otherwise compile for that one value."""


class _Cache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Starts only numba's runtime. Cached code needs no compiler, which takes 0.25 s to start."""
        target_context.refresh = partial(rtsys.initialize, target_context)
        try:
            return super().load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        finally:
            del target_context.refresh


def compiled(function: Function, **options: Any) -> Function:
    """numba keeps the machine code beside the source or, if that is read-only, in the user's cache."""
    dispatcher = numba.njit(nogil=True, **options)(function)
    # This fails if neither place is writable.
    with suppress(RuntimeError):
        dispatcher._cache = _Cache(function)  # type: ignore[no-untyped-call]
    return cast(Function, dispatcher)


def compiled_leaf(function: Function) -> Function:
    """For a loop that makes no array. It counts no references, which would cost more than a short call."""
    return compiled(function, _nrt=False)


def ints(values: Array) -> Array:
    """The one array type that the loops take. Each other type, read-only ones too, would compile anew."""
    view = np.ascontiguousarray(values, np.int32).view()
    view.flags.writeable = False
    return view


@compiled
def with_room(values: Array, size: int) -> Array:
    """The same array if it has `size` places, or else a longer copy."""
    if size <= len(values):
        return values
    longer = np.empty(2 * size, np.int32)
    for i in range(len(values)):
        longer[i] = values[i]
    return longer
