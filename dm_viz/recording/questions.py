"""Questions as the player's grader reads them."""

import math
from numbers import Integral

from dm_viz.lesson.questions import Answer, Blank, Question
from dm_viz.text.words import Words
from dm_viz.views.traces import Json


def question(asked: Question, say: Words) -> Json:
    rows = [[cell if isinstance(cell, str) else _blank(cell, say) for cell in row] for row in asked.rows]
    return {"prompt": asked.prompt, "head": list(asked.head), "rows": rows, "hint": asked.hint, "use": asked.use}


def tolerance(blank: Blank) -> float:
    """Counts are exact. Other numbers may be off by what two-decimal rounding on the way would do."""
    if blank.tolerance is not None:
        return float(blank.tolerance)
    if isinstance(blank.answer, Integral | str | frozenset):
        return 0
    size = abs(float(blank.answer))
    return min(0.011, max(0.1 * size, 0.0011)) + 0.002 * size


def _blank(blank: Blank, say: Words) -> Json:
    room = tolerance(blank)
    slips = [
        [_plain(wrong), say.raw(f"slip.{name}")] for name, wrong in blank.slips.items() if _differs(wrong, blank, room)
    ]
    return {
        "answer": _plain(blank.answer),
        "options": list(blank.options),
        "ties": list(blank.ties),
        "slips": slips,
        "tolerance": room,
    }


def _differs(wrong: Answer, blank: Blank, room: float) -> bool:
    if isinstance(wrong, str | frozenset) or isinstance(blank.answer, str | frozenset):
        return wrong != blank.answer and wrong not in blank.ties
    return math.isfinite(wrong) and abs(wrong - blank.answer) > room


def _plain(answer: Answer) -> object:
    return sorted(answer) if isinstance(answer, frozenset) else answer if isinstance(answer, str) else float(answer)
