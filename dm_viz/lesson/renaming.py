"""Settings name columns and objects, and must follow them when they are renamed."""

from collections.abc import Mapping
from dataclasses import replace

from dm_viz.intake.edits import rename
from dm_viz.lesson.loading import load_job
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Pick, Typed
from dm_viz.spec.spelling import spell


def followed(job: Job, settings: Mapping[str, str], names: Mapping[str, str]) -> dict[str, str]:
    """Those of the job's `settings` that have to change when its data gets new `names`, which are by the old ones."""
    if not names:
        return {}
    given = [setting for setting in job.settings if setting.name in settings and job.has(setting)]
    changes = {
        setting.name: spell([_followed(name, names) for name in job[setting]])
        for setting in given
        if isinstance(setting, Pick)
    }
    after = load_job(replace(job.spec, data=rename(job.data, names), settings={**settings, **changes}), lenient=True)
    if job.stopped or after.stopped:
        return changes
    # These hold positions, which their writers turn into the new names.
    return changes | {s.name: s.write(job[s], after) for s in given if isinstance(s, Typed) and s.writer}


def _followed(name: str, names: Mapping[str, str]) -> str:
    """A category's 0/1 feature is called column=category."""
    column, equals, category = (name, "", "") if name in names else name.partition("=")
    return names.get(column, column) + equals + category
