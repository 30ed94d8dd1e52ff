"""The dmviz command as a process: its memory, and Ctrl+C."""

import signal
import subprocess
import sys

import psutil

from tests.browser.harness import HUNG, ROOT

ANNOUNCED = """
import signal
from dm_viz.cli import main, solving
signal.signal(signal.SIGINT, signal.default_int_handler)
solve = solving.solve
solving.solve = lambda job: solve(job, lambda step: print(step.kind, flush=True))
main()
"""


def command(script, line):
    pipe = subprocess.PIPE
    return subprocess.Popen([sys.executable, "-c", script, *line.split()], cwd=ROOT, stdout=pipe, stderr=pipe)


def test_json_is_written_as_it_is_made_and_never_held_whole():
    line = "run fuzzy-cmeans --example spiral --set n=5000 k=12 tolerance=0 max_rounds=200 --json"
    with command("from dm_viz.cli import main; main()", line) as process:
        # It has begun to write, and is held up by the pipe.
        first = process.stdout.read(2**20)
        memory = psutil.Process(process.pid).memory_info().rss
        rest = sum(map(len, iter(lambda: process.stdout.read(2**20), b"")))
    assert first.startswith(b'{"lesson":"fuzzy-cmeans"')
    assert process.returncode == 0
    assert memory < rest


def test_ctrl_c_ends_a_run_quietly():
    with command(ANNOUNCED, "run backprop --example spiral --set n=5000 epochs=2000 batch=1") as process:
        assert process.stdout.readline()
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=HUNG)
    assert (process.returncode, errors) == (130, b"")
