"""The decorators that compile code.

`kernel` marks a function that Python calls. `step` and `inline` mark functions that only compiled
code may call. None uses `fastmath`, so scalar arithmetic gives the same bits wherever it appears.
"""

import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from geom.core.errors import BadValue

F = TypeVar("F", bound=Callable[..., Any])

TESTED = ("0.62", "0.68")
"""The releases of Numba on which `internals` is known to work. On another it could crash."""

if numba.config.DISABLE_JIT:
    raise BadValue("NUMBA_DISABLE_JIT is set, but geom's kernels only run compiled. Unset it.")

if ".".join(numba.__version__.split(".")[:2]) in TESTED:
    from geom.jit.internals import compile_kernel, compile_step
else:
    compile_kernel = compile_step = numba.njit
    print(
        f"geom: Numba {numba.__version__} is untested, so kernels are compiled on every run. "
        f"To keep them, install numba=={TESTED[-1]}.*",
        file=sys.stderr,
    )


def kernel(function: F) -> F:
    """Compile on first call, keep the result on disk, and run without the GIL."""
    return cast(F, compile_kernel(function, nogil=True, error_model="numpy"))


def step(function: F) -> F:
    """Compile as a part of the kernels that call it."""
    return cast(F, compile_step(function, forceinline=False, error_model="numpy"))


def inline(function: F) -> F:
    """As `step`, but always inlined, so that vectors stay in registers."""
    return cast(F, compile_step(function, forceinline=True, error_model="numpy"))
