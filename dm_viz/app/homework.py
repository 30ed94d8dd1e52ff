"""The dialog that makes a set of homework."""

import secrets
from functools import partial

from dm_viz.app import forms
from dm_viz.app.protocol import OnProgress, Reply, Request, Work
from dm_viz.app.runs import key_of
from dm_viz.lesson import catalog
from dm_viz.lesson.lesson import EXERCISES
from dm_viz.practice.homework import MOST, homework, zipped
from dm_viz.spec.spelling import number
from dm_viz.text.words import LANGUAGES, InputError, Lang, Phrase

SEEDS = 1_000_000
"""Few enough digits to read out to a class."""


def answer(request: Request) -> Reply:
    """The form; or, given its `values`, the zip."""
    say, values = catalog.page(request.page).words(request.say.lang), request.given.get("values")
    if values:
        count, seed, size, lang = (str(values[name] or "") for name in ("count", "seed", "size", "lang"))
        make = partial(_zip, request.page, size, count, seed, "zh" if lang == "zh" else "en")
        work = Work(key_of(request.page, values, say.lang), make, say, progress=partial(_made, count))
        label = say("homework.download", count=1 if count == "1" else count, seed=seed)
        return Reply({"name": f"{request.page}-homework.zip", "label": label}, [work])
    fields = forms.box(
        "columns",
        forms.field("number", "count", say("homework.count"), "30"),
        forms.field("number", "seed", say("homework.seed"), str(secrets.randbelow(SEEDS)), help=say("homework.secret")),
        forms.choice("size", say("homework.size"), {name: say(f"example.{name}") for name in EXERCISES}, EXERCISES[0]),
        forms.choice("lang", say("web.language"), LANGUAGES, say.lang),
    )
    form = [forms.text(say("homework.lead"), "lead"), fields, forms.button("homework-make", say("homework.make"))]
    return Reply({"title": say("homework"), "form": form})


def _made(count: str, done: int) -> Phrase:
    return Phrase("homework.made", done=done, count=count)


def _zip(lesson: str, size: str, count: str, seed: str, lang: Lang, progress: OnProgress) -> bytes:
    try:
        sheets = number(count, is_count=True)
    except ValueError:
        sheets = 0.5
    if not sheets.is_integer():
        raise InputError(Phrase("homework.limit", most=MOST, count=count[:20] or 0))
    return zipped(homework(lesson, size, int(sheets), seed, lang, progress))
