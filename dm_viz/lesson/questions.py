"""What a lesson asks. One grader, in the player, marks all of it."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, TypeAlias

Answer: TypeAlias = float | str | frozenset[str]
Use: TypeAlias = Literal["both", "quiz", "sheet"]


@dataclass(frozen=True)
class Blank:
    """A number to type, one of `options` to choose, or with a frozenset all the options that apply.

    An option that is also the name of a point in the picture can be chosen by clicking the point.
    """

    answer: Answer
    options: Sequence[str] = ()
    _: KW_ONLY
    ties: Sequence[str] = ()
    """Other options that are just as right. The run continues with `answer`."""
    slips: Mapping[str, Answer] = field(default_factory=dict)
    """What each known mistake would give. Its words are slip.NAME. One that gives the right answer is ignored."""
    tolerance: float | None = None
    """How far rounding on the way can move a number. By default a whole count is exact, and others have some room."""


@dataclass(frozen=True)
class Question:
    """A table with blanks, asked before a step. The prompt and the labels must not give an answer away."""

    prompt: str
    rows: Sequence[Sequence[str | Blank]]
    hint: str
    _: KW_ONLY
    head: Sequence[str] = ()
    use: Use = "both"
    """A quiz question is asked in the player, over the step before. A sheet's questions are an exam's tables."""
    hide: Sequence[str] = ("progress",)
    """The panels to cover while the player asks it. Axes and layouts come from the finished run, and can tell."""
