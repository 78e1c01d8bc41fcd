"""Quicker stand-ins for some of Numba's private functions, which give the same answers."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from numba.core import base, codegen, ir, types, typing


def _remembering(owner: Any, name: str, key_of: Callable[..., Any]) -> tuple[Any, str, Any]:
    """A call whose key is None is not remembered."""
    function, known = getattr(owner, name), dict[Any, Any]()

    def remembering(*arguments: Any, **named: Any) -> Any:
        if named or (key := key_of(*arguments)) is None:
            return function(*arguments, **named)
        if (answer := known.get(key)) is None:
            answer = known[key] = function(*arguments)
        return answer

    return owner, name, remembering


def _call_key(function: Any, context: Any, arguments: Any, named: Any) -> Any:
    return None if named else (function, *arguments)


def _variables_in(instruction: Any, fields: Any) -> list[Any]:
    found = []
    for each in fields.values() if isinstance(fields, dict) else fields:
        if (kind := type(each)) is ir.Var:
            found.append(each)
        elif kind in (list, tuple, dict):
            found += _variables_in(instruction, each)
        elif isinstance(each, ir.Inst):
            found += each.list_vars()
    return found


_SWAPS = (
    _remembering(types.BaseFunction, "get_call_type", _call_key),
    _remembering(types.Dispatcher, "get_call_type", _call_key),
    _remembering(typing.BaseContext, "resolve_getattr", lambda context, kind, name: (kind, name)),
    _remembering(base._wrap_missing_loc, "__call__", lambda wrapper: wrapper.func),
    (ir.Inst, "_rec_list_vars", _variables_in),
    # These would wait for LLVM's lock, which the second thread mostly holds.
    _remembering(codegen.ll, "get_process_triple", lambda: ()),
    _remembering(base.BaseContext, "get_abi_sizeof", lambda context, kind: str(kind)),
    _remembering(base.BaseContext, "get_abi_alignment", lambda context, kind: str(kind)),
)


@contextmanager
def swapped_in() -> Iterator[None]:
    """Use this only under the lock of Numba's compiler, so that nobody else's code meets them."""
    with ExitStack() as undo:
        for owner, name, function in _SWAPS:
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, function)
        yield
