"""The way in to Numba. It is imported and run on a thread of its own, which no Ctrl-C can leave half done."""

import importlib
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from types import ModuleType
from typing import Any, TypeVar

T = TypeVar("T")
# Work in the interpreter, in entries of a vector: that of a call, and as much as getting compiled code takes.
CALL, BUSY_WITH_NUMBA, BUSY_WITHOUT_NUMBA = 2**7, 2**22, 2**27


def can_compile() -> bool:
    return os.environ.get("NUMBA_DISABLE_JIT", "0") in ("0", "")


def aside(work: Callable[[], T]) -> T:
    """Wait for `work`. An interrupt ends the waiting, and the work goes on to its end."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    (thread := threading.Thread(target=run)).start()
    # Wake often: on some systems an endless wait is deaf to Ctrl-C.
    while thread.is_alive() and not outcome.done():
        thread.join(0.05)
    if isinstance(error := outcome.exception(), ValueError):
        raise ValueError(str(error))  # without the hundreds of lines of the compiler's traceback
    return outcome.result()


def native() -> ModuleType:
    """The module that turns objects into machine code."""
    global _native
    _native = _native or aside(lambda: importlib.import_module(".native", __package__))
    return _native


_native: Any = None


def compiled_function(function: Callable[..., Any]) -> Callable[..., Any]:
    return native().compiled_function(function) if can_compile() else function


class CompiledWhenBusy:
    """`call` is the plain function, until enough work is foreseen for its compiled `form` to pay."""

    def __init__(self, plain: Callable[..., Any], form: Callable[..., Any]) -> None:
        self.call = self.plain = plain
        self.form, self.work = form, 0

    def foresee(self, calls: int, entries: int) -> None:
        self.work += calls * (CALL + entries)
        enough = BUSY_WITH_NUMBA if "numba" in sys.modules else BUSY_WITHOUT_NUMBA
        if self.call is self.plain and self.work > enough and can_compile():
            self.call = compiled_function(self.form)
