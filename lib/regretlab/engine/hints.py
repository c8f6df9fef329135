"""What LLVM is told about the library's own methods, and could not find out for itself."""

from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, ir
from numba.core.lowering import Lower
from numba.extending import lower_builtin, type_callable

from .marks import fetch_soon
from .traced import call


def keep_apart(access: Any, region: str) -> None:
    """Promise that a load or a store touches nothing that one in another region does."""
    module = access.module
    kind = module.add_metadata([region, module.add_metadata(["regretlab"]), llvm.IntType(64)(0)])
    access.set_metadata("tbaa", module.add_metadata([kind, kind, llvm.IntType(64)(0)]))


class HintingLower(Lower):
    """Writes a method's instructions as Numba does, with two changes.

    Arrays of different types never overlap. And a variable index is refused if it is negative, since one test
    of `arm` is cheaper than allowing for that in each use.
    """

    def lower_inst(self, statement: Any) -> None:
        access = statement.value if isinstance(statement, ir.Assign) else statement
        if isinstance(access, ir.SetItem) or getattr(access, "op", None) == "getitem":
            self._refuse_negative(self.typeof(access.index.name), self.loadvar(access.index.name))
        block, known = self.builder.block, len(self.builder.block.instructions)
        super().lower_inst(statement)
        if isinstance(access, ir.SetItem) or getattr(access, "op", None) in ("getitem", "static_getitem"):
            array = self.typeof((access.target if isinstance(access, ir.SetItem) else access.value).name)
            for step in block.instructions[known:] if isinstance(array, types.Array) else ():
                if step.opname in ("load", "store") and _is_entry(step.operands[-1]):
                    keep_apart(step, str(array.dtype))

    def _refuse_negative(self, kind: Any, index: Any) -> None:
        if isinstance(kind, types.BaseTuple):
            for each in zip(kind, cgutils.unpack_tuple(self.builder, index, len(kind))):
                self._refuse_negative(*each)
        elif kind == types.int64:
            with cgutils.if_unlikely(self.builder, cgutils.is_neg_int(self.builder, index)):
                self.call_conv.return_user_exc(self.builder, IndexError, ("an index is negative",))


def _is_entry(address: Any) -> bool:
    """Whether an address is not that of a local variable."""
    while getattr(address, "opname", None) in ("getelementptr", "bitcast"):
        address = address.operands[0]
    return not isinstance(address, llvm.AllocaInstr)


@type_callable(fetch_soon)
def _type_fetch(context: Any) -> Any:
    return lambda matrix, row, column: types.none


@lower_builtin(fetch_soon, types.Array, types.int64, types.int64)
def _lower_fetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    matrix = context.make_array(kind := signature.args[0])(context, builder, arguments[0])
    address = cgutils.get_item_pointer(context, builder, kind, matrix, arguments[1:])
    to_read_as_data = map(llvm.IntType(32), (0, 3, 1))
    call(
        builder,
        "llvm.prefetch.p0",
        llvm.VoidType(),
        builder.bitcast(address, cgutils.voidptr_t),
        *to_read_as_data,
    )
    return context.get_dummy_value()
