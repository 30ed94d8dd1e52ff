"""A real server whose log says what it starts, drops and forgets, and whose limits a test may change.

Its previews have no deadline, so that what it sends first does not depend on the machine.
"""

import math
import os
import sys
import weakref
from contextlib import contextmanager

from tests.browser.harness import free_port, running

_LOGGED = """
import os, signal, sys
os.setsid()
signal.signal(signal.SIGINT, signal.SIG_DFL)
os.dup2(os.open(sys.argv[1], os.O_WRONLY | os.O_CREAT | os.O_APPEND), 2)
os.execv(sys.executable, [sys.executable, *sys.argv[2:]])
"""
_WATCHED = """
from cachetools import TTLCache
from dm_viz.cli import main
from dm_viz.recording import preview
from dm_viz.web import answers, streaming, things, upkeep
from tests.browser.watched import watch
watch()
{changes}
main()
"""


def as_from_a_terminal(log, *arguments):
    """A Python command in a process group of its own, with its errors in a file."""
    return [sys.executable, "-c", _LOGGED, str(log), *arguments]


@contextmanager
def logged(folder, port, *arguments):
    log = folder / f"{port}.log"
    with running(as_from_a_terminal(log, *arguments), port) as process:
        process.log = lambda: log.read_text(encoding="utf-8")
        process.count = lambda event: process.log().splitlines().count(event)
        process.clear_log = lambda: os.truncate(log, 0)
        yield process


def watched(folder, *changes):
    """`changes` are lines of Python."""
    port, script = free_port(), _WATCHED.format(changes="\n".join(changes))
    return logged(folder, port, "-c", script, "--no-browser", "--port", str(port))


def watch():
    """Inside the server."""
    from dm_viz.app import Thing
    from dm_viz.recording import preview
    from dm_viz.recording.workers import Computation

    def note(event):
        os.write(2, f"{event}\n".encode())

    def new_computation(computation, *arguments, begin=Computation.__init__):
        begin(computation, *arguments)
        note("started")
        computation.future.add_done_callback(lambda future: note("dropped" if future.cancelled() else "finished"))

    def new_thing(thing, content, begin=Thing.__init__):
        begin(thing, content)
        note("received")
        weakref.finalize(thing, note, "forgotten")

    Computation.__init__, Thing.__init__ = new_computation, new_thing
    preview.PATIENCE, preview.BEFORE_SKETCH = math.inf, -1
