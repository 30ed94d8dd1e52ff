"""Each lesson through Python and the command line."""

import gzip
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Sequence
from pathlib import Path

import dm_viz
from benchmarks.cases import SEED, generated, print_table
from dm_viz.recording.encode import encode
from dm_viz.recording.record import record
from dm_viz.spec.request import RunSpec


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return sorted(times)[repeats // 2]


def command(*arguments: str) -> str:
    line = [sys.executable, "-m", "dm_viz", *arguments]
    return f"{seconds(lambda: subprocess.run(line, check=True, stdout=subprocess.DEVNULL), 1):.2f} s"


def recorded(spec: RunSpec) -> str:
    return f"{1000 * seconds(lambda: encode(record(spec))):.0f} ms"


def peak(spec: RunSpec) -> str:
    tracemalloc.start()
    encode(record(spec))
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return f"{most / 1e6:.0f} MB"


def interfaces(name: str, folder: Path) -> list[str]:
    return [
        name,
        recorded(RunSpec(name)),
        f"{len(gzip.compress(encode(record(RunSpec(name))), 3)) / 1000:.0f} kB",
        f"{1000 * seconds(lambda: dm_viz.run(name)):.0f} ms",
        command("run", name),
        command("export", name, "-o", str(folder / "run.html")),
        command("exercises", name, "--count", "60", "--seed", str(SEED), "-o", str(folder / name)),
    ]


def growth(name: str) -> list[str]:
    small, large, largest = (generated(name, rows) for rows in (300, 3000, 5000))
    if not (small and large and largest):
        return [name, *["–"] * 5]
    settings = [f"{key}={value}" for key, value in large.spec.settings.items()]
    printed = command("run", name, "--example", str(large.spec.data), "--set", *settings)
    return [name, recorded(small.spec), recorded(large.spec), printed, peak(small.spec), peak(largest.spec)]


def run(lessons: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        head = ["Default example", "Recording", "Sent", "`dm_viz.run`", "`dmviz run`", "`export`", "60 exercises"]
        print_table(head, (interfaces(name, Path(folder)) for name in lessons))
    head = ["Generated", "Recording, 300", "Recording, 3,000", "`dmviz run`, 3,000", "Memory, 300", "Memory, most rows"]
    print_table(head, map(growth, lessons))
    if "backprop" in lessons:
        settings = {"hidden": "4,2", "n": "250", "test": "0", "batch": "10", "epochs": "500", "seed": str(SEED)}
        spec = RunSpec("backprop", "circles", settings)
        epochs = max(record(spec)["rounds"])
        speed = epochs / seconds(lambda: encode(record(spec)))
        print_table(
            ["Backpropagation", "Epochs a second"], [["2-4-2-1, 250 rows, batches of 10, recorded", f"{speed:.0f}"]]
        )
