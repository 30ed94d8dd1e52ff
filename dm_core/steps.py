"""What every algorithm is made of: frozen facts, steps, and the generator that yields them."""

import re
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, ClassVar, TypeAlias, TypeVar, dataclass_transform

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Bools: TypeAlias = NDArray[np.bool_]
Model = TypeVar("Model")
Array = TypeVar("Array", bound=NDArray[Any])


def frozen(array: Array) -> Array:
    """The array itself if nothing can write to it, and otherwise a read-only copy.

    Facts do this to what they are given. Call it first on an array that many steps hold, so that they share one copy.
    """
    if not array.flags.writeable:
        base = array.base
        if base is None or (isinstance(base, np.ndarray) and not base.flags.writeable):
            return array
    copy = array.copy("K")
    copy.setflags(write=False)
    return copy


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
class Facts:
    """Subclasses are frozen dataclasses. Their arrays are read-only, and never ones that the caller can write to."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False)(cls)

    def __post_init__(self) -> None:
        fields = self.__dict__
        for name, value in fields.items():
            if isinstance(value, np.ndarray):
                fields[name] = frozen(value)
            elif type(value) is tuple and value and isinstance(value[0], np.ndarray):
                fields[name] = tuple(map(frozen, value))


class Grain(IntEnum):
    """How much a kind of step matters when a run is summarised."""

    DETAIL = 0
    """One calculation. The first to be left out of a long run."""
    MOVE = 1
    """A small change of state. A long run keeps every n-th."""
    ROUND = 2
    """Shown round by round. A very long run keeps every n-th."""
    KEY = 3
    """A start, an ending or an answer: never left out, so a run has only a few."""


class Step(Facts):
    """One thing that an algorithm did, with the evidence that it used."""

    kind: ClassVar[str]
    """The class name in snake case."""
    grain: ClassVar[Grain] = Grain.ROUND
    round: int = field(default=0, kw_only=True)
    """The pass, epoch, level or node in hand, from 1; 0 outside the main loop."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.kind = re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()


Steps: TypeAlias = Generator[Step, None, Model]


def finish(run: Steps[Model]) -> Model:
    """Run an algorithm silently and return its model."""
    while True:
        try:
            next(run)
        except StopIteration as stop:
            model: Model = stop.value
            return model


def narrated(run: Steps[Model], narrate: Callable[[Step], Iterable[Step]]) -> Steps[Model]:
    """The same run, with each step replaced by those that `narrate` gives for it: none, itself, or close-ups too.

    This is how a lesson decides what to show, so that the algorithm need not.
    """
    while True:
        try:
            step = next(run)
        except StopIteration as stop:
            model: Model = stop.value
            return model
        yield from narrate(step)
