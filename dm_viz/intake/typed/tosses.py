"""Coin tosses as books print them: HTTH, "H, T, T, H" or 正反反正, with a run of tosses on each line."""

import re

from dm_viz.intake.typed.lists import NAME
from dm_viz.intake.typed.pieces import Found, Piece

_TOSS = "[HT正反]"
_RUN = re.compile(rf"(?m)(?:^ *+(?:(?!{_TOSS}++\b)({NAME})[:,\t ])?|:)[ \t]*+((?:{_TOSS}[, \t、]*+)++)[.。]?$")


def tosses(text: str) -> Found:
    """The heads and the tosses of each run. In a lone run, each toss is a row."""
    runs = [Piece(*run.span(), run[1] or "", re.findall(_TOSS, run[2])) for run in _RUN.finditer(text)]
    # One letter after a number is more likely its class.
    runs = [run for run in runs if len(run.cells) > 1 or not run.name]
    rows = [runs[0]._replace(name="", cells=[toss]) for toss in runs[0].cells] if len(runs) == 1 else runs
    if len(rows) < 2:
        return Found([], [])
    has_ids = all(row.name for row in rows)
    table = [(row.start, [row.name, *_counts(row)] if has_ids else _counts(row)) for row in rows]
    header = ["id", "heads", "tosses"] if has_ids else ["heads", "tosses"]
    return Found(runs, table, "table", header, target="", notes=["tosses"])


def _counts(run: Piece) -> list[str]:
    return [str(sum(toss in "H正" for toss in run.cells)), str(len(run.cells))]
