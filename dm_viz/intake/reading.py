"""From the bytes of a file to data of a kind that the lesson takes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dm_viz.data.kinds import Dataset, Kind
from dm_viz.intake.baskets import read_baskets
from dm_viz.intake.declared import ARFF, apply_orange_header, read_arff
from dm_viz.intake.distances import looks_like_distances, read_distances
from dm_viz.intake.excel import XLS, XLSX, read_excel
from dm_viz.intake.graphs import read_graph
from dm_viz.intake.grid import Grid, problem
from dm_viz.intake.limits import check_size
from dm_viz.intake.options import LAYOUTS, Options
from dm_viz.intake.plain import decode, read_text
from dm_viz.intake.shape import drop_margin
from dm_viz.intake.tables import read_table
from dm_viz.text.words import Phrase

GUESS = Options()
_READERS: dict[Kind, Callable[[Grid], Dataset]] = {
    "table": read_table,
    "distances": read_distances,
    "baskets": read_baskets,
    "graph": read_graph,
}


@dataclass(frozen=True)
class Reading:
    data: Dataset
    options: Options
    """With every guess filled in. Those that mean nothing for this file stay None."""
    notes: tuple[Phrase, ...]
    """Whatever was left out, merged or interpreted."""


def read(content: bytes, filename: str, kinds: Sequence[Kind], options: Options = GUESS) -> Reading:
    """`kinds` are those that the lesson takes, the preferred one first."""
    return interpret(open_grid(content, filename, Grid(options)), kinds)


def open_grid(content: bytes, filename: str, grid: Grid) -> Grid:
    """The format is told from the content, since files are often renamed."""
    check_size(len(content))
    if content.startswith((XLSX, XLS)):
        return read_excel(content, grid)
    if filename.lower().endswith((".pdf", ".png", ".jpg", ".jpeg", ".gz")):
        raise problem("binary")
    text = decode(content, grid)
    if text.lstrip()[:15].lower().startswith(("<!doctype", "<html", "<?xml", '{"', '[{"', "{\n", "[\n")):
        raise problem("markup")
    return read_arff(text, grid) if ARFF.match(text) else read_text(text, grid)


def interpret(grid: Grid, kinds: Sequence[Kind]) -> Reading:
    if not grid.head:
        raise problem("empty")
    drop_margin(grid)
    apply_orange_header(grid)
    kind = kinds[0]
    if layout := grid.options.layout:
        kind = LAYOUTS[layout]
        if kind not in kinds:
            raise unsuited(kind, kinds)
    elif "distances" in kinds and "table" in kinds:
        kind = "distances" if looks_like_distances(grid) else "table"
    if kind in ("table", "distances"):
        grid.settle(layout=kind)
    data = _READERS[kind](grid)
    return Reading(data, grid.options, tuple(grid.notes))


def unsuited(kind: Kind, kinds: Sequence[Kind]) -> Exception:
    return problem("unsuited", kind=Phrase(f"intake.kind.{kind}"), wanted=Phrase(f"intake.kind.{kinds[0]}"))
