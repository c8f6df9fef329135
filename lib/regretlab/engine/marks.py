"""Marks on the classes and functions that may be compiled. Making one does not import Numba."""

from collections.abc import Callable
from typing import Any, TypeVar

Class = TypeVar("Class", bound=type)
Function = TypeVar("Function", bound=Callable[..., Any])

#: Each plain function that compiled code may call, with what to compile in its place and Numba's options.
COMPILED_FORMS: dict[Callable[..., Any], tuple[Callable[..., Any], dict[str, Any]]] = {}
LANEWISE: set[Callable[..., Any]] = set()


def compiled(cls: Class) -> Class:
    """Opt a class in to compilation. Subclasses do not inherit the choice.

    The methods that a game calls must keep to what Numba supports: numbers, NumPy arrays, `math`, loops,
    and other ``@compiled`` objects held as attributes. Set every attribute in ``__init__``, with the type
    that it will keep (``0.0``, not ``0``). ``__init__`` itself is never compiled.
    """
    if not isinstance(cls, type):
        raise ValueError("@compiled goes above a class; mark a helper function with @numba.njit")
    cls._compiled = cls  # type: ignore[attr-defined]
    return cls


class Common:
    """Runs that are played side by side all use the first one's copy of this object."""


def is_compiled(value: object) -> bool:
    return getattr(type(value), "_compiled", None) is type(value)


def jitable(function: Function) -> Function:
    """Let compiled methods call a plain function."""
    COMPILED_FORMS[function] = function, {}
    return function


def lanewise(function: Function) -> Function:
    """Let compiled methods call a NumPy function that treats every entry of its vectors alike.

    It may fill some of them, and return what `lanes.py` makes of others. It may not branch or index.
    """
    LANEWISE.add(function)
    return jitable(function)


def compiled_as(form: Callable[..., Any], **options: Any) -> Callable[[Function], Function]:
    """Let compiled methods call a function, and get `form` in its place."""

    def mark(function: Function) -> Function:
        COMPILED_FORMS[function] = form, options
        return function

    return mark


def fetch_soon(matrix: Any, row: int, column: int) -> None:
    """In compiled code, start to bring an entry into the processor's cache. It need not exist."""
