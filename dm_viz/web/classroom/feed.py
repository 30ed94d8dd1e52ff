"""Sends a component the several runs that it shows, each once, as the workers finish them. feed.js is the other end.

The browser's request is {serial, held, actions}, where `held` names the runs that it has. The reply is a line of JSON,
and then the gzipped runs that its `parts` list.
"""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, wait
from typing import Any, TypeAlias

import streamlit as st

from dm_viz.lesson.job import Job, Note
from dm_viz.recording.encode import encode
from dm_viz.recording.record import notes, recording
from dm_viz.recording.worker import Writer
from dm_viz.text.words import Problem
from dm_viz.web.answers import Desk
from dm_viz.web.component import mount
from dm_viz.web.session import Bench, Session, current

WAIT = 0.25
"""Seconds to wait for the workers before replying without them."""
Action: TypeAlias = Mapping[str, Any]


def feed(
    session: Session,
    module: str,
    head: Mapping[str, object],
    runs: Mapping[str, Callable[[], Job]],
    act: Callable[[Session, Action], None],
    write: Writer = recording,
) -> None:
    """`runs` are made in their order, on the learner's two desks, so that one learner never has all the workers."""
    request = (st.session_state.get(module) or {}).get("request") or {}
    held = request.get("held", ())
    wanted = [key for key in runs if key not in held][: len(session.benches)]
    jobs = {key: runs[key]() for key in wanted}
    desks = _desks(session.benches, wanted)
    parts: dict[str, bytes] = {}
    refused: dict[str, object] = {}

    def collect() -> list[Future[bytes]]:
        """Returns what is still under way."""
        for key in jobs.keys() - parts.keys() - refused.keys():
            job = jobs[key]
            try:
                if job.stopped:
                    raise job.stopped
                if content := desks[key].turn_to(job, write) or desks[key].order(job, 0, write):
                    parts[key] = content
            except Problem as problem:
                refused[key] = notes([*job.notes, Note(problem.message, problem.fixes, "problem")], job.words)
        return [desk.task.future for key, desk in desks.items() if desk.task and key not in parts | refused]

    wait(collect(), WAIT)
    collect()
    told = {
        **head,
        "session": session.token,
        "serial": request.get("serial", 0),
        "runs": list(runs),
        "parts": [[key, len(content)] for key, content in parts.items()],
        "refused": refused,
    }

    def heard(request: Mapping[str, Any]) -> None:
        for action in request["actions"]:
            act(current(), action)

    mount(f"classroom/{module}", module, b"".join([encode(told), b"\n", *parts.values()]), heard)


def _desks(benches: Sequence[Bench], wanted: Sequence[str]) -> dict[str, Desk]:
    """A run stays at the desk that began it."""
    free = (bench for bench in benches if bench.key not in wanted)
    for key in wanted:
        if all(bench.key != key for bench in benches):
            next(free).key = key
    return {bench.key: bench.desk for bench in benches if bench.key in wanted}
