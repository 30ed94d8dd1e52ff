"""The Compare view: two runs side by side, or every lesson's result at once."""

from itertools import groupby

from dm_viz.app.protocol import Reply
from dm_viz.app.runs import run_work
from dm_viz.app.shown import Shown
from dm_viz.app.sidebar import option_labels, setting_part
from dm_viz.classroom import rivals
from dm_viz.lesson.catalog import page_of
from dm_viz.recording.controls import headline
from dm_viz.recording.record import notes
from dm_viz.spec.job import AnySetting, Job, Note
from dm_viz.spec.settings import Switch
from dm_viz.text.words import Phrase, Words


def view(shown: Shown) -> Reply:
    return _pair(shown.job, shown.second) if shown.is_pair else _overview(shown.job)


def _pair(job: Job, other: Job) -> Reply:
    say = job.words
    differing = rivals.differences(job, other)
    is_same = other.spec.lesson == job.spec.lesson and not differing
    alike = [Note(Phrase("compare.alike"), tone="hint")] if is_same else []
    sides = [
        {
            "lesson": one.spec.lesson,
            "title": one.words("title"),
            "name": f"{letter}: {one.words('title')}",
            "controls": [] if one.stopped else headline(one),
            "differing": differing,
            "differences": _facts(one, [s.name for s in one.settings if s.name in differing and s.where != "headline"]),
            "notes": notes(hints, say),
        }
        for letter, one, hints in (("A", job, []), ("B", other, alike))
    ]
    titles = {page: page.words(say.lang)("title") for page in rivals.candidates(job)}
    titles[page_of(job)] = say("compare.same", title=say("title"))
    lessons = [
        (say(f"family.{family}"), [(page.name, titles[page]) for page in pages])
        for family, pages in groupby(titles, lambda page: page.family)
    ]
    rest = (s for s in other.own_settings if s.where != "headline" and s.name in other.texts)
    fields = [setting_part(other, s, side=1) for s in rest if not s.when or (not other.stopped and s.when(other))]
    # Two lessons may count different things, such as epochs and nodes.
    counted = say if other.spec.lesson == job.spec.lesson else Words(say.lang)
    words = say.under("player.") | {"round": counted.raw("round")}
    head = {"view": "pair", "sides": sides, "lessons": lessons, "fields": fields, "playerWords": words}
    return Reply(head, [run_work(job), run_work(other)])


def _overview(job: Job) -> Reply:
    peers = [rivals.peer(job, page) for page in rivals.peers(job)]
    cards = [
        {
            "lesson": one.spec.lesson,
            "title": one.words("title"),
            "settings": [] if one.stopped else _facts(one, [control["name"] for control in headline(one)]),
        }
        for one in peers
    ]
    return Reply({"view": "overview", "cards": cards}, [run_work(one, as_card=True) for one in peers])


def _facts(job: Job, names: list[str]) -> list[tuple[str, str]]:
    return [(job.words(f"setting.{s.name}"), _value(job, s)) for s in job.own_settings if s.name in names]


def _value(job: Job, setting: AnySetting) -> str:
    text = job.texts[setting.name]
    if isinstance(setting, Switch):
        return job.words(f"export.value.{text}")
    return ({"none": "∞", "": "–"} | option_labels(job, setting)).get(text, text)
