"""Chat apps and trackers add parameters to a link. This tells those from settings that were mistyped.

No list of them could be complete, so an unknown name is taken for one of theirs unless it looks like one of ours.
"""

import re
from collections.abc import Collection
from difflib import get_close_matches
from functools import cache

from dm_viz.lesson import catalog
from dm_viz.lesson.catalog import page_of
from dm_viz.spec.job import Job
from dm_viz.spec.spelling import folded

THEIRS = re.compile(r"(utm|mc|pk|mtm|hsa|ga|wx|tt)_.*|_.*|share.*|from.*|state|scene|source|lan|ver|sessionid")
"""Parameters in common use that might pass for a slip of ours."""
ALIKE = 0.75
"""By difflib's measure, one wrong letter in four."""


def strays(job: Job, reserved: Collection[str]) -> list[str]:
    """Any other name that is not a setting gets the job's message. `reserved` are a link's other parameters."""
    ours = {*job.texts, *(setting.name for setting in job.own_settings), *reserved}
    return [name for name in job.spec.settings if name not in ours and not _seems_meant(name[:60], ours, job)]


def _seems_meant(name: str, ours: Collection[str], job: Job) -> bool:
    if THEIRS.fullmatch(name):
        return False
    word = folded(name.removeprefix("amp;"))
    known = [folded(each) for each in ours]
    is_misspelt = bool(get_close_matches(word, known, 1, ALIKE)) or any(set(word) == set(each) for each in known)
    is_lengthened = any(len(s.name) > 2 and word.startswith(folded(s.name)) for s in job.own_settings)
    return is_misspelt or is_lengthened or word in _any_lessons() or word.split("-")[-1] in _subjects(job)


@cache
def _any_lessons() -> set[str]:
    """The names of all the lessons' settings, found by their words so that no page need be imported."""
    keys = (key for name in catalog.names() for key in catalog.page(name).words(lang="en").under("setting."))
    return {folded(key.split(".")[0]) for key in keys}


def _subjects(job: Job) -> set[str]:
    """The longer words in this lesson's own settings and their labels: `clusters` is a guess at k."""
    say = page_of(job).words(lang="en")
    labels = (f"{setting.name} {say(f'setting.{setting.name}')}" for setting in job.own_settings)
    return set(re.findall("[a-z]{5,}", " ".join(labels).lower()))
