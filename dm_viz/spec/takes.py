"""The data that a lesson can use."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from dm_core.evaluation import Labelled
from dm_viz.data.kinds import Kind

ROWS = 5000
PAIRED_ROWS = 2000
"""The row limit of an algorithm that needs all pairs."""


@dataclass(frozen=True)
class Takes:
    kinds: tuple[Kind, ...] = ("table",)
    target: Literal["none", "class", "number", "class or numbers"] = "none"
    weights: bool = False
    """A column, such as a count, can be named by the setting `weight` to say how much each row counts."""
    nominal: bool = False
    """It uses categories as they are. Otherwise a chosen nominal column becomes 0/1 columns."""
    missing: bool = False
    scalable: bool = True
    """Scaling the features can change its result."""
    distances: bool = True
    """If scalable: it measures distances, in which a feature of wide range drowns the others."""
    spoilt_by: Callable[[Labelled], bool] | None = None
    """Whether the units of the user's rows would make nonsense of the run. They are then scaled by default."""
    from_zero: bool = False
    """It multiplies rows together, so a feature that lies very far from 0 is measured from a nearer value."""
    variances: bool = False
    """It squares each column's values, although scaling would not change its result."""
    rows: int = ROWS
