"""Describe an object to compiled code: its type, which that is compiled for, and its values, as words."""

import ctypes
import struct
import weakref
from collections.abc import Hashable, Sequence
from types import MemberDescriptorType
from typing import Any

import numpy as np
from numba import typeof, types

from .copies import GENERATORS
from .marks import Common, is_compiled
from .objects import ObjectType, object_type
from .outside import Outside
from .source import reading_of, stored_by
from .trusted import is_trusted

STATE_ROOM = 6  # words for each generator's state, which come first
# What a word is: the same in every seat; an address among the seat's arrays, or among its words; or a note
# of what owns an array's memory.
PLAIN, IN_BLOCK, IN_WORDS, IN_FIRST_WORDS, OWNER = range(5)
_HALF_STEP = ctypes.cast(np.random.SFC64(0).ctypes.next_uint32, ctypes.c_void_p).value or 0
_GENERATOR = typeof(np.random.default_rng(0))
_array_types: dict[Hashable, Any] = {}  # Numba is slow to find one
_helper_versions: weakref.WeakKeyDictionary[Any, Hashable] = weakref.WeakKeyDictionary()
Words = list[tuple[int, int]]  # each with what it is


class Layout:
    """The `type` of a compiled object, and the `words` of its records, as `fields.py` reads them.

    Its own record begins at the byte `start`. An address among the words counts from their beginning.
    """

    def __init__(self, root: object, generators: Sequence[np.random.Generator], block: np.ndarray) -> None:
        self.generators, self.block = generators, range(first := block.ctypes.data, first + block.nbytes)
        self.words: Words = [(0, PLAIN)] * (STATE_ROOM * len(generators))
        self.objects: dict[int, tuple[Any, Words] | None] = {}
        self.type, ((self.start, _),) = self._value(root, None)

    def _value(self, value: Any, stored: frozenset[str] | None) -> tuple[Any, Words]:
        """Inside a reader's object, `stored` has the names of all the attributes that their code sets."""
        if type(value) is float:
            return types.float64, [(struct.unpack("q", struct.pack("d", value))[0], PLAIN)]
        if type(value) in (int, bool) and abs(value) < 2**63:
            return types.int64 if type(value) is int else types.boolean, [(value, PLAIN)]
        if type(value) is np.ndarray and value.dtype.kind in "biuf":
            flags, address = value.flags, value.ctypes.data
            key = value.dtype, value.ndim, flags.c_contiguous, flags.f_contiguous, flags.writeable
            if key not in _array_types:
                _array_types[key] = typeof(value)
            sizes = [(size, PLAIN) for size in value.shape + value.strides]
            return _array_types[key], [(0, OWNER), (address, IN_BLOCK * (address in self.block)), *sizes]
        if is_compiled(value):
            return self._object(value, stored)
        if value is None:
            return types.none, [(0, PLAIN)]
        if isinstance(value, tuple):
            items = [self._value(item, stored) for item in value]
            return types.Tuple([kind for kind, _ in items]), [word for _, words in items for word in words]
        if isinstance(value, np.integer | np.floating | np.bool_):
            return typeof(value), [(struct.unpack("q", value.tobytes().ljust(8, b"\0"))[0], PLAIN)]
        for number, rng in enumerate(self.generators):
            if value is rng:
                return _GENERATOR, [(8 * STATE_ROOM * number, IN_WORDS), (_HALF_STEP, PLAIN)]
        if isinstance(value, int | float) and abs(value) < 2**63:  # a subclass, such as an enumeration
            return self._value(int(value) if isinstance(value, int) else float(value), stored)
        raise _Unsupported(_advice(value))

    def _object(self, value: object, stored: frozenset[str] | None) -> tuple[Any, Words]:
        if id(value) in self.objects:
            if (known := self.objects[id(value)]) is None:
                raise _Unsupported("refers back to the object that holds it; pass what it needs as arguments")
            return known
        self.objects[id(value)] = None
        cls: Any = type(value)
        own, reading, fields, left_out = vars(value), reading_of(cls), {}, {}
        version: Hashable = tuple([method.__code__ for method in reading.methods.values()])
        if stored is not None or not is_trusted(value):
            outside = _outside_of(cls)
            version, stored = (
                (version, outside.fingerprint()),
                stored_by(outside.functions).union(stored or ()),
            )
        for name, item in sorted((reading.body | own).items()):
            if name != "_compiled" and (name in own or name not in reading.methods):
                try:
                    fields[name] = self._value(
                        getattr(value, name, None) if type(item) is MemberDescriptorType else item, stored
                    )
                except _Unsupported as why:
                    left_out[name] = str(why)
            elif isinstance(item, staticmethod | classmethod):
                left_out[name] = f"is a {type(item).__name__}; make it an ordinary method"
        kinds = tuple((name, kind) for name, (kind, _) in fields.items())
        variables = reading.stored.union(stored or ())
        nearby = tuple(
            (name, words[0][0] // 8 - len(self.words))
            for name, (kind, words) in fields.items()
            if isinstance(kind, ObjectType) and words[0][1] == IN_WORDS and name not in variables
        )
        kind = object_type(
            cls, version, kinds, variables, nearby, tuple(left_out.items()), stored is not None
        )
        found = kind, [(8 * len(self.words), IN_FIRST_WORDS if isinstance(value, Common) else IN_WORDS)]
        for _, words in fields.values():
            self.words += words
        self.objects[id(value)] = found
        return found


class _Unsupported(Exception):
    """Why compiled code cannot hold a value. That is an error only if a compiled method uses it."""


def _advice(value: object) -> str:
    if isinstance(value, GENERATORS):
        return f"is a {type(value).__name__}; use numpy.random.default_rng()"
    if isinstance(value, str):
        return "is a string; use a number or a boolean"
    if callable(value):
        return "is a function; make it a method"
    if hasattr(value, "__dict__") and not hasattr(value, "__len__"):
        return f"is a {type(value).__name__}, which is not marked @compiled"
    return f"is of type {type(value).__name__}; use a number of 64 bits or a NumPy array of them"


def _outside_of(cls: type) -> Outside:
    """What compiling a reader's class would freeze. A helper that has frozen an old value is renewed."""
    outside = Outside([cls])
    if outside.generators:
        raise ValueError(
            f"cannot compile {cls.__name__}: {outside.user_of_generator()} draws from a global generator, "
            "which compiled code cannot seed. Draw from the rng that start, act or advance is given"
        )
    for helper in reversed([value for value in outside.values if hasattr(value, "recompile")]):
        version = Outside([], [helper.py_func]).fingerprint()
        if _helper_versions.get(helper) != version:
            helper.recompile()
            _helper_versions[helper] = version
    return outside
