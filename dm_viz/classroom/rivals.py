"""The second run of a comparison, which is always on the very rows that the first is."""

from collections.abc import Mapping

import numpy as np

from dm_viz.data.kinds import Dataset, Table
from dm_viz.lesson import catalog
from dm_viz.lesson.catalog import Page, lesson_of, page_of
from dm_viz.lesson.lesson import EXERCISES
from dm_viz.lesson.loading import load_job
from dm_viz.spec.common import SCALE, TEST
from dm_viz.spec.job import AnySetting, Job
from dm_viz.spec.links import Rival
from dm_viz.spec.request import RunSpec
from dm_viz.spec.settings import Choice, Limit, Ranged, Whole
from dm_viz.spec.spelling import spell
from dm_viz.text.words import InputError, Phrase

OPTIONAL = ("axes", "frame", "query")
"""Shared if they suit the second lesson. They change no row."""


def opening(first: Job, lesson: str = "") -> Rival:
    """Another lesson on equal terms, or by default the same lesson with a telling change."""
    if lesson in ("", first.spec.lesson):
        names = {setting.name for setting in first.own_settings}
        kept = {name: text for name, text in first.spec.settings.items() if name in names}
        return Rival(first.spec.lesson, kept | _contrast(first))
    page = catalog.page(lesson)
    return Rival(lesson, _carried(first, page) | _scaling(first, page))


def _contrast(job: Job) -> dict[str, str]:
    """The lesson's own suggestion, if that is a change; or else its first headline setting, well moved."""
    if job.stopped:
        return {}
    suggested = {name: spell(value) for name, value in lesson_of(job).contrast.items()}
    if any(job.texts[name] != text for name, text in suggested.items()):
        return suggested
    shown = [s for s in job.own_settings if s.where == "headline" and (not s.when or s.when(job))]
    ordered = sorted(shown, key=lambda setting: setting.name not in suggested)
    return {setting.name: spell(_moved(setting, job)) for setting in ordered[:1]}


def _moved(setting: AnySetting, job: Job) -> object:
    value = job[setting]
    if isinstance(setting, Choice):
        return setting.options[(setting.options.index(value) + 1) % len(setting.options)]
    assert isinstance(setting, Ranged)
    if setting.stops:
        stops = sorted({*setting.stops, value})
        return stops[(stops.index(value) + len(stops) // 2) % len(stops)]
    low, high, step = setting.extent(job)
    if isinstance(setting, Limit):
        return max(1, int(low)) if value is None else "none"
    far = max(1, round((high - low) / step / 4)) * step
    moved = value + far if value + far <= high else max(low, value - far)
    return int(moved) if isinstance(setting, Whole) else float(f"{moved:.3g}")


def _counterparts(one: Page, other: Page) -> list[tuple[AnySetting, AnySetting]]:
    """The pairs of settings that mean the same in two lessons. Their names and labels say nothing about that."""
    return [
        (ours, theirs)
        for ours in one.lesson.settings
        for theirs in other.lesson.settings
        if ours is theirs or (ours.means and ours.means == theirs.means)
    ]


def _carried(first: Job, page: Page) -> dict[str, str]:
    """What means the same in both keeps its value: a number, such as that of the clusters, or any choice made."""
    carried = {}
    for ours, theirs in _counterparts(page_of(first), page):
        if not first.has(ours):
            continue
        is_number = isinstance(ours, Ranged)
        if is_number and first[ours] is None:
            # Having no limit is no reason to lift the other lesson's own, such as that on boosting's trees.
            is_number = ours.default == theirs.default
        if is_number or ours.name in first.spec.settings:
            carried[theirs.name] = first.texts[ours.name]
    return carried


def _scaling(first: Job, page: Page) -> dict[str, str]:
    """A lesson that the data's units would spoil scales for itself, unless the user has chosen for both."""
    if first.example or SCALE.name in first.spec.settings or not page.lesson.takes.spoilt_by:
        return {}
    alone = second(first, Rival(page.name, {}))
    return {SCALE.name: "true"} if alone.defaults.get(SCALE.name) == "true" else {}


def second(first: Job, rival: Rival) -> Job:
    """A lenient job, which is stopped if it cannot have the first's rows."""
    page = catalog.page(rival.lesson or first.spec.lesson)
    own = {setting.name for setting in first.own_settings}
    shared = {name: text for name, text in first.texts.items() if name not in own and (text or name == "query")}
    shared = {TEST.name: "0", "query": ""} | shared
    if not first.example:
        # The second run is scaled only if the link can say so: for both runs, or for this one.
        is_scaled = (rival.settings or {}).get(SCALE.name) == "true"
        shared[SCALE.name] = "true" if is_scaled else shared.get(SCALE.name, "false")
    spec = RunSpec(page.name, _source(first, page), {**(rival.settings or {}), **shared}, first.spec.lang)
    trial = load_job(spec, lenient=True)
    unfit = [name for name, text in shared.items() if trial.texts.get(name) != text]
    spared = [name for name in unfit if name in OPTIONAL or name not in trial.texts]
    job = load_job(spec.changed(dict.fromkeys(spared)), lenient=True)
    if job.stopped or first.stopped or not isinstance(first.data, Table):
        return job
    if unfit != spared:
        job.stopped = InputError(Phrase("compare.columns"))
    elif not np.array_equal(job.samples.rows, first.samples.rows):
        job.stopped = InputError(Phrase("compare.held"), [(Phrase("compare.held.fix"), {TEST.name: "0"})])
    return job


def _source(first: Job, page: Page) -> str | Dataset:
    """The other lesson's own example on this data, if it has one, brings the settings that suit it."""
    if page is page_of(first):
        return first.spec.data
    if not first.example or first.example in EXERCISES:
        return first.data
    return next((example.name for example in page.lesson.examples if example.data == first.source), first.source)


def candidates(first: Job) -> list[Page]:
    """The lessons that take this kind of data."""
    has_target = bool(first.texts.get("target"))
    return [
        page
        for page in catalog.pages()
        if first.data.kind in page.lesson.takes.kinds and (has_target or page.lesson.takes.target == "none")
    ]


def peers(first: Job) -> list[Page]:
    """Those that do the same task: all the classifiers, say, or all the clusterers."""
    return [page for page in candidates(first) if page.lesson.task == lesson_of(first).task]


def peer(first: Job, page: Page) -> Job:
    return first if page is page_of(first) else second(first, opening(first, page.name))


def differences(one: Job, other: Job) -> list[str]:
    """The names of the settings that mean the same in both runs and differ."""
    pairs = ((ours.name, theirs.name) for ours, theirs in _counterparts(page_of(one), page_of(other)))
    differing = (
        (ours, theirs)
        for ours, theirs in pairs
        if ours in one.texts and theirs in other.texts and one.texts[ours] != other.texts[theirs]
    )
    return list(dict.fromkeys(name for pair in differing for name in pair))


def changed(rival: Rival, settings: Mapping[str, str | None]) -> tuple[Rival, dict[str, str | None]]:
    """The rival after a change made on its side, and the rest of the change, which is to the data that both share."""
    before = rival.settings or {}
    own = {setting.name for setting in catalog.page(rival.lesson).lesson.settings} | before.keys()
    merged = {**before, **{name: text for name, text in settings.items() if name in own}}
    kept = {name: text for name, text in merged.items() if text is not None}
    return Rival(rival.lesson, kept), {name: text for name, text in settings.items() if name not in own}
