"""Spare Numba from making machine code of each small method, only to inline it after."""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import NativeLowering

from .hints import HintingLower
from .safeguards import CarefulCompiler

# What each function needs of Python to raise an exception, by its symbol. It gets that as machine code.
_environments: dict[str, Any] = {}


class InliningCompiler(CarefulCompiler):
    """For functions that only other compiled functions call."""

    def compile_extra(self, func: Any) -> Any:
        self.state.library = _Unfinished(self.state.targetctx.codegen(), func.__qualname__)
        return super().compile_extra(func)

    def define_pipelines(self) -> list[Any]:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [
            (_Lowering if step is NativeLowering else step, name) for step, name in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(NativeLowering):
    _name = "lowering_with_hints"
    lowering_class = HintingLower


def connect_environments(library: Any) -> None:
    """Call this on the library into which the functions went."""
    for symbol in library._final_module.global_variables:
        if symbol.name in _environments:
            library.codegen.set_env(symbol.name, _environments[symbol.name])


class _Unfinished(JITCodeLibrary):
    @property
    def codegen(self) -> Any:
        return _Postponing(self._codegen)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Postponing:
    def __init__(self, codegen: Any) -> None:
        self.codegen = codegen

    def __getattr__(self, name: str) -> Any:
        return getattr(self.codegen, name)

    def set_env(self, symbol: str, environment: Any) -> None:
        _environments[symbol] = environment
