"""What is chosen for the user's own data, which comes with no settings that suit it.

Such a default follows from the data and from the values of earlier settings, never from whether those were given.
A link that writes every setting then opens as it was, though those that equal their defaults are dropped.
"""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from dm_viz.data.kinds import Dataset
from dm_viz.spec.job import AnySetting, Job
from dm_viz.spec.spelling import spell
from dm_viz.text.words import Phrase

T = TypeVar("T")
_trials: WeakKeyDictionary[Dataset, dict[str, tuple[Hashable, Any]]] = WeakKeyDictionary()


def is_chosen(job: Job, setting: AnySetting) -> bool:
    """Its value comes neither from the user nor from an example."""
    return not job.example and setting.name not in job.spec.settings


def instead(setting: AnySetting, value: object) -> tuple[Phrase, Mapping[str, str]]:
    """The offer of another value, for a note."""
    return Phrase("fix.instead", value=spell(value)), {setting.name: spell(value)}


def remembered(data: Dataset, name: str, inputs: Hashable, trial: Callable[[], T]) -> T:
    """A trial's result, kept while the data lives and the `inputs` stay, since each move of a slider asks again."""
    kept = _trials.setdefault(data, {})
    latest = kept.get(name)
    if latest is None or latest[0] != inputs:
        latest = kept[name] = inputs, trial()
    result: T = latest[1]
    return result
