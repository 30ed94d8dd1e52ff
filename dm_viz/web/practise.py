"""The server's side of the Practise view, which practise.js lays over the player."""

import secrets
from collections.abc import Mapping
from typing import Any

from dm_viz.export import paper
from dm_viz.lesson.common import SEED
from dm_viz.lesson.job import EXERCISES, Job
from dm_viz.lesson.spec import RunSpec
from dm_viz.web.session import Session

VIEW = "practise"
SEEDS = 1_000_000
"""Few enough digits to read out to a class."""


def offer(session: Session, job: Job) -> dict[str, object] | None:
    """What the view needs besides the recording, if it is on display."""
    if session.visit.view != VIEW:
        return None
    return {"words": job.words.under("practise."), "data": "" if job.stopped else paper.data_table(job)}


def new_exercise(session: Session, action: Mapping[str, Any]) -> None:
    session.prefers_own = False
    settings = {SEED.name: str(secrets.randbelow(SEEDS))}
    session.visit.go(RunSpec(session.visit.spec.lesson, EXERCISES[bool(action["large"])], settings))
