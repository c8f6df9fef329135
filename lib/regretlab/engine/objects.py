"""Plain Python objects as Numba values, so that each algorithm is written once.

In compiled code an object is the address of a record of words, and its type belongs to its class. A method
call compiles the class's own function and inlines it.
Arrays are borrowed from Python, and so need no reference counting.
"""

import functools
import inspect
import itertools
import re
import uuid
from collections.abc import Callable, Hashable
from types import FunctionType
from typing import Any, ClassVar

from numba import types
from numba.core import imputils
from numba.core.errors import TypingError
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload_attribute,
    overload_method,
    register_model,
)

from .fields import Field, words_of
from .inlining import InliningCompiler
from .safeguards import CarefulCompiler
from .sfc64 import WORD
from .source import class_body, function_behind

# With NumPy's error model a division has no branch that raises.
OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "forceinline": True,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "pipeline_class": InliningCompiler,
}


class ObjectType(types.Type):
    """Each class has a subclass of this, which carries its methods."""

    title: ClassVar[str]
    methods: ClassVar[dict[str, FunctionType]]
    checks_bounds: ClassVar[bool]
    nearby: ClassVar[dict[str, int]]  # how many words away each object is that it always holds
    left_out: ClassVar[dict[str, str]]  # why each attribute that compiled code cannot use is so

    def __init__(self, fields: tuple[tuple[str, Any], ...], variables: frozenset[str]) -> None:
        self.fields, self.variables = dict(fields), variables
        self.places = dict(
            zip(self.fields, itertools.accumulate(map(words_of, self.fields.values()), initial=0))
        )
        # The name goes into every symbol, so it must differ from any other, in stored code too.
        super().__init__(re.sub(r"\W", "_", f"{self.title}_{uuid.uuid4().hex[:12]}"))

    def field(self, context: Any, builder: Any, record: Any, name: str) -> Field:
        return Field(context, builder, record, self.places[name], name not in self.variables)


class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: ObjectType) -> None:
        super().__init__(manager, kind, WORD.as_pointer())


@functools.cache
def object_type(
    cls: type,
    version: Hashable,
    fields: tuple[tuple[str, Any], ...],
    variables: frozenset[str],
    nearby: tuple[tuple[str, int], ...],
    left_out: tuple[tuple[str, str], ...],
    check_bounds: bool,
) -> ObjectType:
    """A new type, and so a new compilation, whenever any argument is new. Code sets only the `variables`."""
    facts = {"title": cls.__name__, "nearby": dict(nearby), "left_out": dict(left_out), "methods": {}}
    kind = type("ObjectType", (ObjectType,), facts | {"checks_bounds": check_bounds})
    register_model(kind)(_Model)
    # A reader's array expressions vectorise only if each method is also optimised alone.
    options = OPTIONS | ({"boundscheck": True, "pipeline_class": CarefulCompiler} if check_bounds else {})
    for name, item in class_body(cls).items():
        if name not in dict(fields + left_out) and (function := function_behind(item)):
            attach = overload_attribute if isinstance(item, property) else overload_method
            kind.methods[name] = function  # type: ignore[attr-defined]
            attach(kind, name, strict=False, jit_options=options)(_choosing(function))
    return kind(fields, variables)


def _choosing(function: FunctionType) -> Callable[..., Any]:
    def choose(*arguments: Any, **keywords: Any) -> Any:
        return function

    choose.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    return choose


@infer_getattr
class _Attributes(AttributeTemplate):
    key = ObjectType

    def generic_resolve(self, kind: ObjectType, name: str) -> Any:
        if name in kind.fields:
            return kind.fields[name]
        why = kind.left_out.get(name, "is not set in __init__; set it there")
        raise TypingError(f"{kind.title}.{name} {why}")


@lower_getattr_generic(ObjectType)
def _get(context: Any, builder: Any, kind: ObjectType, record: Any, name: str) -> Any:
    if name in kind.nearby:
        return builder.gep(record, [WORD(kind.nearby[name])], inbounds=True)
    value = kind.field(context, builder, record, name).read(kind.fields[name])
    return imputils.impl_ret_borrowed(context, builder, kind.fields[name], value)


@lower_setattr_generic(ObjectType)
def _set(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    (kind, given), (record, value) = signature.args, arguments
    if name not in kind.variables:
        raise TypingError(f"{kind.title}.{name} is set from outside the players' classes; set it in a method")
    value = context.cast(builder, value, given, kept := kind.fields[name])
    context.nrt.incref(builder, kept, value)
    context.nrt.decref(builder, kept, kind.field(context, builder, record, name).read(kept))
    kind.field(context, builder, record, name).write(kept, value)
