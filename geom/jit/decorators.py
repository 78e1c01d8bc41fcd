"""The decorators that compile code, and the disk cache behind them.

`kernel` marks a function that Python calls. `step` and `inline` mark functions that only compiled
code may call. None uses `fastmath`, so scalar arithmetic gives the same bits wherever it appears.
"""

import functools
import hashlib
import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import caching
from numba.core.runtime import rtsys

from geom.jit.parts import part

F = TypeVar("F", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent.parent
_COMMON = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile on first call, keep the result on disk, and run without the GIL."""
    compiled = numba.njit(nogil=True, **_COMMON)(function)
    compiled._cache = _Cache(function)
    return cast(F, compiled)


def step(function: F) -> F:
    """Compile as a part of the kernels that call it."""
    return cast(F, part(function, forceinline=False, **_COMMON))


def inline(function: F) -> F:
    """As `step`, but always inlined, so that vectors stay in registers."""
    return cast(F, part(function, forceinline=True, **_COMMON))


@functools.cache
def fingerprint(package: Path = _PACKAGE) -> str:
    """A hash of every source that compiled code is made from.

    Numba looks only at the kernel's own file, and would miss an edit to a step in another.
    """
    digest = hashlib.sha256(f"{numba.__version__} {sys.version}".encode())
    for path in sorted(package.rglob("*.py")):
        source = path.read_bytes()
        if (
            path.parent.name in ("jit", "rays")
            or path.stem == "tolerances"
            or b"geom.jit.decorators" in source
        ):
            digest.update(source)
    return digest.hexdigest()[:16]


@functools.cache
def _folder() -> Path:
    """Outside the package, which may be read-only."""
    return Path(os.environ.get("GEOM_CACHE_DIR") or _users_cache()) / fingerprint()


def _users_cache() -> str:
    """With no home, nowhere: in a shared folder, another user could put code for us to load."""
    with suppress(RuntimeError):
        if Path(folder := platformdirs.user_cache_dir("geom", appauthor=False)).is_absolute():
            return folder
    return os.devnull


@functools.cache
def _announce() -> None:
    try:
        _folder().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=_folder()).close()
        outlook = "This happens once."
    except OSError:
        outlook = f"Cannot keep them in {_folder()}: set GEOM_CACHE_DIR so that this happens once."
    print(f"geom: compiling kernels for this processor. {outlook}", file=sys.stderr, flush=True)


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    def get_cache_path(self) -> str:
        return str(_folder())

    def get_source_stamp(self) -> str:
        return fingerprint()

    def get_disambiguator(self) -> str:
        return "kernel"

    @classmethod
    def from_function(cls, function: object, file: str) -> "_Locator":
        return cls()


class _Store(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """Numba's cache, whose writes are atomic. A cache that fails only costs a compile."""

    _impl_class = _Store

    def load_overload(self, signature: object, context: object) -> object:
        """Numba's own would first import all that a compile needs, which takes longer."""
        rtsys.initialize(context)
        try:
            found = self._load_overload(signature, context)
        except Exception:  # Unpickling a damaged file can raise anything.
            found = None
            with suppress(OSError):
                self.flush()
        if found is None:
            _announce()
        return found

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)
