"""How compiled code reads and writes an attribute. `layout.py` writes the same words from Python.

| A value that is | takes the words |
|---|---|
| a number | itself |
| an object | the address of its record |
| an array | what owns its memory, if compiled code made it; its address; its shape; its strides |
| a generator | the address of its state; NumPy's function for half a word |
| a tuple | those of its items |
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.np.arrayobj import populate_array

from .hints import keep_apart
from .sfc64 import WORD, sfc64_step

_SOURCE = types.NumPyRandomBitGeneratorType("bit_generator")


def words_of(kind: Any) -> int:
    if isinstance(kind, types.BaseTuple):
        return sum(map(words_of, kind))
    if isinstance(kind, types.Array):
        return 2 + 2 * kind.ndim
    return 2 if isinstance(kind, types.NumPyRandomGeneratorType) else 1


class Field:
    """One that no code sets `is_fixed`, and then the compiler may read it whenever it likes."""

    def __init__(self, context: Any, builder: Any, record: Any, place: int, is_fixed: bool) -> None:
        self.context, self.builder, self.record = context, builder, record
        self.place, self.is_fixed = place, is_fixed

    def read(self, kind: Any) -> Any:
        context, builder = self.context, self.builder
        if isinstance(kind, types.BaseTuple):
            return context.make_tuple(builder, kind, list(map(self.read, kind)))
        if isinstance(kind, types.Array):
            array = context.make_array(kind)(context, builder)
            owner, data = self._load(array.meminfo.type), self._load(array.data.type)
            shape, strides = ([self._load(WORD) for _ in range(kind.ndim)] for _ in range(2))
            size = context.get_abi_sizeof(data.type.pointee)
            populate_array(array, data, shape, strides, size, None if self.is_fixed else owner)
            return array._getvalue()
        if isinstance(kind, types.NumPyRandomGeneratorType):
            rng, source = context.make_helper(builder, kind), context.make_helper(builder, _SOURCE)
            source.state, source.fnptr_next_uint32 = self._load(WORD), self._load(WORD)
            source.fnptr_next_uint64, source.fnptr_next_double = (
                sfc64_step(builder, each) for each in (False, True)
            )
            rng.bit_generator = source._getvalue()
            return rng._getvalue()
        return context.data_model_manager[kind].from_data(builder, self._load(context.get_data_type(kind)))

    def write(self, kind: Any, value: Any) -> None:
        context, builder = self.context, self.builder
        if isinstance(kind, types.BaseTuple):
            for index, inner in enumerate(kind):
                self.write(inner, builder.extract_value(value, index))
            return
        if isinstance(kind, types.Array):
            array = context.make_array(kind)(context, builder, value)
            sizes = (cgutils.unpack_tuple(builder, each, kind.ndim) for each in (array.shape, array.strides))
            words = [array.meminfo, array.data, *next(sizes), *next(sizes)]
        elif isinstance(kind, types.NumPyRandomGeneratorType):
            source = context.make_helper(
                builder, _SOURCE, context.make_helper(builder, kind, value).bit_generator
            )
            words = [source.state, source.fnptr_next_uint32]
        else:
            words = [context.data_model_manager[kind].as_data(builder, value)]
        for word in words:
            keep_apart(builder.store(word, self._next(word.type)), f"word {self.place}")

    def _next(self, kind: Any) -> Any:
        self.place += 1
        address = cgutils.gep_inbounds(self.builder, self.record, self.place - 1)
        return self.builder.bitcast(address, kind.as_pointer())

    def _load(self, kind: Any) -> Any:
        value = self.builder.load(self._next(kind))
        if self.is_fixed:
            value.set_metadata("invariant.load", self.builder.module.add_metadata([]))
        else:
            keep_apart(value, f"word {self.place}")
        return value
