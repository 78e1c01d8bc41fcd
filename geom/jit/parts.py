"""Compiles the parts of a kernel no further than the kernel needs them.

Numba optimises every function and makes machine code for it, and does both again in each caller.
Python never calls a part, so here a part stops at LLVM's intermediate form, and only the kernel
that holds it goes on. That halves the first compile. It changes no result: should Numba rename
what is overridden here, the compile is only slow again.
"""

from collections.abc import Callable
from typing import Any

import numba
from numba.core import codegen, compiler
from numba.core.types.misc import unliteral


def part(function: Callable[..., Any], **options: object) -> Any:
    compiled = numba.njit(no_cpython_wrapper=True, pipeline_class=_Compiler, **options)(function)
    template = compiled.get_call_template
    # Numba would compile it anew for each constant that it is called with.
    compiled.get_call_template = lambda args, named: template([*map(unliteral, args)], named)
    return compiled


class _Compiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _Library(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    @property
    def codegen(self) -> Any:
        return _WithoutCode(self._codegen)


class _WithoutCode:
    """A code generator that stores nothing in machine code, since there is none."""

    def __init__(self, real: Any) -> None:
        self._real = real

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def set_env(self, name: str, environment: object) -> None:
        pass
