"""Questions as the player's grader reads them."""

import math

from dm_viz.lesson.questions import Answer, Blank, Question
from dm_viz.recording.room import DUST, ZERO, Marker
from dm_viz.text.words import Words
from dm_viz.views.traces import Json


def question(asked: Question, say: Words) -> Json:
    marker = Marker(asked)
    rows = [[cell if isinstance(cell, str) else _blank(cell, marker, say) for cell in row] for row in asked.rows]
    words = {"prompt": asked.prompt, "head": list(asked.head), "hint": asked.hint}
    return words | {"rows": rows, "use": asked.use, "hide": list(asked.hide), "isResult": asked.is_result}


def _blank(blank: Blank, marker: Marker, say: Words) -> Json:
    slips = [[_plain(wrong), say.raw(f"slip.{name}")] for name, wrong in blank.slips.items() if _differs(wrong, blank)]
    sent = {"answer": _plain(blank.answer), "options": list(blank.options), "ties": list(blank.ties), "slips": slips}
    if isinstance(blank.answer, str | frozenset):
        return sent
    low, high, reach, rivals, excused = marker.room(blank)
    return sent | {"room": [low, high], "reach": reach, "rivals": rivals} | ({"excused": excused} if excused else {})


def _differs(wrong: Answer, blank: Blank) -> bool:
    if isinstance(wrong, str | frozenset) or isinstance(blank.answer, str | frozenset):
        return wrong != blank.answer and wrong not in blank.ties
    return math.isfinite(wrong) and not math.isclose(wrong, blank.answer, rel_tol=10 * DUST, abs_tol=10 * ZERO)


def _plain(answer: Answer) -> object:
    return sorted(answer) if isinstance(answer, frozenset) else answer if isinstance(answer, str) else float(answer)
