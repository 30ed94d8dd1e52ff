"""The app's behaviour, as one function from a request to a reply. A host only carries them to and from the browser.

A request is complete, so a host that has just started answers it as well as one that has seen the learner all day.
player/app/ is the other end.
"""

from collections.abc import Callable

from dm_viz.app import downloads, homework, intake, lectures, screen, share, sheet
from dm_viz.app.protocol import Missing, Reply, Request, Thing, Work
from dm_viz.text.words import LANGUAGES, InputError, Words

__all__ = ["ASKS", "Reply", "Request", "Thing", "Work", "line_words", "reply"]

ASKS: dict[str, Callable[[Request], Reply]] = {
    "screen": screen.answer,
    "intake": intake.answer,
    "sheet": sheet.answer,
    "share": share.answer,
    "homework": homework.answer,
    "download": downloads.answer,
    "add-scene": lectures.add_scene,
    "open-lecture": lectures.open_file,
}


def reply(request: Request) -> Reply:
    try:
        return ASKS[request.ask](request)
    except Missing as missing:
        return Reply({"missing": missing.names})
    except InputError as error:
        return Reply({"refusal": error.message.say(request.say)})


def line_words() -> dict[str, dict[str, str]]:
    """What the browser must be able to say when no reply comes, by language."""
    return {lang: Words(lang).under("line.") | {"name": name} for lang, name in LANGUAGES.items()}
