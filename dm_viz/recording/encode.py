"""Strict JSON from plain values, NumPy's, and steps. What is not a finite number becomes null."""

import dataclasses
from collections.abc import Iterator, Mapping, Set
from fractions import Fraction

import numpy as np
import orjson


def encode(value: object, indent: bool = False) -> bytes:
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS | orjson.OPT_PASSTHROUGH_DATACLASS
    return orjson.dumps(value, default=_plain, option=options | (orjson.OPT_INDENT_2 if indent else 0))


def in_pieces(record: Mapping[str, object]) -> Iterator[bytes]:
    """The same JSON, with its lists an item at a time, so that the text of a long run is never held whole."""
    for at, (key, value) in enumerate(record.items()):
        yield (b"," if at else b"{") + encode(key) + b":"
        if isinstance(value, list) and value:
            for place, item in enumerate(value):
                yield (b"," if place else b"[") + encode(item)
            yield b"]"
        else:
            yield encode(value)
    yield b"}"


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if dataclasses.is_dataclass(value):
        # A field with repr=False is state too bulky to repeat in every step.
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.repr}
    if isinstance(value, Fraction):
        return float(value)
    if isinstance(value, Set):
        return sorted(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, tuple | range):
        return list(value)
    raise TypeError(type(value))
