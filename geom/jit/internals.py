"""All that relies on Numba's private code. It is imported only on the releases that were tested.

Kernels are kept in geom's own cache. Steps are compiled only as far as LLVM's intermediate form,
where Numba would optimise each and make machine code for it, and do both again in every caller.
Passes that no kernel needs are left out. None of this changes a result.
"""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core import caching, codegen, compiler, serialize
from numba.core.runtime import rtsys
from numba.core.types.misc import unliteral

from geom.core.collector import collector_paused
from geom.jit import cache
from geom.jit.progress import PROGRESS
from geom.jit.structs import struct_in

_UNUSED_PASSES = {
    "WithLifting",
    "InlineClosureLikes",
    "RewriteSemanticConstants",
    "DeadBranchPrune",
    "MakeFunctionToJitFunction",
    "InlineInlinables",
    "FindLiterallyCalls",
    "LiteralUnroll",
    "LiteralPropagationSubPipelinePass",
    "InlineOverloads",
    "NopythonRewrites",
}
"""They serve closures, comprehensions, `with` and array expressions, which no kernel has."""


def compile_kernel(function: Callable[..., Any], **options: object) -> Any:
    compiled = numba.njit(
        function, pipeline_class=_KernelCompiler, no_cfunc_wrapper=True, **options
    )
    if os.path.exists(function.__code__.co_filename):
        compiled._cache = _KernelCache(function)
    return compiled


class _KernelCache(caching.NullCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        # Now, since the files may be edited between the import and the first call.
        self._sources = cache.fingerprint(function.__code__.co_filename)

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # Numba's cache refreshes the whole context, which is slower.
        if content := cache.load(self._name(signature, context.codegen())):
            with suppress(Exception):  # Unpickling can raise anything.
                return compiler.CompileResult._rebuild(context, *pickle.loads(content))
        cache.announce_compile()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:  # Those are addresses in this process.
            cache.save(self._name(signature, compiled.codegen), serialize.dumps(compiled._reduce()))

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


class _Compiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        manager.passes = [each for each in manager.passes if each[0].__name__ not in _UNUSED_PASSES]
        manager.finalize()
        return [manager]


class _KernelCompiler(_Compiler):
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _KernelLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        with collector_paused(), PROGRESS.of(function.__name__):
            return super().compile_extra(function)


class _StepCompiler(_Compiler):
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _StepLibrary(self.state.targetctx.codegen(), function.__qualname__)
        PROGRESS.advance()
        return super().compile_extra(function)


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class _KernelLibrary(_Library):
    """It is optimised once, as a whole, where Numba would go over it three times."""

    def add_linking_library(self, library: Any) -> None:
        if library not in self._linking_libraries:
            super().add_linking_library(library)
            for callee in getattr(library, "callees", ()):
                self.add_linking_library(callee)

    def _optimize_final_module(self) -> None:
        manager, builder = self._codegen._module_pass_manager(opt=2)
        manager.run(self._final_module, builder)


class _StepLibrary(_Library):
    """It holds one function, and only lists those that it calls. A kernel links each in once."""

    def __init__(self, generator: Any, name: str) -> None:
        super().__init__(generator, name)
        self.callees: list[Any] = []

    def add_linking_library(self, library: Any) -> None:
        self.callees.append(library)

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
