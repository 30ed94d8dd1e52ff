"""The headline settings, as the player's sliders and menus."""

from dm_viz.spec.job import AnySetting, Job
from dm_viz.spec.settings import Choice, Limit, Ranged
from dm_viz.spec.spelling import spell
from dm_viz.text.numbers import num
from dm_viz.views.traces import Json


def headline(job: Job) -> list[Json]:
    shown = (s for s in job.settings if s.where == "headline" and s.name in job.texts and (not s.when or s.when(job)))
    return [control(job, setting) for setting in shown]


def control(job: Job, setting: AnySetting) -> Json:
    """A slider's value is the setting's own, unless it has `stops`: the text and the label of each position."""
    name = setting.name
    base = {"name": name, "label": job.words(f"setting.{name}"), "help": help_for(job, setting)}
    if isinstance(setting, Choice):
        options = [[option, job.words(f"setting.{name}.{option}")] for option in setting.options]
        return base | {"value": job[setting], "options": options}
    assert isinstance(setting, Ranged)
    value = job[setting]
    if setting.stops:
        stops = sorted({*setting.stops, value})
        labelled = [[spell(stop), num(stop)] for stop in stops]
        return base | {"min": 0, "max": len(stops) - 1, "step": 1, "value": stops.index(value), "stops": labelled}
    low, high, step = setting.extent(job)
    if value is not None:
        low, high = min(low, value), max(high, value)
    if isinstance(setting, Limit):
        unlimited = job.words.under(f"setting.{name}.").get("none", "∞")
        labelled = [*([str(stop)] * 2 for stop in range(int(low), int(high) + 1)), ["none", unlimited]]
        at = high + 1 if value is None else value
        return base | {"min": low, "max": high + 1, "step": 1, "value": at, "stops": labelled}
    return base | {"min": low, "max": high, "step": step, "value": value}


def help_for(job: Job, setting: AnySetting) -> str:
    key = f"setting.{setting.name}.help"
    return job.words.raw(key) if key in job.words else ""
