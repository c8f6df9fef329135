"""Compile a `lanewise` function, by calling it on stand-ins that write LLVM's instructions.

The function becomes one loop with no temporary arrays. The last entries take one step too, under a mask, so
seven arms cost no more than eight. A compiler's own vectoriser would take them one by one.

Given matrices of eight columns in place of vectors, it does the same for each column at once. A number may
then be eight numbers, and a flag that it returns is true if it is for any column.
"""

import typing
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from .lanes import LANES
from .traced import DOUBLES, FLAGS, INDEX, PLACES, WORD, Traced, call, spread

MATRIX, EACH_COLUMN = types.float64[:, ::1], types.UniTuple(types.float64, LANES)
FEW = 4  # so many entries go one by one, since a vector is slow to read just after its parts were written


def compile_lanewise(function: Callable[..., Any]) -> None:
    """Let compiled code call the function. Unsigned words stay so, and any other number becomes a double."""
    hint = typing.get_type_hints(function)["return"]

    def typer(*given: Any) -> Any:
        number = EACH_COLUMN if any(map(_is_matrix, given)) else types.float64
        kinds = {float: number, int: types.int64, bool: types.boolean, type(None): types.none}
        return kinds.get(hint) or types.Tuple([kinds[item] for item in typing.get_args(hint)])

    typer.__wrapped__ = function  # type: ignore[attr-defined] # for its signature
    type_callable(function)(lambda context: typer)

    @lower_builtin(function, types.VarArg(types.Any))
    def lower(context: Any, do: Any, signature: Any, arguments: Any) -> Any:
        return Loop(context, do, function, signature, arguments).run()


def _is_matrix(kind: Any) -> bool:
    return isinstance(kind, types.Array) and kind.ndim == 2


class Loop:
    """A step takes, from `start` on, the entries in `mask`. With no mask it takes one entry, or one row."""

    def __init__(self, context: Any, do: Any, function: Any, signature: Any, arguments: Any) -> None:
        self.context, self.do, self.function, self.returned = context, do, function, signature.return_type
        self.arguments = [*zip(signature.args, arguments)]
        self.result = cgutils.alloca_once(do, context.get_value_type(self.returned), zfill=True)

    def run(self) -> Any:
        do, length = self.do, self._length()
        if any(_is_matrix(kind) for kind, _ in self.arguments):
            self._one_by_one(length)
            return do.load(self.result)
        with do.if_else(do.icmp_unsigned("<=", length, WORD(FEW))) as (few, more):
            with few:
                self._one_by_one(length)
            with more, do.if_else(do.icmp_unsigned("<=", length, WORD(LANES))) as (one_step, several):
                with one_step:  # apart, so that nothing need be carried from step to step
                    self._by_lanes(length, 0)
                with several:
                    self._by_lanes(length, do.and_(do.sub(length, WORD(1)), WORD(-LANES)))
        return do.load(self.result)

    def _one_by_one(self, length: Any) -> None:
        self.slots: list[Any] = []
        self.before = self.do.block
        with cgutils.for_range(self.do, length) as loop:
            self._step(loop.index, None)

    def _by_lanes(self, length: Any, whole: Any) -> None:
        do, self.slots, self.before = self.do, [], self.do.block
        do.branch(first := do.append_basic_block())
        do.position_at_end(first)
        if whole:
            with cgutils.for_range_slice(do, WORD(0), whole, WORD(LANES)) as (start, _):
                self._step(start, FLAGS([1] * LANES))
        start = whole or WORD(0)
        self._step(start, do.icmp_signed("<", PLACES, spread(do, do.sub(length, start))))

    def _step(self, start: Any, mask: Any) -> None:
        self.start, self.mask, self.slots_taken = start, mask, 0
        outcome = self.function(*(self._take(kind, value) for kind, value in self.arguments))
        self.do.store(self._give(outcome, self.returned), self.result)

    def slot(self, first: Any) -> Any:
        """The next place in which a reduction keeps something between steps."""
        if self.slots_taken == len(self.slots):
            self.slots.append(cgutils.alloca_once(self.do, first.type))
            with self.do.goto_block(self.before):
                self.do.store(first, self.slots[-1])
        self.slots_taken += 1
        return self.slots[self.slots_taken - 1]

    def _length(self) -> Any:
        do, context = self.do, self.context
        length, *others = (
            do.extract_value(context.make_array(kind)(context, do, value).shape, 0)
            for kind, value in self.arguments
            if isinstance(kind, types.Array)
        )
        for other in others if context.enable_boundscheck else ():
            self._require(other, length)
        return length

    def _require(self, length: Any, wanted: Any) -> None:
        with cgutils.if_unlikely(self.do, self.do.icmp_signed("!=", length, wanted)):
            self.context.call_conv.return_user_exc(self.do, IndexError, ("the vectors differ in length",))

    def _take(self, kind: Any, value: Any) -> Traced:
        do, context, number = self.do, self.context, getattr(kind, "dtype", kind)
        wanted = number if number == types.uint64 else types.float64
        if kind == EACH_COLUMN:
            return Traced(self, _vector_of(do, cgutils.unpack_tuple(do, value)))
        if not isinstance(kind, types.Array):
            return Traced(self, context.cast(do, value, number, wanted))
        array = context.make_array(kind)(context, do, value)

        def address(*place: Any) -> Any:
            return cgutils.get_item_pointer(context, do, kind, array, place)

        def entry(place: Any) -> Any:
            return context.cast(do, context.unpack_value(do, number, address(place)), number, wanted)

        if _is_matrix(kind):
            if kind != MATRIX:
                raise TypeError("a matrix must be contiguous, and of doubles")
            self._require(do.extract_value(array.shape, 1), WORD(LANES))
            home = do.bitcast(address(self.start, WORD(0)), DOUBLES.as_pointer())
            return Traced(self, do.load(home, align=8), home)
        home = address(self.start) if kind.layout == "C" and number == wanted else None
        if self.mask is None:
            return Traced(self, entry(self.start), home)
        if home is None:
            places = do.select(self.mask, do.add(spread(do, self.start), PLACES), PLACES.type(None))
            entries = [entry(do.extract_element(places, WORD(lane))) for lane in range(LANES)]
            return Traced(self, _vector_of(do, entries))
        zeros = ir.VectorType(context.get_value_type(wanted), LANES)(None)
        home, name = do.bitcast(home, zeros.type.as_pointer()), "v8f64" if zeros.type == DOUBLES else "v8i64"
        values = call(do, f"llvm.masked.load.{name}.p0", zeros.type, home, INDEX(8), self.mask, zeros)
        return Traced(self, values, home)

    def _give(self, outcome: Any, kind: Any) -> Any:
        do, context = self.do, self.context
        if outcome is None:
            return context.get_dummy_value()
        if isinstance(outcome, tuple):
            return context.make_tuple(do, kind, [*map(self._give, outcome, kind)])
        if kind == EACH_COLUMN:
            return cgutils.pack_array(do, [do.extract_element(outcome.value, WORD(n)) for n in range(LANES)])
        if outcome.value.type == FLAGS:
            return cgutils.is_true(do, do.bitcast(outcome.value, ir.IntType(LANES)))
        return outcome.value


def _vector_of(do: Any, items: list[Any]) -> Any:
    vector = ir.VectorType(items[0].type, LANES)(ir.Undefined)
    for lane, item in enumerate(items):
        vector = do.insert_element(vector, item, WORD(lane))
    return vector
