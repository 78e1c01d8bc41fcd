"""The decorators that compile code.

`kernel` marks a function that Python calls. `step` and `inline` mark functions that only compiled
code may call. None uses `fastmath`, so scalar arithmetic gives the same bits wherever it appears.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from geom.core.errors import BadValue
from geom.jit.internals import compile_kernel, compile_step

F = TypeVar("F", bound=Callable[..., Any])

if numba.config.DISABLE_JIT:
    raise BadValue("NUMBA_DISABLE_JIT is set, but geom's kernels only run compiled. Unset it.")


def kernel(function: F) -> F:
    """Compile on first call, keep the result on disk, and run without the GIL."""
    return cast(F, compile_kernel(function, nogil=True, error_model="numpy"))


def step(function: F) -> F:
    """Compile for the kernels that call it. It is inlined in them only if it is small."""
    return cast(F, compile_step(function, forceinline=False, error_model="numpy"))


def inline(function: F) -> F:
    """As `step`, but always inlined, so that vectors stay in registers."""
    return cast(F, compile_step(function, forceinline=True, error_model="numpy"))
