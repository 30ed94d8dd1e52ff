"""What a lesson asks. One grader, in the player, marks all of it."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from dm_core.steps import Floats

Answer: TypeAlias = float | str | frozenset[str]
Use: TypeAlias = Literal["both", "quiz", "sheet"]

FIRST_ROUNDS, MOST_ROUNDS = 3, 10
"""A long run asks for its first rounds and its result. The student may go on, up to the most."""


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
    worked: Floats | None = field(default=None, compare=False)
    """What each student of a `Hand` gets. Without it, only the answer itself may be rounded, and an int is exact."""
    rivals: Sequence[float] = ()
    """Nearby values that must not pass, such as another pair's distance. The question's other answers are rivals."""
    never_zero: bool = False
    """Its size matters however small it is, as with a product of probabilities."""


Row: TypeAlias = list[str | Blank]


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
    """Each PANEL or PANEL/MARK to cover while the player asks it. Axes come from the finished run, and can tell."""
    is_result: bool = False
    """It asks how the run ends, so that a student may come to it straight from the first rounds."""

    @property
    def blanks(self) -> list[Blank]:
        """In reading order."""
        return [cell for row in self.rows for cell in row if isinstance(cell, Blank)]


class Bound(NamedTuple):
    """A run has tables only if `size` is at most `most`. What is counted has the words bound.WHAT."""

    what: str
    size: int
    most: int
