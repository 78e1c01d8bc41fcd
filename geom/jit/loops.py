"""Lets compiled code write a tree walk as a plain `for` loop, at no cost.

Numba's generators keep their state on the heap and do not inline. Here the state stays in
registers, and the stack in the frame of the function that loops.
"""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model

from geom.jit.structs import Pointer

A = TypeVar("A")
B = TypeVar("B")

STACK = 64
DONE = -1

State = tuple[int, int, int]
_STATE = types.UniTuple(types.int64, 3)


def loop(
    advance: Callable[[A, B, Pointer[int], State], tuple[int, State]],
) -> Callable[[A, B], Iterator[int]]:
    """Make `for index in made(a, b)` from a compiled function that takes one step.

    It gets `a`, `b`, room for STACK integers and its last state, at first (-1, 0, 0). It returns
    the next index, or DONE, and its new state.
    """

    def start(typing_context: Any, a: Any, b: Any) -> Any:
        return _LoopType(typing_context.resolve_value_type(advance), a, b)(a, b), _start

    made: Callable[[A, B], Iterator[int]] = intrinsic(start)
    return made


class _LoopType(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, advance: Any, a: Any, b: Any) -> None:
        self.advance = advance
        self.takes = (a, b, types.CPointer(types.int64), _STATE)
        super().__init__(f"Loop[{advance}, {a}, {b}]", types.int64)


@register_model(_LoopType)
class _LoopModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, loop_type: _LoopType) -> None:
        a, b, stack, state = loop_type.takes
        members = [("a", a), ("b", b), ("stack", stack), ("state", types.CPointer(state))]
        super().__init__(manager, loop_type, members)


def _start(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    self = context.make_helper(builder, signature.return_type)
    self.a, self.b = values
    self.stack = cgutils.alloca_once(builder, cgutils.intp_t, size=STACK)
    self.state = cgutils.alloca_once_value(builder, context.get_value_type(_STATE)([-1, 0, 0]))
    return self._getvalue()


def _next(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    loop_type = signature.args[0]
    self = context.make_helper(builder, loop_type, values[0])
    typed = loop_type.advance.get_call_type(context.typing_context, loop_type.takes, {})
    call = context.get_function(loop_type.advance, typed)
    found = call(builder, (self.a, self.b, self.stack, builder.load(self.state)))
    found = context.cast(builder, found, typed.return_type, types.Tuple((types.int64, _STATE)))
    index, state = cgutils.unpack_tuple(builder, found)
    builder.store(state, self.state)
    result.set_valid(builder.icmp_signed(">=", index, index.type(0)))
    result.yield_(index)


lower_builtin("iternext", _LoopType)(iternext_impl(RefType.UNTRACKED)(_next))
