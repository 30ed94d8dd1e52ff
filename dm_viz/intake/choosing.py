"""The one place that chooses among the readings of an input.

A candidate is one way to cut the input into rows. It stands if its rows make data in whose names no syntax is left.
Where the rows themselves can be meant in several ways, a reader raises a `Doubt`, and each answer is tried.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from dm_viz.data.kinds import Dataset
from dm_viz.intake.options import Options
from dm_viz.intake.raw import Doubt, RawTable
from dm_viz.text.words import InputError, Phrase

Candidate: TypeAlias = Callable[[RawTable], Dataset]
"""Fills an empty table and reads it, or raises an InputError that says what it cannot account for."""


@dataclass(frozen=True)
class Reading:
    data: Dataset
    options: Options
    """With every guess filled in. Those that mean nothing for this file stay None."""
    notes: tuple[Phrase, ...]
    """Whatever was left out, merged or interpreted."""


@dataclass(frozen=True)
class Attempt:
    raw: RawTable
    """As far as it was filled and guessed, which the preview shows after a refusal too."""
    outcome: Dataset | InputError

    @property
    def failed(self) -> bool:
        return isinstance(self.outcome, InputError) and not isinstance(self.outcome, Doubt)

    def reading(self) -> Reading:
        if isinstance(self.outcome, InputError):
            raise self.outcome
        return Reading(self.outcome, self.raw.options, tuple(self.raw.notes))


def choose(candidates: Iterable[Candidate], blank: RawTable) -> Attempt:
    """The first candidate that stands, for they come with the most particular first. Else the first one's fault."""
    failures = []
    for candidate in candidates:
        attempt = _tried(candidate, blank, {})
        if not attempt.failed:
            return attempt
        failures.append(attempt)
    return failures[0]


def _tried(candidate: Candidate, blank: RawTable, answer: Mapping[str, str]) -> Attempt:
    """The user is asked only about the answers that stand, and not at all if just one does."""
    raw = blank.anew(answer)
    try:
        return Attempt(raw, candidate(raw))
    except Doubt as doubt:
        attempts = [_tried(candidate, blank, {**answer, **fix}) for _, fix in doubt.fixes]
        standing = [at for at, attempt in enumerate(attempts) if not attempt.failed]
        if len(standing) > 1:
            return Attempt(raw, Doubt(doubt.message, [doubt.fixes[at] for at in standing]))
        return attempts[standing[0] if standing else 0]
    except InputError as error:
        return Attempt(raw, error)
