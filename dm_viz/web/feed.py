"""Sends a component the several runs that it shows, each once, as the workers finish them. feed.js is the other end.

The browser's request is {serial, held, actions}, where `held` names the runs that it has. The reply is a line of JSON,
and then the gzipped runs that its `parts` list.
"""

from collections.abc import Callable, Mapping
from concurrent.futures import wait
from typing import Any, TypeAlias

import streamlit as st

from dm_viz.lesson.job import Job, Note
from dm_viz.recording.encode import encode
from dm_viz.recording.record import notes, recording
from dm_viz.recording.workers import Writer
from dm_viz.text.words import Problem
from dm_viz.web.component import mount
from dm_viz.web.session import Session, current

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
    parts: dict[str, bytes] = {}
    refused = {}
    # A run stays at the desk that began it.
    desks = session.benches
    desks.sort(key=lambda bench: wanted.index(bench.key) if bench.key in wanted else len(wanted))
    wanted.sort(key=lambda key: all(bench.key != key for bench in desks))
    jobs = [runs[key]() for key in wanted]
    for is_last in (False, True):
        for bench, key, job in zip(desks, wanted, jobs, strict=False):
            bench.key = key
            try:
                if job.stopped:
                    raise job.stopped
                if content := bench.desk.turn_to(job, write) or bench.desk.order(job, 0, write):
                    parts[key] = content
            except Problem as problem:
                refused[key] = notes([*job.notes, Note(problem.message, problem.fixes, "problem")], job.words)
        if not is_last:
            wait([bench.desk.task.future for bench in desks if bench.desk.task], WAIT)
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

    mount(module, module, b"".join([encode(told), b"\n", *parts.values()]), heard)
