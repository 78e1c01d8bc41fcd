"""`Float8`: eight float32 lanes in one register, for compiled code.

Numba does not vectorise a tree walk by itself, so this registers LLVM's `<8 x float>` as a type.
LLVM lowers it to AVX, SSE or NEON. Arithmetic and `abs` work lane by lane, and a
plain number stands for eight copies of itself. A comparison gives an integer, one bit a lane.

Multiplies and adds may fuse, so the last bit can differ between processors and between call sites.
Use lanes only for decisions that leave room for that.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

LANES = 8
ALL_LANES = (1 << LANES) - 1

Operand: TypeAlias = "Float8 | float"


class Float8(Protocol):
    """What the type checker is told of the compiled type."""

    def __add__(self, other: Operand) -> "Float8": ...
    def __radd__(self, other: float) -> "Float8": ...
    def __sub__(self, other: Operand) -> "Float8": ...
    def __rsub__(self, other: float) -> "Float8": ...
    def __mul__(self, other: Operand) -> "Float8": ...
    def __rmul__(self, other: float) -> "Float8": ...
    def __truediv__(self, other: Operand) -> "Float8": ...
    def __rtruediv__(self, other: float) -> "Float8": ...
    def __neg__(self) -> "Float8": ...
    def __abs__(self) -> "Float8": ...
    def __lt__(self, other: Operand) -> int: ...
    def __le__(self, other: Operand) -> int: ...
    def __gt__(self, other: Operand) -> int: ...
    def __ge__(self, other: Operand) -> int: ...
    def __getitem__(self, lane: int) -> float: ...


class Float8Type(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Float8")


float8 = Float8Type()
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_FLAGS = ir.VectorType(ir.IntType(1), LANES)
_WORD = ir.IntType(64)


@register_model(Float8Type)
class _Float8Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def splat(value: Operand) -> Float8:
    """Eight copies of a number."""
    raise TypeError("for compiled code only")


def lane_numbers() -> Float8:
    """0 to 7."""
    raise TypeError("for compiled code only")


def least(a: Operand, b: Operand) -> Float8:
    """The smaller in each lane; `b` where either is NaN."""
    raise TypeError("for compiled code only")


def most(a: Operand, b: Operand) -> Float8:
    """The larger in each lane; `b` where either is NaN."""
    raise TypeError("for compiled code only")


def least_lane(a: Float8) -> Float8:
    """Eight copies of the smallest lane. None may be NaN."""
    raise TypeError("for compiled code only")


def root(a: Float8) -> Float8:
    """The square root of each lane."""
    raise TypeError("for compiled code only")


def with_sign(a: Operand, sign: Operand) -> Float8:
    """The size of `a` with the sign of `sign`."""
    raise TypeError("for compiled code only")


def choose(lanes: int, a: Operand, b: Operand) -> Float8:
    """`a` in the lanes whose bit is set, and `b` in the rest."""
    raise TypeError("for compiled code only")


def with_lane(a: Float8, lane: int, value: float) -> Float8:
    """`a` with one lane replaced."""
    raise TypeError("for compiled code only")


def lowest_bit(bits: int) -> int:
    """The index of the lowest bit that is set."""
    raise TypeError("for compiled code only")


def count_bits(bits: int) -> int:
    """How many bits are set."""
    raise TypeError("for compiled code only")


def _convert(context: Any, builder: Any, value: Any, have: Any, want: Any) -> Any:
    if have == want or want != float8:
        return context.cast(builder, value, have, want)
    scalar = context.cast(builder, value, have, types.float32)
    first = builder.insert_element(ir.Constant(_VECTOR, ir.Undefined), scalar, _WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _define(function: Any, takes: tuple[Any, ...], gives: Any, emit: Callable[..., Any]) -> None:
    """Teach Numba a function. `emit` gets an IR builder and arguments of the types in `takes`."""
    is_ours = getattr(function, "__module__", None) == __name__

    def result(*given: Any) -> Any:
        fits = all(have == want or isinstance(have, types.Number) for have, want in
                   zip(given, takes, strict=True))  # fmt: skip
        return gives if fits and (is_ours or float8 in given) else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        each = zip(values, signature.args, takes, strict=True)
        return emit(builder, *(_convert(context, builder, *argument) for argument in each))

    typers = (
        lambda: result(),
        lambda a: result(a),
        lambda a, b: result(a, b),
        lambda a, b, c: result(a, b, c),
    )
    type_callable(function)(lambda context: typers[len(takes)])
    if is_ours:
        lower_builtin(function, *[types.Any] * len(takes))(lower)
        return
    lower_builtin(function, *[Float8Type] * len(takes))(lower)
    if len(takes) == 2:
        lower_builtin(function, Float8Type, types.Number)(lower)
        lower_builtin(function, types.Number, Float8Type)(lower)


def _llvm(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *values: Any) -> Any:
        shape = ir.FunctionType(_VECTOR, [_VECTOR] * len(values))
        function = cgutils.get_or_insert_function(builder.module, shape, f"llvm.{name}.v8f32")
        return builder.call(function, values)

    return emit


def fenced(builder: Any, value: Any) -> Any:
    """A vector that is about to be stored. Without this, LLVM makes `a[i] = least(a[i], b)` a
    masked store, which is many times slower on AMD's processors."""
    return _llvm("arithmetic.fence")(builder, value)


def _arithmetic(name: str) -> Callable[..., Any]:
    return lambda builder, a, b: getattr(builder, name)(a, b, flags=("contract",))


def _comparison(sign: str) -> Callable[..., Any]:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        flags = builder.fcmp_ordered(sign, a, b)
        return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), _WORD)

    return emit


def _selection(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(sign, a, b), a, b)


def _least_lane(builder: Any, a: Any) -> Any:
    for apart in 4, 2, 1:
        swap = ir.VectorType(ir.IntType(32), LANES)([lane ^ apart for lane in range(LANES)])
        a = _selection("<")(builder, a, builder.shuffle_vector(a, a, swap))
    return a


def _choose(builder: Any, lanes: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.bitcast(builder.trunc(lanes, ir.IntType(LANES)), _FLAGS), a, b)


_ONE, _TWO, _INT = (float8,), (float8, float8), types.int64
_define(operator.add, _TWO, float8, _arithmetic("fadd"))
_define(operator.iadd, _TWO, float8, _arithmetic("fadd"))
_define(operator.sub, _TWO, float8, _arithmetic("fsub"))
_define(operator.mul, _TWO, float8, _arithmetic("fmul"))
_define(operator.truediv, _TWO, float8, _arithmetic("fdiv"))
_define(operator.lt, _TWO, _INT, _comparison("<"))
_define(operator.le, _TWO, _INT, _comparison("<="))
_define(operator.gt, _TWO, _INT, _comparison(">"))
_define(operator.ge, _TWO, _INT, _comparison(">="))
_define(operator.neg, _ONE, float8, lambda builder, a: builder.fneg(a))
_define(operator.getitem, (float8, _INT), types.float32, lambda b, a, i: b.extract_element(a, i))
_define(abs, _ONE, float8, _llvm("fabs"))
_define(root, _ONE, float8, _llvm("sqrt"))
_define(with_sign, _TWO, float8, _llvm("copysign"))
_define(least, _TWO, float8, _selection("<"))
_define(most, _TWO, float8, _selection(">"))
_define(least_lane, _ONE, float8, _least_lane)
_define(splat, _ONE, float8, lambda builder, a: a)
_define(lane_numbers, (), float8, lambda builder: _VECTOR([*map(float, range(LANES))]))
_define(choose, (_INT, *_TWO), float8, _choose)
_define(
    with_lane, (float8, _INT, types.float32), float8, lambda b, a, i, v: b.insert_element(a, v, i)
)
_define(lowest_bit, (_INT,), _INT, lambda builder, bits: builder.cttz(bits, ir.IntType(1)(1)))
_define(count_bits, (_INT,), _INT, lambda builder, bits: builder.ctpop(bits))
