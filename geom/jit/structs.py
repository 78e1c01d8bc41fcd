"""C-like records that numpy fills and compiled code reads in place.

One class gives the numpy dtype, the Numba type and the annotations that mypy checks:

    class Node(Struct):
        bounds: Annotated[Pointer[Float8], 6]    # six vectors, held in the record
        child: Annotated[Pointer[Int32], 8]

    class Tree(Struct):
        nodes: Pointer[Node]                     # the address of another array
        root: Annotated[Node, Pointer]           # the address of one record

Compiled code passes a record as one address, where Numba's own arrays and tuples are copied and
reference-counted at every call. The price: whoever stores an address must keep its array alive,
and nothing checks an index.
"""

import ctypes
import hashlib
import operator
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Protocol, TypeVar, get_args, get_origin

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    type_callable,
)
from numpy.typing import NDArray

from geom.jit.lanes import LANES, Float8, fenced, float8

T = TypeVar("T")
Records = NDArray[np.void]
Int32 = Annotated[int, np.int32]
Byte = Annotated[int, np.uint8]

_CACHE_LINE = 64
_BYTE = ir.IntType(8)
_WORD = ir.IntType(64)


class Pointer(Protocol[T]):
    """The address of an array's first item."""

    def __getitem__(self, index: int) -> T: ...
    def __setitem__(self, index: int, value: T) -> None: ...


class Struct:
    """Subclasses lay out their annotated fields in order."""

    dtype: ClassVar[np.dtype[np.void]]
    _numba_type: ClassVar["_StructType"]

    def __init_subclass__(cls) -> None:
        layouts = {name: _layout(hint) for name, hint in cls.__annotations__.items()}
        cls.dtype = np.dtype([(name, dtype) for name, (_, dtype, _) in layouts.items()], align=True)
        offsets: Any = cls.dtype.fields or {}
        fields = {
            name: (numba_type, offsets[name][1], embedded)
            for name, (numba_type, _, embedded) in layouts.items()
        }
        known = _BY_RECORD.setdefault(
            from_dtype(cls.dtype), _StructType(cls.__name__, fields, cls.dtype.itemsize)
        )
        if known.fields != fields:  # They differ only in what they point to.
            raise TypeError(f"{cls.__name__} has the same dtype as {known}. Rename a field.")
        cls._numba_type = known

    @classmethod
    def record(cls, **values: object) -> tuple[object, ...]:
        """One record from every field's value: a row for `np.array`, or a nested struct's value."""
        fields = cls._numba_type.fields
        if values.keys() != fields.keys():
            missing, unknown = sorted(fields.keys() - values), sorted(values.keys() - fields)
            raise TypeError(f"{cls.__name__}: missing fields {missing}, unknown fields {unknown}")
        return tuple([values[name] for name in fields])

    @classmethod
    def zeros(cls, count: int) -> Records:
        """An array of records that starts on a cache line."""
        raw = np.zeros(count * cls.dtype.itemsize + _CACHE_LINE, np.uint8)
        return np.ndarray(count, cls.dtype, raw, -address(raw) % _CACHE_LINE)


def fill(record: np.void, **values: Any) -> None:
    """Set some fields of a record. A `Pointer` takes an array, which the caller must keep alive."""
    for name, value in values.items():
        is_pointer = isinstance(value, np.ndarray) and record.dtype[name].shape == ()
        record[name] = address(value) if is_pointer else value


def address(array: NDArray[Any]) -> int:
    """The value for a `Pointer` field. It is read as NumPy's C macro `PyArray_DATA` reads it, which
    is ten times quicker than `array.ctypes.data`."""
    return ctypes.c_size_t.from_address(id(array) + object.__basicsize__).value


class _StructType(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, fields: dict[str, tuple[Any, int, bool]], size: int) -> None:
        """Numba tells types apart by name, so the name includes a hash of the layout."""
        self.fields, self.size = fields, size
        super().__init__(f"{name}_{hashlib.sha256(repr(fields).encode()).hexdigest()[:12]}")


class _PointerType(types.Type):  # type: ignore[misc]
    def __init__(self, item: Any, size: int) -> None:
        self.item, self.size = item, size
        super().__init__(f"Pointer[{item}]")


@register_model(_StructType)
@register_model(_PointerType)
class _AddressModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _BYTE.as_pointer())


_BY_RECORD: dict[Any, _StructType] = {}


def struct_in(array: Any) -> Any:
    """Given an array's Numba type, that of the struct it holds, or None."""
    return _BY_RECORD.get(getattr(array, "dtype", None))


def _layout(hint: Any) -> tuple[Any, np.dtype[Any], bool]:
    """A field's Numba type, its dtype, and whether it is read as its own address."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated and isinstance(arguments[1], int):
        item, dtype, _ = _layout(get_args(arguments[0])[0])
        return _PointerType(item, dtype.itemsize), _repeated(dtype, arguments[1]), True
    if origin is Annotated and arguments[1] is Pointer:
        return arguments[0]._numba_type, np.dtype(np.uintp), False
    if origin is Pointer:
        item, dtype, _ = _layout(arguments[0])
        return _PointerType(item, dtype.itemsize), np.dtype(np.uintp), False
    if origin is tuple:
        item, dtype, _ = _layout(arguments[0])
        return types.UniTuple(item, len(arguments)), _repeated(dtype, len(arguments)), False
    if hint is Float8:
        return float8, _repeated(np.dtype(np.float32), LANES), False
    if origin is None and issubclass(hint, Struct):
        return hint._numba_type, hint.dtype, True
    dtype = np.dtype(arguments[1] if origin is Annotated else hint)
    return from_dtype(dtype), dtype, False


def _repeated(dtype: np.dtype[Any], count: int) -> np.dtype[Any]:
    return np.dtype((dtype.base, (count, *dtype.shape)))


def _typed(context: Any, builder: Any, place: Any, numba_type: Any) -> Any:
    return builder.bitcast(place, context.get_data_type(numba_type).as_pointer())


def _load(context: Any, builder: Any, place: Any, numba_type: Any) -> Any:
    return context.unpack_value(builder, numba_type, _typed(context, builder, place, numba_type), 1)


def _store(context: Any, builder: Any, place: Any, value: Any, have: Any, want: Any) -> None:
    value = context.cast(builder, value, have, want)
    if want == float8:
        value = fenced(builder, value)
    context.pack_value(builder, want, value, _typed(context, builder, place, want), 1)


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = _StructType

    def generic_resolve(self, struct: _StructType, name: str) -> Any:
        return struct.fields[name][0] if name in struct.fields else None


def _get_field(context: Any, builder: Any, struct: Any, record: Any, name: str) -> Any:
    numba_type, offset, embedded = struct.fields[name]
    place = builder.gep(record, [_WORD(offset)])
    return place if embedded else _load(context, builder, place, numba_type)


def _set_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    numba_type, offset, _ = signature.args[0].fields[name]
    place = builder.gep(values[0], [_WORD(offset)])
    _store(context, builder, place, values[1], signature.args[1], numba_type)


def _item_place(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    index = context.cast(builder, values[1], signature.args[1], types.int64)
    return builder.gep(values[0], [builder.mul(index, _WORD(signature.args[0].size))])


def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    item, place = signature.args[0].item, _item_place(context, builder, signature, values)
    return place if isinstance(item, _StructType) else _load(context, builder, place, item)


def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    place = _item_place(context, builder, signature, values)
    _store(context, builder, place, values[2], signature.args[2], signature.args[0].item)
    return context.get_dummy_value()


lower_getattr_generic(_StructType)(_get_field)
lower_setattr_generic(_StructType)(_set_field)
lower_builtin(operator.getitem, _PointerType, types.Integer)(_get_item)
lower_builtin(operator.setitem, _PointerType, types.Integer, types.Any)(_set_item)
type_callable(operator.getitem)(
    lambda context: lambda array, index: array.item if isinstance(array, _PointerType) else None
)
type_callable(operator.setitem)(
    lambda context: lambda array, i, value: types.none if isinstance(array, _PointerType) else None
)


def _records(typing_context: Any, array: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        return builder.bitcast(data, _BYTE.as_pointer())

    if array.layout != "C":
        return None
    return _PointerType(_BY_RECORD[array.dtype], array.dtype.size)(array), emit


records: Callable[[Records], Pointer[Any]] = intrinsic(_records)
"""In compiled code, a pointer to the structs in a contiguous numpy array."""


def _copy(typing_context: Any, target: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        cgutils.raw_memmove(builder, *values, _WORD(target.size), 1)
        return context.get_dummy_value()

    return (types.none(target, source), emit) if target == source else None


copy_record: Callable[[Any, Any], None] = intrinsic(_copy)
"""In compiled code, overwrite the first struct with the second."""


def on_stack(item: Any, count: int, *, zeroed: bool = False) -> Callable[[], Pointer[Any]]:
    """Make a compiled function that gives room for `count` items, uninitialised unless `zeroed`.

    The room lasts until the function that asked for it returns.
    """
    numba_type, dtype, _ = _layout(item)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        with builder.goto_entry_block():
            room = builder.alloca(_BYTE, size=cgutils.intp_t(count * dtype.itemsize))
        room.align = _CACHE_LINE
        if zeroed:
            cgutils.memset(builder, room, cgutils.intp_t(count * dtype.itemsize), 0)
        return room

    def allocate(typing_context: Any) -> Any:
        return _PointerType(numba_type, dtype.itemsize)(), emit

    made: Callable[[], Pointer[Any]] = intrinsic(allocate)
    return made
