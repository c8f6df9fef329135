"""Hand a plain function to Numba, with the store behind it and every marked function within its reach."""

import functools
import uuid
from collections.abc import Callable
from types import FunctionType
from typing import Any

from numba import njit, types
from numba.extending import overload

from .caching import Stored, key_of
from .compiling import aside
from .inlining import connect_environments
from .marks import COMPILED_FORMS, LANEWISE
from .objects import OPTIONS
from .safeguards import one_line_failures
from .tracing import compile_lanewise

_registered: set[Callable[..., Any]] = set()


@overload(float, strict=False)
def _float_of_a_comparison(value: Any) -> Any:
    """Numba lacks ``float(arm == best)``, which is how most people write a loss."""
    return (lambda value: 1.0 * value) if isinstance(value, types.Boolean) else None


def compiled_function(function: Callable[..., Any]) -> Any:
    """A dispatcher, which compiles the function for each new kind of argument."""
    return dispatcher_of(function, key_of([function]), nogil=False)


def dispatcher_of(function: Any, key: str | None, nogil: bool) -> Any:
    # Stored code brings its symbols with it, so no other function may ever have had this name.
    function = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    function.__qualname__ = f"{function.__name__}_{uuid.uuid4().hex[:12]}"
    dispatcher = njit(nogil=nogil, error_model="numpy", no_cfunc_wrapper=True)(function)
    if key:
        dispatcher._cache = Stored(key)
    compile_here = dispatcher.compile

    def compile_whole(signature: Any) -> Any:
        _register_forms()
        with one_line_failures(function.__name__):
            entry = compile_here(signature)
        connect_environments(dispatcher.overloads[signature].library)
        return entry

    dispatcher.compile = lambda signature: aside(lambda: compile_whole(signature))
    return dispatcher


def _register_forms() -> None:
    for function, (form, options) in list(COMPILED_FORMS.items()):
        if function not in _registered:
            if function in LANEWISE:
                compile_lanewise(function)
            else:
                overload(function, strict=False, jit_options=OPTIONS | options)(_always(form))
            _registered.add(function)


def _always(form: Callable[..., Any]) -> Callable[..., Any]:
    return functools.wraps(form)(lambda *arguments, **keywords: form)
