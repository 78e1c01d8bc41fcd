"""Compiles kernels and steps, and keeps kernels in geom's own cache.

This, `passes`, `swaps` and `libraries` rely on Numba's private code. So pyproject.toml admits only
the releases that they were tested on.
"""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core import caching, compiler, serialize
from numba.core.runtime import rtsys
from numba.core.types.misc import unliteral

from geom.core.collector import collector_paused
from geom.jit import cache
from geom.jit.libraries import KernelLibrary, StepLibrary, load_units, second_thread
from geom.jit.passes import Pipeline, lower_kernel, lower_step
from geom.jit.progress import PROGRESS
from geom.jit.structs import struct_in
from geom.jit.swaps import swapped_in


def compile_kernel(function: Callable[..., Any], **options: object) -> Any:
    compiled = numba.njit(
        function, pipeline_class=_KernelCompiler, no_cfunc_wrapper=True, **options
    )
    if os.path.exists(function.__code__.co_filename):
        compiled._cache = _KernelCache(function)
    compiled.get_call_template = _refuse_call
    return compiled


def _refuse_call(*arguments: object) -> None:
    """The caller's file in the cache would lack the units of a kernel that came from there."""
    raise TypeError("only Python may call a kernel. Make it a step.")


class _KernelCache(caching.NullCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        # Now, since the files may be edited between the import and the first call.
        self._sources = cache.fingerprint(function.__code__.co_filename)

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # Numba's cache refreshes the whole context, which is slower.
        if content := cache.load(self._name(signature, context.codegen())):
            with suppress(Exception):  # Unpickling can raise anything.
                units, kernel = pickle.loads(content)
                load_units(context.codegen(), units)
                return compiler.CompileResult._rebuild(context, *kernel)
        cache.announce_compile()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:  # Those are addresses in this process.
            content = serialize.dumps((compiled.library.units, compiled._reduce()))
            cache.save(self._name(signature, compiled.codegen), content)

    def _name(self, signature: Any, generator: Any) -> str:
        function = self._function
        closure = [serialize.dumps(cell.cell_contents) for cell in function.__closure__ or ()]
        code = self._sources, function.__module__, function.__code__.co_firstlineno, closure
        arguments = [(each, struct_in(each)) for each in signature]
        key = code, arguments, generator.magic_tuple(), numba.__version__, sys.version
        return f"{function.__name__}-{hashlib.sha256(repr(key).encode()).hexdigest()[:24]}"


def compile_step(function: Callable[..., Any], **options: object) -> Any:
    options |= {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    compiled = numba.njit(function, pipeline_class=_StepCompiler, **options)
    template = compiled.get_call_template
    # Numba would compile it anew for each constant that it is called with.
    compiled.get_call_template = lambda args, named: template([*map(unliteral, args)], named)
    return compiled


class _KernelCompiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Pipeline]:
        return [Pipeline(lower_kernel)]

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = KernelLibrary(self.state.targetctx.codegen(), function.__qualname__)
        with collector_paused(), swapped_in(), second_thread(), PROGRESS.of(function.__name__):
            return super().compile_extra(function)


class _StepCompiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Pipeline]:
        return [Pipeline(lower_step)]

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = StepLibrary(self.state.targetctx.codegen(), function.__qualname__)
        PROGRESS.advance()
        return super().compile_extra(function)
