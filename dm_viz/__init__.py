"""All that the lessons share. `dm_viz.run` runs a lesson from Python."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dm_viz.api import Run, run

__all__ = ["Run", "run"]


def __getattr__(name: str) -> object:
    """Every module's import passes through here, so the API is loaded only when it is asked for."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from dm_viz import api

    return getattr(api, name)
