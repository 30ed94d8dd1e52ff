"""Changes made on the picture, and to names. Each returns new data, so undoing is keeping the old."""

import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count, islice
from string import ascii_lowercase, ascii_uppercase

import numpy as np

from dm_core.steps import Floats
from dm_viz.data.kinds import Column, Dataset, Graph, Table
from dm_viz.intake.limits import check_count
from dm_viz.intake.raw import refusal


def fresh_names(taken: Sequence[str]) -> Iterator[str]:
    """Names that carry on the series: F after E, p7 after p6."""
    used = set(taken)
    for alphabet in (ascii_uppercase, ascii_lowercase):
        if taken and used <= set(alphabet):
            yield from (letter for letter in alphabet if letter > max(used))
    last = re.fullmatch(r"(\D{0,12})(\d{1,9})", taken[-1]) if taken else None
    prefix, start = (last[1], int(last[2])) if last else ("", len(taken))
    yield from (name for number in count(start + 1) if (name := f"{prefix}{number}") not in used)


def add_points(table: Table, given: Mapping[str, Sequence[float | str]]) -> Table:
    """`given` has the new rows' values by column. Any other column gets its median, or its commonest category."""
    size = len(next(iter(given.values())))
    check_count(len(table.names) + size, "rows")
    names = tuple(islice(fresh_names(table.names), size))

    def values(column: Column) -> Sequence[float | str]:
        if column.name in given:
            return given[column.name]
        return names if column.is_label and column.levels is not None else [_typical(column)] * size

    return replace(table, names=table.names + names, columns=tuple(_extended(c, values(c)) for c in table.columns))


def _typical(column: Column) -> float | str:
    known = column.values[~np.isnan(column.values)]
    if not known.size:
        return math.nan
    return float(np.median(known)) if column.levels is None else column.levels[np.bincount(known.astype(int)).argmax()]


def _extended(column: Column, values: Sequence[float | str]) -> Column:
    if column.levels is None:
        return replace(column, values=np.append(column.values, np.array(values, float)))
    levels = tuple(dict.fromkeys([*column.levels, *(value for value in values if isinstance(value, str))]))
    codes: dict[float | str, int] = {level: code for code, level in enumerate(levels)}
    return replace(column, values=np.append(column.values, [codes.get(v, math.nan) for v in values]), levels=levels)


def spray(path: Floats, spread: Floats, rng: np.random.Generator) -> Floats:
    """A point near each place on the path. As the path grows, the earlier points stay where they fell."""
    return path + spread * rng.standard_normal(path.shape)


def move_point(table: Table, name: str, to: Mapping[str, float]) -> Table:
    here = np.arange(len(table.names)) == table.names.index(name)
    columns = (replace(c, values=np.where(here, to[c.name], c.values)) if c.name in to else c for c in table.columns)
    return replace(table, columns=tuple(columns))


def delete_points(table: Table, names: Collection[str]) -> Table:
    """A class stays among the levels when its last point goes, so the other classes keep their colours."""
    kept = [at for at, name in enumerate(table.names) if name not in names]
    if not kept:
        raise refusal("last_one")
    columns = tuple(replace(column, values=column.values[kept]) for column in table.columns)
    return replace(table, names=tuple(table.names[at] for at in kept), columns=columns)


def rename(data: Dataset, names: Mapping[str, str]) -> Dataset:
    """New names for a table's columns or a matrix's objects, by their old ones. Types and the class stay."""
    if not isinstance(data, Table):
        return replace(data, names=tuple(names.get(name, name) for name in data.names))
    # A column whose name another has taken is one that was deleted.
    kept = [c for c in data.columns if c.name in names or c.name not in names.values()]
    if "id" in names and all(column.name != "id" for column in data.columns):
        kept.insert(0, Column("id", np.arange(len(data.names), dtype=float), data.names, is_label=True))
    columns = tuple(replace(column, name=names.get(column.name, column.name)) for column in kept)
    is_kept = any(column.name == data.target for column in kept)
    return replace(
        data, columns=columns, target=names.get(data.target, data.target) if data.target and is_kept else None
    )


def add_node(graph: Graph, place: Floats) -> Graph:
    places = None if graph.places is None else np.vstack([graph.places, np.clip(place, 0, 1)])
    return replace(graph, names=(*graph.names, next(fresh_names(graph.names))), places=places)


def move_node(graph: Graph, name: str, place: Floats) -> Graph:
    if graph.places is None:
        return graph
    places = graph.places.copy()
    places[graph.names.index(name)] = np.clip(place, 0, 1)
    return replace(graph, places=places)


def remove_node(graph: Graph, name: str) -> Graph:
    if len(graph.names) == 1:
        raise refusal("last_one")
    at = graph.names.index(name)
    links = graph.links[(graph.links != at).all(axis=1)]
    places = None if graph.places is None else np.delete(graph.places, at, axis=0)
    return replace(graph, names=graph.names[:at] + graph.names[at + 1 :], links=links - (links > at), places=places)


def toggle_link(graph: Graph, source: str, target: str) -> Graph:
    """Add the link, or remove it if it is there."""
    link = [graph.names.index(source), graph.names.index(target)]
    others = graph.links[(graph.links != link).any(axis=1)]
    if len(others) < len(graph.links):
        return replace(graph, links=others)
    check_count(len(others) + 1, "links")
    return replace(graph, links=np.vstack([others, link]))
