"""The worked solution as Markdown: pipe tables, and formulas as LaTeX between double dollar signs."""

import re
from collections.abc import Iterator, Sequence

from dm_viz.export import outline
from dm_viz.lesson.parts import Explanation
from dm_viz.recording.solve import Solved
from dm_viz.text.tex import SHOW
from dm_viz.views.grid import Cell, Entry, Grid, in_full

_MARKUP = re.compile(r"[\\`*_\[\]|#~$^{}]|^[-+=:]|(?<=^\d)[.)](?= )|(?<=^\d\d)[.)](?= )|:(?=//)|(?<=www)\.|@")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_TEXT = re.compile(r"\\text\{([^{}]*)\}")
_SYMBOLS = {
    **{sign: rf"\{sign}" for sign in "{}&#%_$"},
    "\\": r"\backslash",
    "^": r"\hat{\ }",
    "~": r"\sim",
    "`": r"\grave{\ }",
    "*": r"\ast",
    # A space follows each, so that no tag can form where formulas are not understood.
    "<": "<",
    ">": ">",
}


def worked(run: Solved) -> str:
    return "\n\n".join(filter(None, _blocks(run))) + "\n"


def _blocks(run: Solved) -> Iterator[str]:
    job, say = run.job, run.job.words
    yield f"# {text(say('export.title', lesson=say('title'), data=outline.source(job)))}"
    yield text(say.sentences(say("summary"), outline.credit(job)))
    yield f"## {say('export.problem')}"
    yield from _explanation(run.statement())
    yield table(outline.data_grid(job))
    yield from (f"> {text(note.message.say(say))}" for note in run.notes)
    yield _pairs(outline.settings(job))
    yield f"## {say('export.solution')}"
    for passage in outline.passages(run, pictures=0):
        yield f"### {passage.number}. {text(passage.explanation.heading)}"
        yield from _explanation(passage.explanation)
        for sheet in passage.sheets:
            yield sheet.title and f"**{text(sheet.title)}**"
            yield table(sheet.grid)
    if scores := run.view.scores():
        yield f"## {say('export.result')}"
        yield _pairs(list(scores.items()))


def _explanation(explanation: Explanation) -> Iterator[str]:
    yield text(explanation.text)
    yield from (f"$$\n{latex(formula)}\n$$" for formula in explanation.formulas)
    yield table(explanation.grid) if explanation.grid else ""


def _pairs(pairs: Sequence[tuple[str, str]]) -> str:
    return "\n".join(f"- {text(title)}: {text(value)}" for title, value in pairs)


def text(plain: str) -> str:
    """On one line, with nothing in it that Markdown would act on."""
    line = "".join(character if character.isprintable() else " " for character in plain).strip()
    return _MARKUP.sub(r"\\\g<0>", line).translate(_ENTITIES)


def latex(formula: str) -> str:
    """With the characters that `tex.text` hid put back. Special ones go outside \\text, where renderers agree."""

    def restored(match: re.Match[str]) -> str:
        # A bracket is cut from what follows it, so that no link can form either.
        pieces = re.split(f"([{re.escape(''.join(_SYMBOLS))}])|(?<=\\])", match[1].translate(SHOW))
        parts = [f"{{{_SYMBOLS[piece]} }}" if piece in _SYMBOLS else rf"\text{{{piece}}}" for piece in pieces if piece]
        return parts[0] if len(parts) == 1 else f"{{{''.join(parts)}}}"

    # On a line of its own, a leading sign could start a list or underline a heading.
    return re.sub(r"^(?=[-+=>])", "{} ", _TEXT.sub(restored, formula).strip())


def table(grid: Grid) -> str:
    width = max(map(len, (grid.head, *grid.rows)))
    head, *rows = ([*map(_cell, row), *[""] * (width - len(row))] for row in (grid.head, *grid.rows))
    lines = (f"| {' | '.join(row)} |" for row in (head, [":--", *["--:"] * (width - 1)], *rows))
    return "\n".join(lines) + (f"\n\n{text(grid.foot)}" if grid.foot else "") if width else ""


def _cell(entry: Entry) -> str:
    plain = text(in_full(entry))
    if not plain or not isinstance(entry, Cell):
        return plain
    if entry.struck:
        plain = f"~~{plain}~~"
    return f"**{plain}**" if entry.bold else plain
