"""NumPy's SFC64 generator in LLVM's own instructions, so that a draw needs no call."""

from typing import Any

from llvmlite import ir

from .hints import keep_apart

WORD, DOUBLE = ir.IntType(64), ir.DoubleType()


def sfc64_step(builder: Any, gives_double: bool) -> Any:
    """The address of a function that takes NumPy's step of an SFC64 generator, and that will be inlined."""
    name, kind = ("sfc64_double", DOUBLE) if gives_double else ("sfc64_word", WORD)
    return builder.ptrtoint(builder.module.globals.get(name) or _sfc64(builder.module, name, kind), WORD)


def _sfc64(module: Any, name: str, kind: Any) -> Any:
    step = ir.Function(module, ir.FunctionType(kind, [WORD]), name)
    step.linkage = "internal"
    step.attributes.add("alwaysinline")
    do = ir.IRBuilder(step.append_basic_block())
    places = [do.gep(do.inttoptr(step.args[0], WORD.as_pointer()), [WORD(n)]) for n in range(4)]
    a, b, c, counter = map(do.load, places)
    word, rotated = do.add(do.add(a, b), counter), do.or_(do.shl(c, WORD(24)), do.lshr(c, WORD(40)))
    state = (
        do.xor(b, do.lshr(b, WORD(11))),
        do.mul(c, WORD(9)),
        do.add(rotated, word),
        do.add(counter, WORD(1)),
    )
    for value, place in zip(state, places):
        keep_apart(do.store(value, place), "generator")
    for value in a, b, c, counter:
        keep_apart(value, "generator")
    do.ret(word if kind == WORD else do.fmul(do.sitofp(do.lshr(word, WORD(11)), DOUBLE), DOUBLE(2.0**-53)))
    return step
