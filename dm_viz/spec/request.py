"""A request for a run, as plain values."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from dm_viz.data.kinds import Dataset
from dm_viz.text.words import Lang


@dataclass(frozen=True)
class RunSpec:
    lesson: str
    data: str | Dataset = ""
    """An example's name, the user's own data, or "" for the lesson's first example."""
    settings: Mapping[str, str] = field(default_factory=dict)
    """Only what differs from the example's settings need be here."""
    lang: Lang = "en"

    def changed(self, settings: Mapping[str, str | None]) -> Self:
        """With these settings too. None puts one back to its default."""
        merged = {**self.settings, **settings}
        return replace(self, settings={name: text for name, text in merged.items() if text is not None})
