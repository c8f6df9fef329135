"""What a `lanewise` function gets in place of an array or a number while it is compiled."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils

from .lanes import LANES

INDEX, WORD, DOUBLE, FLAG = ir.IntType(32), ir.IntType(64), ir.DoubleType(), ir.IntType(1)
WORDS, DOUBLES, FLAGS = (ir.VectorType(kind, LANES) for kind in (WORD, DOUBLE, FLAG))
PLACES = WORDS([*range(LANES)])


def call(do: Any, name: str, returned: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(returned, [argument.type for argument in arguments])
    return do.call(cgutils.get_or_insert_function(do.module, kind, name), arguments)


def spread(do: Any, value: Any) -> Any:
    if isinstance(value.type, ir.VectorType):
        return value
    first = do.insert_element(ir.VectorType(value.type, LANES)(ir.Undefined), value, WORD(0))
    return do.shuffle_vector(first, first, ir.VectorType(INDEX, LANES)(None))


def _choice(test: str) -> Callable[..., Any]:
    """A NaN as the first argument stays one."""
    return lambda do, one, other: do.select(do.fcmp_ordered(test, other, one), other, one)


def _function(name: str) -> Callable[..., Any]:
    return lambda do, value: call(do, f"llvm.{name}.{'v8' * (value.type == DOUBLES)}f64", value.type, value)


_Do, _lesser, _greater = ir.IRBuilder, _choice("<"), _choice(">")
_ON_DOUBLES: dict[Any, Callable[..., Any]] = {
    np.add: _Do.fadd,
    np.subtract: _Do.fsub,
    np.multiply: _Do.fmul,
    np.divide: _Do.fdiv,
    np.minimum: _lesser,
    np.maximum: _greater,
    np.less: lambda do, *pair: do.fcmp_ordered("<", *pair),
    np.greater: lambda do, *pair: do.fcmp_ordered(">", *pair),
    np.absolute: _function("fabs"),
    np.ceil: _function("ceil"),
    np.sqrt: _function("sqrt"),
}
_ON_WORDS: dict[Any, Callable[..., Any]] = {
    np.add: _Do.add,
    np.multiply: _Do.mul,
    np.bitwise_or: _Do.or_,
    np.bitwise_xor: _Do.xor,
    np.left_shift: _Do.shl,
    np.right_shift: _Do.lshr,
}


class Traced(np.lib.mixins.NDArrayOperatorsMixin):
    """A number, or eight entries of an array that lie at `home`. Arithmetic on it writes instructions.

    A reduction gives its result for the entries so far. The compiler drops that from all steps but the last.
    """

    def __init__(self, loop: Any, value: Any, home: Any = None) -> None:
        self.loop, self.do, self.value, self.home = loop, loop.do, value, home

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, out: Any = (), dtype: Any = None) -> Any:
        do, kinds = self.do, [each.value.type for each in inputs if isinstance(each, Traced)]
        if WORDS in kinds or WORD in kinds:
            operation, values = _ON_WORDS[ufunc], [getattr(x, "value", None) or WORD(int(x)) for x in inputs]
        else:
            operation, values = _ON_DOUBLES[ufunc], [*map(self._as_double, inputs)]
        if any(isinstance(kind, ir.VectorType) for kind in kinds):
            values = [spread(do, value) for value in values]
        result = Traced(self.loop, operation(do, *values))
        for target in out:
            target[:] = result
        return out[0] if out else result

    def _as_double(self, given: Any) -> Any:
        if not isinstance(given, Traced):
            return DOUBLE(float(given))
        if given.value.type in (FLAG, FLAGS):
            return self.do.select(given.value, given.like(DOUBLE(1.0)), given.like(DOUBLE(0.0)))
        return given.value

    def like(self, constant: Any) -> Any:
        """The constant, as many times as this holds numbers."""
        is_vector = isinstance(self.value.type, ir.VectorType)
        return ir.VectorType(constant.type, LANES)([constant] * LANES) if is_vector else constant

    def __setitem__(self, everywhere: slice, given: "Traced") -> None:
        if self.home is None:
            raise TypeError("only a contiguous array of doubles can be filled")
        self.value, mask = self._as_double(given), self.loop.mask
        if mask is None:
            self.do.store(self.value, self.home, align=8)
        else:
            call(self.do, "llvm.masked.store.v8f64.p0", ir.VoidType(), self.value, self.home, INDEX(8), mask)

    def __bool__(self) -> bool:
        raise TypeError("a lanewise function cannot branch")

    def view(self, dtype: Any) -> "Traced":
        kind = self.like(DOUBLE(0.0) if dtype is np.float64 else WORD(0)).type
        return Traced(self.loop, self.do.bitcast(self.value, kind))

    def sum(self) -> "Traced":
        do, loop, nothing = self.do, self.loop, self.like(DOUBLE(-0.0))  # it changes no number, even −0
        if loop.mask is not None:
            before = do.load(slot := loop.slot(nothing))
            do.store(sums := do.select(loop.mask, do.fadd(before, self.value), before), slot)
            return Traced(loop, _fold(do, sums, _Do.fadd))
        # Eight sums take the steps in turn. Folding gives the same bits whichever of them is first by then.
        first, *others = map(do.load, slots := [loop.slot(nothing) for _ in range(LANES)])
        turned = [*others, do.fadd(first, self.value)]
        for value, slot in zip(turned, slots):
            do.store(value, slot)
        while half := len(turned) // 2:
            turned = [*map(do.fadd, turned[:half], turned[half:])]
        return Traced(loop, turned[0])

    def min(self) -> "Traced":
        least, _ = self._least_in_each_lane()
        return Traced(self.loop, least if self.loop.mask is None else _fold(self.do, least, _lesser))

    def argmin(self) -> "Traced":
        do, loop, (least, is_less) = self.do, self.loop, self._least_in_each_lane()
        here = loop.start if loop.mask is None else do.add(spread(do, loop.start), PLACES)
        before = do.load(slot := loop.slot(self.like(WORD(0))))
        do.store(places := do.select(is_less, here, before), slot)
        if loop.mask is None:
            return Traced(loop, places)
        is_least = do.fcmp_ordered("==", least, spread(do, _fold(do, least, _lesser)))
        if isinstance(loop.start, ir.Constant):  # the only step, so a lane is a place
            return Traced(loop, do.zext(do.cttz(do.bitcast(is_least, ir.IntType(LANES)), FLAG(1)), WORD))
        candidates = do.select(is_least, places, self.like(WORD(-1)))
        return Traced(loop, call(do, "llvm.vector.reduce.umin.v8i64", WORD, candidates))

    def _least_in_each_lane(self) -> tuple[Any, Any]:
        do, slot = self.do, self.loop.slot(self.like(DOUBLE(math.inf)))
        values, before = _greater(do, self.like(DOUBLE(-math.inf)), self.value), do.load(slot)
        is_less = do.fcmp_ordered("<", values, before)
        if self.loop.mask is not None:
            is_less = do.and_(self.loop.mask, is_less)
        do.store(least := do.select(is_less, values, before), slot)
        return least, is_less


def _fold(do: Any, values: Any, combine: Callable[..., Any]) -> Any:
    while half := values.type.count // 2:
        parts = (ir.VectorType(INDEX, half)([*range(start, start + half)]) for start in (0, half))
        values = combine(do, *(do.shuffle_vector(values, values, part) for part in parts))
    return do.extract_element(values, WORD(0))
