"""Attributes that are worked out when first read."""

from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar, overload

T = TypeVar("T")


class lazy(Generic[T]):
    """Like `functools.cached_property`, without the class-wide lock that it takes in Python 3.11.

    Two threads may both work the value out, but both get the one that was stored first. That
    matters where compiled code holds the value's address.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute
        self.name = compute.__name__
        self.__doc__ = compute.__doc__

    @overload
    def __get__(self, instance: None, owner: type | None = None) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type | None = None) -> T: ...
    def __get__(self, instance: object, owner: type | None = None) -> Any:
        if instance is None:
            return self
        return instance.__dict__.setdefault(self.name, self.compute(instance))


def without_lazy(instance: object) -> dict[str, Any]:
    """The state to pickle: all but the lazy attributes, which may hold locks or addresses."""
    owner = type(instance)
    return {k: v for k, v in vars(instance).items() if not isinstance(getattr(owner, k, 0), lazy)}
