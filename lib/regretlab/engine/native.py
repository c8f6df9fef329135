"""Play run after run on fresh copies of an object, without leaving machine code."""

import functools
import uuid
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any

import numpy as np
from numba import njit, typeof, types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from .caching import Stored, key_of
from .compiling import aside
from .copies import ALIGNMENT, Prototype
from .inlining import connect_environments
from .layout import IN_BLOCK, IN_FIRST_WORDS, IN_WORDS, OWNER, STATE_ROOM, Layout
from .marks import COMPILED_FORMS, LANEWISE, jitable
from .objects import OPTIONS, ObjectType
from .safeguards import one_line_failures
from .streams import WORDS, Words
from .tracing import compile_lanewise
from .workers import LAST_SEAT, PLAYED, ROUND, SEAT, STOP

SEATED_BYTES = 2**23  # more would not stay in the processor's cache
_registered: set[Callable[..., Any]] = set()
_drivers: dict[Any, Callable[..., None]] = {}


class Repeater:
    """``repeater(first, rounds, seeds)`` plays a run for each row of seeds. One serves one thread.

    A run is ``start()`` on a copy of the object, and then ``choose(t)`` and ``settle(run, t)`` for each
    round.
    Several runs take these steps in turn, each in its own seat, so that the processor can overlap them.

    A seat has the records of its objects and a block for their arrays, which are put back between runs.
    Results
    come out through the arrays in `outputs`, which are not copied. Each run seeds its own `generators`.
    """

    def __init__(
        self,
        original: object,
        generators: Sequence[np.random.Generator],
        status: np.ndarray,
        outputs: Sequence[np.ndarray],
        seats: int,
    ) -> None:
        prototype = Prototype(original, shared=[status, *outputs], stays_still=True)
        seats = max(1, min(seats, SEATED_BYTES // max(prototype.size, 1)))
        blocks = _rows(seats, prototype.size)
        self.copy = prototype.copy(block=blocks[0])  # the layout holds only its addresses
        layout = Layout(self.copy, generators, blocks[0])
        words, roles = np.array(layout.words, np.int64).T
        records = _rows(seats, 8 * len(words))
        bases, steps = np.zeros((2, OWNER + 1), np.int64)
        bases[IN_WORDS] = bases[IN_FIRST_WORDS] = records.ctypes.data
        steps[IN_WORDS], steps[IN_BLOCK] = records.strides[0], blocks.strides[0]
        clean = words + bases[roles] + np.arange(seats)[:, None] * steps[roles]
        records[:, : len(words)] = clean
        owners = np.flatnonzero(roles == OWNER)
        self.fixed = status, layout.start, owners, records, clean, blocks, blocks[0].copy()
        if layout.type not in _drivers:
            signature = tuple(map(typeof, (0, 0, np.zeros((0, 0, 0), np.uint64), *self.fixed)))
            _drivers[layout.type] = _driver(layout.type).compile(signature)
        self.driver = _drivers[layout.type]

    def __call__(self, first: int, rounds: int, seeds: Words) -> None:
        self.driver(first, rounds, seeds, *self.fixed)


def _rows(rows: int, size: int) -> np.ndarray:
    """Rows of at least `size` bytes, on cache lines that no other thread has.

    Each takes an odd number of lines, so that the rows do not all compete for one part of the cache.
    """
    size = (-(-size // ALIGNMENT) | 1) * ALIGNMENT
    memory = np.zeros(rows * size + 4 * ALIGNMENT, np.uint8)
    return (
        memory[ALIGNMENT + -memory.ctypes.data % ALIGNMENT :][: rows * size].view(np.int64).reshape(rows, -1)
    )


@overload(float, strict=False)
def _float_of_a_comparison(value: Any) -> Any:
    """Numba lacks ``float(arm == best)``, which is how most people write a loss."""
    return (lambda value: 1.0 * value) if isinstance(value, types.Boolean) else None


def compiled_function(function: Callable[..., Any]) -> Any:
    """A dispatcher, which compiles the function for each new kind of argument."""
    return _dispatcher(function, key_of([function]), nogil=False)


def _dispatcher(function: Any, key: str | None, nogil: bool) -> Any:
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


def _driver(kind: ObjectType) -> Any:
    functions: list[Any] = []
    key = key_of(functions, _outline(kind, functions))
    is_stored = key is not None

    @intrinsic
    def object_at(typing: Any, address: Any) -> Any:
        return kind(address), lambda context, builder, _, given: builder.inttoptr(
            *given, context.get_value_type(kind)
        )

    def drive(
        first: int,
        rounds: int,
        seeds: Any,
        status: Any,
        start: int,
        owners: Any,
        records: Any,
        clean: Any,
        blocks: Any,
        block: Any,
    ) -> None:
        origin, stride = np.int64(records.ctypes.data) + start, records.strides[0]
        for group in range(0, len(seeds), len(records)):
            seats, status[ROUND] = min(len(records), len(seeds) - group), 0
            for seat in range(seats):
                for word in range(len(block)):
                    blocks[seat, word] = block[word]
                for word in range(clean.shape[1]):
                    records[seat, word] = clean[seat, word]
                for side in range(seeds.shape[1]):
                    for word in range(WORDS):
                        records[seat, side * STATE_ROOM + word] = seeds[group + seat, side, word]
                object_at(origin + seat * stride).start()
            if is_stored and seats == 1:  # a copy of the loop for a lone run, worth compiling once
                _take_turns(object_at(origin), stride, 1, first + group, rounds, status)
            else:
                _take_turns(object_at(origin), stride, seats, first + group, rounds, status)
            for seat in range(seats):
                for word in range(len(owners)):
                    _release(records[seat, owners[word]])

    return _dispatcher(drive, key, nogil=True)


@jitable
def _take_turns(front: Any, stride: int, seats: int, first: int, rounds: int, status: Any) -> None:
    status[LAST_SEAT] = seats - 1
    for t in range(rounds):
        status[ROUND] = t
        if status[STOP]:
            break
        run = front
        for seat in range(seats):
            status[SEAT] = seat
            run.choose(t)
            run = _moved(run, stride)
        run = front
        for seat in range(seats):
            status[SEAT] = seat
            run.settle(first + seat, t)
            run = _moved(run, stride)
        status[PLAYED] += seats


@intrinsic
def _moved(typing: Any, run: Any, distance: Any) -> Any:
    """The object that lies so many bytes further on."""
    return run(run, distance), lambda context, builder, _, given: cgutils.pointer_add(builder, *given)


@intrinsic
def _release(typing: Any, owner: Any) -> Any:
    """Free an array that a method has made and kept."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        kind = types.MemInfoPointer(types.voidptr)
        context.nrt.decref(builder, kind, builder.inttoptr(*given, context.get_value_type(kind)))
        return context.get_dummy_value()

    return types.none(owner), generate


def _outline(kind: Any, functions: list[Any]) -> Any:
    """A type in words that mean the same in any process. It adds the methods in it to `functions`."""
    if isinstance(kind, ObjectType):
        functions += kind.methods.values()
        fields = {name: _outline(inner, functions) for name, inner in kind.fields.items()}
        return kind.title, kind.checks_bounds, fields, kind.nearby, sorted(kind.variables), [*kind.methods]
    return [_outline(inner, functions) for inner in kind] if isinstance(kind, types.BaseTuple) else str(kind)
