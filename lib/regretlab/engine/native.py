"""Play run after run on fresh copies of an object, without leaving machine code."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numba import typeof, types
from numba.core import cgutils
from numba.extending import intrinsic

from .caching import key_of
from .copies import ALIGNMENT, Prototype
from .functions import compiled_function, dispatcher_of
from .layout import IN_BLOCK, IN_FIRST_WORDS, IN_WORDS, OWNER, STATE_ROOM, Layout
from .marks import jitable
from .objects import ObjectType
from .streams import WORDS, Words
from .workers import LAST_SEAT, PLAYED, ROUND, SEAT, STOP

__all__ = ["Repeater", "compiled_function"]

SEATED_BYTES = 2**23  # more would not stay in the processor's cache
_drivers: dict[Any, Callable[..., None]] = {}


class Repeater:
    """``repeater(first, rounds, seeds)`` plays a run for each row of seeds. One serves one thread.

    A run is ``start()`` on a copy of the object, then ``choose(t)`` and ``settle(run, t)`` for each round.
    Several runs take these steps in turn, each in its own seat, so that the processor can overlap them.
    An object that `is_lone` never has more than one seat, and needs less code.

    A seat has the records of its objects and a block for their arrays, which are put back between runs.
    Results come out through the arrays in `outputs`, which are not copied. Each run seeds its `generators`.
    """

    def __init__(
        self,
        original: object,
        generators: Sequence[np.random.Generator],
        status: np.ndarray,
        outputs: Sequence[np.ndarray],
        seats: int,
        is_lone: bool,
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
        if (kind := (layout.type, is_lone)) not in _drivers:
            signature = tuple(map(typeof, (0, 0, np.zeros((0, 0, 0), np.uint64), *self.fixed)))
            _drivers[kind] = _driver(*kind).compile(signature)
        self.driver = _drivers[kind]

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


def _driver(kind: ObjectType, is_lone: bool) -> Any:
    functions: list[Any] = []
    key = key_of(functions, (_outline(kind, functions), is_lone))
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
            if is_lone or (is_stored and seats == 1):  # one run has its own copy of the loop, if that is kept
                _take_turns(object_at(origin), stride, 1, first + group, rounds, status)
            else:
                _take_turns(object_at(origin), stride, seats, first + group, rounds, status)
            for seat in range(seats):
                for word in range(len(owners)):
                    _release(records[seat, owners[word]])

    return dispatcher_of(drive, key, nogil=True)


@jitable
def _take_turns(front: Any, stride: int, seats: int, first: int, rounds: int, status: Any) -> None:
    status[LAST_SEAT] = seats - 1
    for t in range(rounds):
        status[ROUND] = t
        if _read_afresh(status[STOP:]):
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
def _read_afresh(typing: Any, words: Any) -> Any:
    """The first word, which another thread may have set. A plain read could be moved out of its loop."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.load_atomic(context.make_array(words)(context, builder, *given).data, "monotonic", 8)

    return types.int64(words), generate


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
