"""Data as plain JSON values. Links and saved lessons hold this form, so it may gain keys but never change.

    {"kind": "table", "names": [...], "target": "play" or null,
     "columns": [{"name": "x", "values": [1.5, null], "levels": ["a", "b"], "label": true}]}
    {"kind": "distances", "names": [...], "matrix": [[0, 1], [1, 0]]}
    {"kind": "baskets", "names": [...], "items": [...], "baskets": [[0, 2], [1]]}
    {"kind": "sequences", "names": [...], "items": [...], "sequences": [[[0, 2], [1]], [[1]]]}
    {"kind": "series", "names": [...], "series": [[1.5, 2], [0, 1, 3]]}
    {"kind": "graph", "names": [...], "links": [[0, 1]], "places": [[0.1, 0.9], ...]}

"levels", "label", "places" and a "glossary" of translations are there only when they say something.
"""

from typing import Any

import numpy as np

from dm_core.steps import Floats
from dm_viz.data.kinds import Baskets, Column, Dataset, Distances, Graph, Sequences, Series, Table
from dm_viz.intake.limits import MAX_NUMBER, check_columns, check_count
from dm_viz.intake.raw import refusal
from dm_viz.text.words import InputError


def pack(data: Dataset) -> dict[str, Any]:
    packed: dict[str, Any] = {"kind": data.kind, "names": list(data.names)}
    match data:
        case Table():
            packed |= {"target": data.target, "columns": [_packed_column(column) for column in data.columns]}
        case Distances():
            packed["matrix"] = [_plain(row) for row in data.matrix]
        case Baskets():
            packed |= {"items": list(data.items), "baskets": [list(map(int, basket)) for basket in data.baskets]}
        case Sequences():
            sequences = [[list(map(int, event)) for event in sequence] for sequence in data.sequences]
            packed |= {"items": list(data.items), "sequences": sequences}
        case Series():
            packed["series"] = [_plain(values) for values in data.series]
        case Graph():
            packed["links"] = data.links.tolist()
            if data.places is not None:
                packed["places"] = data.places.tolist()
    return packed | ({"glossary": dict(data.glossary)} if data.glossary else {})


def _packed_column(column: Column) -> dict[str, Any]:
    packed: dict[str, Any] = {"name": column.name, "values": _plain(column.values)}
    if column.levels is not None:
        packed["levels"] = list(column.levels)
    return packed | ({"label": True} if column.is_label else {})


def _plain(values: Floats) -> list[float | None]:
    numbers: list[float] = values.astype(float).tolist()
    return [None if x != x else int(x) if x.is_integer() and abs(x) < 2**53 else x for x in numbers]


def unpack(value: Any) -> Dataset:
    """The value may come from anyone's link, so nothing in it is trusted."""
    try:
        return _unpacked(value)
    except InputError:
        raise
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        raise refusal("damaged") from None


def _unpacked(value: Any) -> Dataset:
    names = _texts(value["names"])
    count, glossary = len(names), value.get("glossary", {})
    _require(count > 0 and all(isinstance(text, str) for pair in glossary.items() for text in pair))
    match value["kind"]:
        case "table":
            check_count(count, "rows")
            check_columns(len(value["columns"]))
            columns = tuple(_column(column, count) for column in value["columns"])
            titles = _texts([column.name for column in columns])
            _require(bool(titles) and value["target"] in (None, *titles))
            return Table(names, columns, value["target"], glossary=glossary)
        case "distances":
            check_columns(count)
            _require(len(value["matrix"]) == count)
            matrix = np.array([_numbers(row, count) for row in value["matrix"]])
            _require(bool((matrix >= 0).all() and (matrix == matrix.T).all() and not matrix.diagonal().any()))
            return Distances(names, matrix, glossary=glossary)
        case "baskets":
            check_count(count, "baskets")
            items = _texts(value["items"])
            _require(len(value["baskets"]) == count)
            return Baskets(names, items, _itemsets(value["baskets"], len(items)), glossary=glossary)
        case "sequences":
            check_count(sum(map(len, value["sequences"])), "baskets")
            items = _texts(value["items"])
            _require(len(value["sequences"]) == count and all(value["sequences"]))
            sequences = tuple(_itemsets(events, len(items)) for events in value["sequences"])
            return Sequences(names, items, sequences, glossary=glossary)
        case "series":
            check_count(count, "rows")
            _require(len(value["series"]) == count and all(value["series"]))
            return Series(names, tuple(_numbers(row, len(row)) for row in value["series"]), glossary=glossary)
        case "graph":
            check_count(len(value["links"]), "links")
            check_count(count // 3, "nodes")
            links = [_positions(link, count) for link in value["links"]]
            _require(len(set(links)) == len(links) and all(len(link) == 2 for link in links))
            places = np.array([_numbers(place, 2) for place in value["places"]]) if "places" in value else None
            _require(places is None or (len(places) == count and bool(np.isfinite(places).all())))
            return Graph(names, np.array(links, np.intp).reshape(-1, 2), places, glossary=glossary)
    raise ValueError


def _column(value: Any, count: int) -> Column:
    values = _numbers(value["values"], count)
    levels = _texts(value["levels"]) if "levels" in value else None
    _require(levels is None or bool(np.isin(values[~np.isnan(values)], np.arange(len(levels))).all()))
    return Column(value["name"], values, levels, bool(value.get("label")))


def _texts(value: Any) -> tuple[str, ...]:
    _require(isinstance(value, list) and len(set(value)) == len(value))
    # Joining fails on anything but text, and encoding on half a surrogate pair.
    "".join(value).encode()
    return tuple(value)


def _numbers(value: Any, count: int) -> Floats:
    _require(isinstance(value, list) and len(value) == count and set(map(type, value)) <= {int, float, type(None)})
    numbers = np.array(value, float)
    _require(not (np.abs(numbers) > MAX_NUMBER).any())
    return numbers


def _itemsets(value: Any, size: int) -> tuple[tuple[int, ...], ...]:
    itemsets = tuple(_positions(items, size) for items in value)
    _require(all(list(items) == sorted(set(items)) for items in itemsets))
    return itemsets


def _positions(value: Any, size: int) -> tuple[int, ...]:
    _require(isinstance(value, list) and all(type(at) is int and 0 <= at < size for at in value))
    return tuple(value)


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError
