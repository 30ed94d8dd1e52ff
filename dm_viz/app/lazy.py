"""A property that is worked out once."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class lazy(Generic[T]):
    """On Python 3.11 `cached_property` has one lock for all instances, so a slow request would hold up all."""

    def __init__(self, make: Callable[[Any], T]) -> None:
        self.make = make

    def __get__(self, instance: object, _: type) -> T:
        value = instance.__dict__[self.make.__name__] = self.make(instance)
        return value
