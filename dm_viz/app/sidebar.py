"""The data, the settings that are not in the player, and the scenes to try."""

from dm_viz.app import forms
from dm_viz.app.forms import FormPart, Parts
from dm_viz.app.own import size
from dm_viz.data import examples
from dm_viz.lesson.catalog import lesson_of, page_of
from dm_viz.lesson.lesson import EXERCISES
from dm_viz.lesson.tries import example_names, example_title
from dm_viz.recording.controls import control, help_for
from dm_viz.spec.common import NOISE, SEED, SIZE
from dm_viz.spec.job import AnySetting, Job
from dm_viz.spec.settings import Choice, Number, Pick, Switch, Typed, Whole

LONGEST_SLIDER = 50
"""A setting with a wider range, and no span of its own, is typed."""


def sidebar(job: Job) -> Parts:
    say, settings = job.words, visible(job)

    def fold(title: str, these: list[AnySetting]) -> FormPart | None:
        return forms.fold(title, say(title), [setting_part(job, setting) for setting in these])

    of_data, side, rare = ([s for s in settings if s.where == where] for where in ("data", "side", "folded"))
    drawn: list[AnySetting] = [setting for setting in of_data if setting in (SIZE, NOISE, SEED)]
    is_drawn = job.is_generated or job.example in EXERCISES
    tries = (
        forms.button(f"try-{scene.name}", say(f"try.{scene.name}"), {"name": "try", "scene": scene.name}, look="link")
        for scene in lesson_of(job).tries
    )
    return [
        forms.heading(say("web.data")),
        *_data(job),
        fold("web.generate" if job.is_generated else "web.chance", drawn if is_drawn else []),
        fold("web.columns", [setting for setting in of_data if setting not in drawn]),
        forms.heading(say("web.settings")),
        *(setting_part(job, setting) for setting in sorted(side, key=lambda s: s not in job.own_settings)),
        fold("web.conventions", rare if is_drawn else rare + drawn),
        forms.heading(say("web.try")),
        forms.box("tries", *tries),
    ]


def visible(job: Job) -> list[AnySetting]:
    """When the data cannot be used, these are the settings that were read before that was found."""
    read = (setting for setting in job.settings if setting.where != "headline" and setting.name in job.texts)
    return [s for s in read if not s.when or ((s.where == "data" or not job.stopped) and s.when(job))]


def _data(job: Job) -> Parts:
    """The browser adds My data to the menu of examples."""
    say = job.words
    names = dict.fromkeys([*example_names(page_of(job)), *filter(None, [job.example])])
    titles = {name: example_title(page_of(job), name, say.lang) for name in names}
    credit = examples.credit(job.source, say.lang) if job.source else ""
    files: Parts = [
        forms.button(f"download-{name}", say(f"own.download.{name}"), {"name": "download", "file": name}, disabled=off)
        for name, off in (("data", not job.has_data), ("result", bool(job.stopped)))
    ]
    return [
        forms.choice("example", say("web.example"), titles, job.example, look="bare", kinds=job.takes.kinds),
        forms.text(say.sentences(credit, size(job.data, say)), "credit") if job.has_data else None,
        forms.button("own-open", say("own.open")),
        forms.box(
            "row",
            forms.button("own-edit", say("own.edit"), disabled=not job.has_data),
            forms.menu("download", say("own.download"), files),
        ),
        forms.button("my-data", say("mine.open"), look="link"),
    ]


def setting_part(job: Job, setting: AnySetting, side: int = 0) -> FormPart:
    """`side` is 1 for the second run of a comparison."""
    return _part(job, setting) | {"help": help_for(job, setting), "change": {"name": "set", "side": side}}


def _part(job: Job, setting: AnySetting) -> FormPart:
    name, say, value = setting.name, job.words, job[setting]
    label = say(f"setting.{name}")
    # A field keeps what was typed, even when the run had to use the default instead.
    typed = job.spec.settings.get(name, job.texts[name])
    match setting:
        case Choice():
            return forms.choice(name, label, option_labels(job, setting), value)
        case Switch():
            return forms.field("switch", name, label, value)
        case Pick():
            offered = {option: job.data.shown(option) for option in setting.offered(job)}
            if setting.most == 1:
                return forms.choice(name, label, offered, value[0])
            return forms.choice(name, label, offered, value, "several", least=setting.least, most=setting.most)
        case Typed() if setting.options:
            return forms.choice(name, label, option_labels(job, setting), typed, "typed", other=say("web.typed"))
        case Typed():
            return forms.field("line", name, label, typed, placeholder=help_for(job, setting))
        case Number() | Whole() if not (setting.stops or setting.span) and setting.high - setting.low > LONGEST_SLIDER:
            return forms.field("number", name, label, typed)
    return {"kind": "slider", **control(job, setting)}


def option_labels(job: Job, setting: AnySetting) -> dict[str, str]:
    options = setting.options if isinstance(setting, Choice | Typed) else ()
    return {option: job.words(f"setting.{setting.name}.{option}") for option in options}
