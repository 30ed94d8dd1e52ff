"""A run's tables as one problem for the Practise view, and the keys under which a learner's work on it is kept.

Keys are made from answers, so they are the same in every language, and a setting that changes no answer loses no work.
"""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from html import escape

from dm_viz.lesson.questions import FIRST_ROUNDS
from dm_viz.recording.encode import encode
from dm_viz.recording.solve import Solved
from dm_viz.spec.job import Job
from dm_viz.text.words import Phrase
from dm_viz.views import markup
from dm_viz.views.traces import Json

LONGEST_PART = 40


def worksheet(run: Solved, questions: Mapping[str, Json]) -> Json:
    """The statement as markup, with the keys and the tables that may be skipped; or else why there are no tables."""
    job, say = run.job, run.job.words
    for what, size, most in run.bounds():
        if size > most:
            return {"refusal": say("bound", what=Phrase(f"bound.{what}"), size=f"{size:,}", most=most)}
    tables = {at: asked for at, asked in questions.items() if asked["use"] != "quiz"}
    if not tables:
        return {"refusal": say("bound.nothing")}
    statement = run.statement()
    pieces = (
        f"<p>{escape(statement.text)}</p>",
        markup.formulas(statement.formulas),
        markup.table(statement.grid) if statement.grid else "",
    )
    answers = [(at, _answers(asked)) for at, asked in tables.items()]
    # Work on a sheet that is the start or the end of this one is taken over, as when a run is given more rounds.
    sizes = range(min(len(answers) - 1, LONGEST_PART), 0, -1)
    parts = [answers, *(part for size in sizes for part in (answers[:size], answers[-size:]))]
    keys = [_digest(job.spec.lesson, dict(part)) for part in parts]
    return {"keys": keys, "statement": "".join(pieces), "further": _further(run, tables)}


def _further(run: Solved, tables: Mapping[str, Json]) -> list[int]:
    """The steps of the tables between a long run's first rounds and its result."""
    if not any(asked["isResult"] for asked in tables.values()):
        return []
    rounds = {int(at): run.steps[int(at)].round for at, asked in tables.items() if not asked["isResult"]}
    if max(rounds.values(), default=0) <= FIRST_ROUNDS + 1:
        return []
    return [at for at, t in rounds.items() if t > FIRST_ROUNDS]


def question_keys(job: Job, questions: Mapping[str, Json]) -> dict[str, str]:
    """By step. The data is part of them, since one answer such as "core" says little."""
    if not questions:
        return {}
    data = _digest(replace(job.data, glossary={}))
    return {at: _digest(data, at, _answers(asked)) for at, asked in questions.items()}


def _answers(asked: Json) -> list[object]:
    blanks: Iterable[Json] = (cell for row in asked["rows"] for cell in row if isinstance(cell, dict))
    return list(map(_wordless, blanks))


def _wordless(blank: Json) -> object:
    answer = blank["answer"]
    if isinstance(answer, float):
        return answer
    chosen = set(answer) if isinstance(answer, list) else {answer}
    return [at for at, option in enumerate(blank["options"]) if option in chosen]


def _digest(*values: object) -> str:
    return hashlib.blake2b(encode(values), digest_size=8).hexdigest()
