"""What is timed: every lesson, on its default example and on generated data with a fresh seed."""

import secrets
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from dm_viz.data import examples
from dm_viz.lesson import catalog
from dm_viz.spec.request import RunSpec
from tests.browser.harness import free_port, running

SEED = secrets.randbelow(10**6)


@dataclass(frozen=True)
class Case:
    spec: RunSpec
    rows: int

    @property
    def path(self) -> str:
        return f"{self.spec.lesson}?{urlencode({'example': self.spec.data, **self.spec.settings})}"


def generated(lesson: str, rows: int, seed: int = SEED) -> Case | None:
    """The lesson's first generated example, at this size or at the lesson's limit."""
    declared = catalog.page(lesson).lesson
    name = next((example.name for example in declared.examples if examples.is_generated(example.data)), None)
    rows = min(rows, declared.takes.rows)
    return Case(RunSpec(lesson, name, {"n": str(rows), "seed": str(seed)}), rows) if name else None


@contextmanager
def baseline() -> Iterator[Any]:
    """With Streamlit's default settings, except those that keep it off the network."""
    port = free_port()
    quiet = [
        "server.address=127.0.0.1",
        "server.headless=true",
        "browser.gatherUsageStats=false",
        f"server.port={port}",
    ]
    command = [sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("baseline.py"))]
    with (
        tempfile.TemporaryDirectory() as empty,
        running([*command, *(f"--{flag}" for flag in quiet)], port, cwd=empty) as server,
    ):
        yield server


def print_table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, a row at a time."""
    print(f"\n| {' | '.join(head)} |\n|{'---|' * len(head)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
