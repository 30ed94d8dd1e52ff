"""Questions as the player's grader reads them."""

import hashlib
import math
from collections.abc import Mapping
from html import escape
from numbers import Integral

from dm_viz.lesson.questions import Answer, Blank, Question
from dm_viz.recording.encode import encode
from dm_viz.recording.solve import Solved
from dm_viz.text.words import Words
from dm_viz.views import markup
from dm_viz.views.traces import Json

BY_HAND = 60
"""With more rows, baskets or nodes than this, a run has no worksheet."""


def question(asked: Question, say: Words) -> Json:
    rows = [[cell if isinstance(cell, str) else _blank(cell, say) for cell in row] for row in asked.rows]
    words = {"prompt": asked.prompt, "head": list(asked.head), "hint": asked.hint}
    return words | {"rows": rows, "use": asked.use, "hide": list(asked.hide)}


def worksheet(run: Solved, questions: Mapping[str, Json]) -> Json | None:
    """The statement as markup, and a key for keeping the learner's working that is the same in every language."""
    job = run.job
    tables = {at: asked["rows"] for at, asked in questions.items() if asked["use"] != "quiz"}
    if not tables or len(job.data.names) > BY_HAND:
        return None
    # The answers stand for the run, so that a setting that changes none of them loses no working.
    answers = {at: [_wordless(c) for row in rows for c in row if isinstance(c, dict)] for at, rows in tables.items()}
    told = run.view.statement()
    parts = (
        f"<p>{escape(told.text)}</p>",
        markup.formulas(told.formulas),
        markup.table(told.grid) if told.grid else "",
    )
    key = hashlib.blake2b(encode([job.page.name, answers]), digest_size=8).hexdigest()
    return {"key": key, "statement": "".join(parts)}


def _wordless(blank: Json) -> object:
    answer = blank["answer"]
    if isinstance(answer, float):
        return answer
    return [
        at for at, option in enumerate(blank["options"]) if option in (answer if isinstance(answer, list) else [answer])
    ]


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
    return math.isfinite(wrong) and abs(wrong - blank.answer) > room + 1e-8 * (1 + abs(wrong))


def _plain(answer: Answer) -> object:
    return sorted(answer) if isinstance(answer, frozenset) else answer if isinstance(answer, str) else float(answer)
