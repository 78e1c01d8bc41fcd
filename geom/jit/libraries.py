"""From LLVM's intermediate form to machine code. It relies on Numba's private code.

Numba would optimise each step and make machine code for it, and do both again in every caller.
Here a small step stays as text, and is linked into its callers. A large one, which LLVM would not
inline, is a *unit*: it is compiled once, on a second thread, while Numba goes on to the next.
"""

import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

import llvmlite.binding as llvm
from numba.core import cgutils, codegen

_LARGE = 25_000
"""Characters of text, with those of the small steps that it calls."""
_SWITCH_INTERVAL = 1e-4
"""Seconds. The second thread needs the GIL for a moment after each of its many calls to LLVM."""

_helpers: list[ThreadPoolExecutor] = []
_loaded: set[str] = set()


@contextmanager
def second_thread() -> Iterator[None]:
    """Units are compiled as they are made. Any that it leaves is compiled when it is needed."""
    interval = sys.getswitchinterval()
    _helpers.append(ThreadPoolExecutor(1, thread_name_prefix="geom-compile"))
    try:
        sys.setswitchinterval(_SWITCH_INTERVAL)
        yield
    finally:
        sys.setswitchinterval(interval)
        _helpers.pop().shutdown(cancel_futures=True)


def load_units(generator: Any, units: dict[str, bytes]) -> None:
    """Put machine code in the process, by its symbol, for the kernel that is loaded next."""
    for symbol in units.keys() - _loaded:
        generator._engine._ee.add_object_file(llvm.ObjectFileRef.from_data(units[symbol]))
        _loaded.add(symbol)


class StepLibrary(codegen.CodeLibrary):  # type: ignore[misc]
    """It holds one function, and only lists those that it calls."""

    get_function = get_llvm_str = get_asm_str = None

    def __init__(self, generator: Any, name: str) -> None:
        super().__init__(generator, name)
        self.callees: dict[Any, None] = {}
        self.text = self.symbol = ""
        """Only a unit has a symbol."""
        self._module, self._code = None, b""

    def add_linking_library(self, library: Any) -> None:
        library._ensure_finalized()  # The second thread may not, since it lacks Numba's lock.
        self.callees[library] = None

    def add_ir_module(self, module: Any) -> None:
        self.text = cgutils.normalize_ir_text(str(module))

    def finalize(self) -> None:
        pass

    def make_unit_if_large(self, symbol: str) -> None:
        if sum(len(getattr(each, "text", "")) for each in _called_by(self, False)) > _LARGE:
            self.symbol = symbol
            with suppress(RuntimeError):  # No thread may start once the main one has ended.
                _helpers[-1].submit(self.machine_code)

    def machine_code(self) -> bytes:
        if not self._code:
            module = llvm.parse_assembly(self.text)
            _link_and_optimise(module, self)
            self._code = self.codegen._tm.emit_object(module)
        return self._code

    def _get_module_for_linking(self) -> Any:
        if self._module is None:
            text = self.text.replace("\ndefine i32 ", "\ndefine linkonce_odr i32 ")
            self._module = llvm.parse_assembly(text)
        return self._module


class KernelLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    def __init__(self, generator: Any, name: str) -> None:
        super().__init__(generator, name)
        self.enable_object_caching()
        self.callees: dict[Any, None] = {}
        self.units: dict[str, bytes] = {}
        """The machine code of all that it calls, by symbol."""

    def add_linking_library(self, library: Any) -> None:
        self.callees[library] = None

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        _helpers[-1].shutdown()
        _link_and_optimise(self._final_module, self)
        units = filter(_is_unit, _called_by(self, True))
        self.units = {each.symbol: each.machine_code() for each in units}
        self._dynamic_globals += [code for code in self.units.values() if b"numba.dynamic" in code]
        load_units(self._codegen, self.units)


def _is_unit(library: Any) -> bool:
    return isinstance(library, StepLibrary) and bool(library.symbol)


def _called_by(library: Any, with_units: bool) -> list[Any]:
    """It, and all that it calls, directly or not. Each comes after one of its callers."""
    found = [library]
    for caller in found:
        for each in getattr(caller, "callees", ()):
            if (with_units or not _is_unit(each)) and each not in found:
                found.append(each)
    return found


def _link_and_optimise(module: Any, library: Any) -> None:
    for callee in _called_by(library, False)[1:]:
        module.link_in(callee._get_module_for_linking(), preserve=True)
    manager, builder = library.codegen._module_pass_manager(opt=2)
    manager.run(module, builder)
