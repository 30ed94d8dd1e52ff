"""The built-in examples: tables kept in assets/examples, and generated data."""

import csv
import tomllib
from collections.abc import Sequence
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from dm_viz.data import generated
from dm_viz.data.kinds import Baskets, Column, Dataset, Distances, Graph, Kind, Sequences, Series, Table
from dm_viz.paths import ASSETS
from dm_viz.text.words import Lang, Words

FOLDER = ASSETS / "examples"
Notes: TypeAlias = dict[str, Any]
"""What NAME.toml says about NAME.csv."""


@cache
def names() -> tuple[str, ...]:
    return (*sorted(path.stem for path in FOLDER.glob("*.toml")), *generated.KINDS)


def is_generated(name: str) -> bool:
    return name in generated.KINDS


def kind(name: str) -> Kind:
    return generated.KINDS[name] if is_generated(name) else _notes(name)["kind"]


def title(name: str, lang: Lang) -> str:
    return Words(lang)(f"generated.title.{name}") if is_generated(name) else _notes(name)["title"][lang]


def credit(name: str, lang: Lang) -> str:
    return Words(lang)("generated.credit") if is_generated(name) else _notes(name)["credit"][lang]


def load(name: str, lang: Lang, n: int = 200, noise: float = 0.3, seed: int = 0) -> Dataset:
    """An example with its glossary for `lang`. Only generated data heeds `n`, `noise` (0 to 1) and `seed`."""
    if is_generated(name):
        return generated.generate(name, n, noise, seed, _generated_glossary(lang))
    return _stored(name, lang)


@cache
def _generated_glossary(lang: Lang) -> dict[str, str]:
    return Words(lang).under("generated.glossary.")


@cache
def _notes(name: str) -> Notes:
    # A name can come from a link, so it must not be trusted as part of a path.
    if name not in names():
        raise KeyError(name)
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def _stored(name: str, lang: Lang) -> Dataset:
    notes = _notes(name)
    glossary = notes.get("glossary", {}).get(lang, {})
    header, *rows = csv.reader((FOLDER / f"{name}.csv").read_text(encoding="utf-8").splitlines())
    first, *rest = zip(*rows, strict=True)
    match kind(name):
        case "table":
            nominal = notes.get("nominal", ())
            columns = (_column(head, cells, head in nominal) for head, cells in zip(header[1:], rest, strict=True))
            return Table(first, tuple(columns), notes.get("target"), glossary=glossary)
        case "distances":
            return Distances(first, np.array(rest, dtype=float), glossary=glossary)
        case "baskets":
            return Baskets(first, *generated.numbered([cell.split() for cell in rest[0]]), glossary=glossary)
        case "sequences":
            events = [[event.split() for event in cell.split(";")] for cell in rest[0]]
            items = tuple(sorted({item for sequence in events for event in sequence for item in event}))
            sequences = tuple(tuple(tuple(sorted(map(items.index, event))) for event in each) for each in events)
            return Sequences(first, items, sequences, glossary=glossary)
        case "series":
            return Series(first, tuple(np.array(cell.split(), dtype=float) for cell in rest[0]), glossary=glossary)
        case "graph":
            nodes = tuple(notes["places"])
            links = np.array([[nodes.index(end) for end in row] for row in rows], dtype=np.intp)
            return Graph(nodes, links, np.array([*notes["places"].values()]), glossary=glossary)


def _column(name: str, cells: Sequence[str], is_nominal: bool) -> Column:
    if not is_nominal:
        return Column(name, np.array([cell or "nan" for cell in cells], dtype=float))
    levels = tuple(dict.fromkeys(filter(None, cells)))
    return Column(name, np.array([levels.index(cell) if cell else np.nan for cell in cells], dtype=float), levels)
