"""What a drag or a click on the picture does to the data and the settings. player/draw/draw.js is the other end.

A gesture is reported again and again while it lasts, and is each time applied to the run as it was when it began.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import reduce
from typing import Any, TypeAlias

import numpy as np

from dm_core.steps import Floats
from dm_viz.data.kinds import Dataset, Graph, Table
from dm_viz.intake import edits
from dm_viz.intake.writing import texts
from dm_viz.recording.solve import solve
from dm_viz.spec.job import Job
from dm_viz.spec.spelling import items, spell
from dm_viz.text.words import InputError, Phrase
from dm_viz.views.graph import places_at

Gesture: TypeAlias = Mapping[str, Any]
"""id, tool, and path: the places (x, y) that it has touched, in the plot's units. For the rest see draw.js."""
Change: TypeAlias = tuple[Dataset, dict[str, str | None]]
MOST_CLASSES = 8
"""As many as a legend shows."""
NODE = 22
"""Pixels from a node's centre that count as on it."""


def offer(job: Job) -> dict[str, Any]:
    """What the drawing tools need to know."""
    return {
        "graph": job.has_data and isinstance(job.data, Graph),
        "query": "query" in job.texts,
        "classes": [job.data.shown(name) for name in _classes(job)] if not job.stopped else [],
    }


def _classes(job: Job) -> list[str]:
    """Those in the picture, in its order, and then one that could be added."""
    target = job.samples.target if isinstance(job.data, Table) else None
    if not target or not target.levels:
        return []
    column = next(column for column in job.table.columns if column.name == target.name)
    spare = [level for level in column.levels or () if level not in target.levels]
    fresh = spell(np.nanmax(column.values) + 1) if column.levels is None else next(edits.fresh_names(column.levels))
    return [*target.levels, *(spare or [fresh])[:1]][:MOST_CLASSES]


def on_table(job: Job, gesture: Gesture) -> Change:
    table, samples, tool = job.table, job.samples, gesture["tool"]
    axes = list(samples.axes)
    names = [samples.features[axis].name for axis in axes]
    columns = {column.name: column for column in table.columns if column.levels is None}
    if not columns.keys() >= set(names):
        raise InputError(Phrase("draw.categories"))

    def unscaled(places: Any) -> Floats:
        drawn: Floats = np.array(places, float).reshape(-1, 2)[:, : len(axes)]
        return drawn * samples.unit[axes] + samples.offset[axes]

    frame, path = unscaled(gesture["frame"]), unscaled(gesture["path"])
    extent = frame[1] - frame[0]

    def rounded(places: Floats, finer: int = 0) -> dict[str, list[float]]:
        """About a hundred round values across the picture, so that the working stays short."""
        inside = places.clip(frame[0] + extent / 70, frame[1] - extent / 70)
        digits = [math.ceil(1.7 - math.log10(size)) + finer for size in extent]
        return {name: (inside[:, at].round(digits[at]) + 0.0).tolist() for at, name in enumerate(names)}

    def row_at(place: Floats) -> str:
        gaps = (np.column_stack([columns[name].values for name in names]) - place) / extent
        return table.names[int(np.nanargmin((gaps**2).sum(axis=1)))]

    held: dict[str, str | None] = {"frame": spell([[float(f"{x:.12g}") for x in corner] for corner in frame])}
    end = {name: values[-1] for name, values in rounded(path[-1:]).items()}
    if samples.test_names and tool != "move":
        # Drawing the split again would change the whole model for the sake of one point.
        held["held"] = spell(samples.test_names)
    if tool == "erase":
        return edits.delete_points(table, set(map(row_at, path))), held
    if tool in ("add", "spray"):
        if tool == "spray":
            path = edits.spray(path, extent * gesture["spread"][: len(axes)], np.random.default_rng(gesture["id"]))
        given: dict[str, Any] = rounded(path, tool == "spray")
        if samples.target:
            given[samples.target.name] = [_classes(job)[gesture["label"]]] * len(path)
        return edits.add_points(table, given), held
    if gesture["drag"] == "data":
        return edits.move_point(table, row_at(path[0]), end), held
    if gesture["drag"] == "query":
        return table, held | {"query": _query(job, end)}
    handles = np.array(solve(job).handles()[gesture["drag"]])
    handles[gesture["index"], axes] = list(end.values())
    return table, held | {gesture["drag"]: spell([[float(f"{x:.12g}") for x in row] for row in handles])}


def _query(job: Job, given: Mapping[str, float]) -> str:
    """The features out of sight keep their values, or else take those of the first row."""
    columns = {column.name: column for column in job.table.columns}
    names, row = items(job.texts["features"]), job.samples.rows[0]
    known = items(job.texts["query"]) or [
        texts(columns[name])[row] if name in columns else job.table.names[row] for name in names
    ]
    return spell([given.get(name, text) for name, text in zip(names, known, strict=True)])


def on_graph(job: Job, gesture: Gesture) -> Change:
    """The nodes are first pinned where they are drawn, or a new link would lay the graph out again."""
    nodes, path, tool = np.array(gesture["nodes"], float), np.array(gesture["path"], float), gesture["tool"]
    if len(nodes) != len(job.graph.names):
        return job.graph, {}
    (_, height), (width, _) = gesture["frame"]
    graph, end = replace(job.graph, places=places_at(nodes, width, height)), places_at(path[-1], width, height)
    gaps = np.linalg.norm(path[:, None] - nodes, axis=2)
    touched = [graph.names[row.argmin()] if row.min() < NODE else "" for row in gaps]
    if tool == "move":
        return edits.move_node(graph, touched[0], end), {}
    if tool == "node":
        return edits.add_node(graph, end), {}
    if tool == "link":
        graph = graph if touched[-1] else edits.add_node(graph, end)
        return edits.toggle_link(graph, touched[0], touched[-1] or graph.names[-1]), {}
    if not touched[0] and (link := _link_at(path[0], nodes, graph)):
        graph = edits.toggle_link(graph, *link)
    elif not any(touched):
        return job.graph, {}
    return reduce(edits.remove_node, set(touched) - {""}, graph), {}


def _link_at(pixel: Floats, nodes: Floats, graph: Graph) -> tuple[str, str] | None:
    """Each of two opposite links is drawn a little to its own side, and a loop stands out from its node."""
    here, (starts, ends) = complex(*pixel), (nodes @ np.array([1, 1j]))[graph.links.T]
    lengths = np.abs(ends - starts)
    offsets = (here - starts) * np.exp(-1j * np.angle(ends - starts))
    gaps = np.where(lengths, np.abs(offsets - offsets.real.clip(0, lengths) - 2j), np.maximum(np.abs(offsets) - 55, 11))
    if not (gaps < 12).any():
        return None
    source, target = graph.links[gaps.argmin()]
    return graph.names[source], graph.names[target]
