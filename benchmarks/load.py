"""A class on one server, on loopback. The learners run on the same machine, and so take some of its cores."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from benchmarks.cases import SEED, baseline, generated, print_table
from tests.browser.harness import dmviz
from tests.browser.learner import learner, session
from tests.browser.processes import megabytes, until_idle

HELD = 0.5
"""A class is held while 95% of its changes are answered within this many seconds, with no error."""
PERIOD = 10
HEAVY = "backprop?example=spiral&n=5000&epochs=2000&batch=1&hidden=8,8"
HEAVIEST = "bagging?example=blobs&n=5000&features=id&rounds=200&max_depth=none&learner=gini"


@dataclass
class Tally:
    start: float
    """Learners arrive before this, and changes count from then until `end`."""
    end: float
    pictures: list[float] = field(default_factory=list)
    wholes: list[float] = field(default_factory=list)
    """One that was called off counts as the time until then."""
    cached: int = 0
    called_off: int = 0
    errors: int = 0

    @property
    def is_held(self) -> bool:
        return not self.errors and bool(self.pictures) and float(np.percentile(self.pictures, 95)) <= HELD

    def cells(self) -> list[object]:
        pictures, wholes = (
            f"{1000 * np.percentile(times, 95):.0f} ms" if times else "–" for times in (self.pictures, self.wholes)
        )
        cached = f"{self.cached / len(self.wholes):.0%}" if self.wholes else "–"
        is_held = "yes" if self.is_held else "no"
        return [len(self.pictures), cached, pictures, wholes, self.called_off, self.errors, is_held]


Pupil = Callable[[Tally, random.Random], Awaitable[None]]


async def ours(url: str, lessons: Sequence[str], tally: Tally, rng: random.Random) -> None:
    """Half are on a default example, and half on 300 rows with a seed of their own. Their steps need no server.

    A change is a dragged slider, which asks for the picture and then for the whole run. As on the page, the next
    change calls off a run that has not come.
    """
    name = rng.choice(lessons)
    own = generated(name, 300, rng.randrange(10**6)) if rng.random() < 0.5 else None
    async with learner(url, own.path if own else name) as me:
        due = tally.start + rng.uniform(0, PERIOD)
        if not await me.show(wants=["preview"]):
            await me.finish()
        controls = me.recording["controls"]
        await _by(due, me.finish())
        while due < tally.end:
            await asyncio.sleep(due - time.monotonic())
            control, place = rng.choice(controls), rng.choice(["end", rng.randrange(20)])
            await me.drag({control["name"]: _value(control, rng)}, place)
            shown = time.monotonic() if me.runs else None
            tally.cached += all(map(me.has, me.head["runs"]))
            await _by(due + PERIOD, me.finish())
            tally.pictures.append((shown or time.monotonic()) - due)
            tally.wholes.append(time.monotonic() - due)
            tally.called_off += not all(map(me.has, me.head["runs"]))
            due += PERIOD


async def _by(deadline: float, exchange: Awaitable[None]) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(exchange, deadline - time.monotonic())


def _value(control: dict[str, Any], rng: random.Random) -> str:
    if choices := control.get("options") or control.get("stops"):
        return str(rng.choice(choices)[0])
    stops = round((control["max"] - control["min"]) / control["step"])
    return f"{control['min'] + control['step'] * rng.randint(0, stops):.10g}"


async def usual(url: str, tally: Tally, rng: random.Random) -> None:
    """A step each second, and a new k every tenth."""
    async with session(url, f"?n=300&seed={rng.randrange(10**6)}") as me:
        due, tick, k = tally.start + rng.random(), rng.randrange(PERIOD), 3
        while due < tally.end and time.monotonic() < tally.end + PERIOD:
            await asyncio.sleep(due - time.monotonic())
            is_change = tick % PERIOD == 0
            k = rng.randint(1, 8) if is_change else k
            slider = {"id": me.elements["slider"].id, "double_array_value": {"data": [k]}}
            await me.rerun(slider, {"id": me.elements["button"].id, "trigger_value": not is_change})
            if is_change:
                tally.pictures.append(time.monotonic() - due)
            due, tick = due + 1, tick + 1


async def hold_class(pupil: Pupil, size: int, seconds: float) -> Tally:
    arrival = 2 + size / 8
    start = time.monotonic() + arrival + 3
    tally = Tally(start, start + seconds)

    async def attend(number: int) -> None:
        await asyncio.sleep(arrival * number / size)
        await pupil(tally, random.Random(f"{SEED} {start} {number}"))

    outcomes = await asyncio.gather(*map(attend, range(size)), return_exceptions=True)
    tally.errors = sum(outcome is not None for outcome in outcomes)
    return tally


def growing(title: str, pupil: Pupil, sizes: Sequence[int]) -> Iterator[list[object]]:
    for size in sizes:
        tally = asyncio.run(hold_class(pupil, size, 40))
        yield [title, size, *tally.cells()]
        if not tally.is_held:
            return


async def stampede(url: str, size: int) -> float:
    async def arrive() -> None:
        async with learner(url, f"dbscan?example=moons&n=300&seed={SEED}") as me:
            await me.show()

    start = time.monotonic()
    await asyncio.gather(*(arrive() for _ in range(size)))
    return time.monotonic() - start


async def beside_a_heavy_run(url: str, pupil: Pupil) -> Tally:
    async def heavy() -> None:
        for seed in range(1000):
            async with learner(url, f"{HEAVY}&seed={seed}") as me:
                assert "whole" in await me.show()

    hog = asyncio.create_task(heavy())
    tally = await hold_class(pupil, 60, 40)
    hog.cancel()
    with suppress(asyncio.CancelledError):
        await hog
    return tally


def run(lessons: Sequence[str]) -> None:
    times = ["95% see the picture in", "and have the whole run in"]
    head = ["Learners", "Changes", "Cached", *times, "Called off", "Errors", "Held"]
    with baseline() as theirs:
        print_table(["Server", *head], growing("Baseline", partial(usual, theirs.url), (24, 32, 40, 48, 64)))
    with dmviz() as server:
        pupil = partial(ours, server.url, lessons)
        print_table(["Server", *head], growing("DMViz", pupil, (100, 150, 200, 250)))
    with dmviz() as server:
        pupil = partial(ours, server.url, lessons)
        print_table(
            ["Beside a heavy run", *head], [["DMViz", 60, *asyncio.run(beside_a_heavy_run(server.url, pupil)).cells()]]
        )
        print_table(
            ["One new link, at one moment", "The last has it in"],
            [["60 learners", f"{asyncio.run(stampede(server.url, 60)):.1f} s"]],
        )


async def crowd(url: str, pid: int, seeds: Sequence[int]) -> list[object]:
    """The most memory in use, and the time, while a learner for each seed opens DBSCAN on 5,000 rows."""

    async def arrive(seed: int) -> None:
        async with learner(url, f"dbscan?example=blobs&n=5000&seed={seed}") as me:
            assert "whole" in await me.show()

    start, peak = time.monotonic(), 0
    everyone = asyncio.gather(*map(arrive, seeds))
    while not everyone.done():
        peak = max(peak, await asyncio.to_thread(megabytes, pid))
        await asyncio.sleep(0.1)
    await everyone
    return [f"{peak} MB", f"{time.monotonic() - start:.1f} s"]


async def beside_six(url: str) -> list[object]:
    """A k-means learner's waits for a changed whole run, from when six heavy runs have been asked for."""
    arrived = asyncio.Barrier(7)

    async def heavy(seed: int) -> None:
        async with learner(url, f"{HEAVIEST}&seed={seed}") as me:
            await arrived.wait()
            await me.show()

    waits = []
    async with learner(url, f"kmeans?example=blobs&n=300&seed={SEED}") as me:
        await me.show()
        hogs = [asyncio.create_task(heavy(seed)) for seed in range(6)]
        await arrived.wait()
        for change in range(20):
            start = time.monotonic()
            await me.drag({"k": str(2 + change % 7), "seed": str(change)})
            await me.finish()
            waits.append(time.monotonic() - start)
            await asyncio.sleep(1)
    for hog in hogs:
        hog.cancel()
    await asyncio.gather(*hogs, return_exceptions=True)
    return [f"{wait:.2f} s" for wait in (waits[0], np.median(waits[1:]), max(waits[1:]))]


def strain(_: Sequence[str]) -> None:
    """Links that ask for all that a server has. Each server is first left to finish starting its workers."""
    rows = []
    for title, seeds in (("One link", [2] * 24), ("A seed each", list(range(24)))):
        with dmviz() as server:
            until_idle(server.pid)
            rows.append([title, *asyncio.run(crowd(server.url, server.pid, seeds))])
    print_table(["24 learners, DBSCAN on 5,000 rows", "Server and workers, at most", "The last has it in"], rows)
    with dmviz() as server:
        until_idle(server.pid)
        row = ["k-means, 300 rows", *asyncio.run(beside_six(server.url))]
        print_table(["Beside six heavy runs", "First change", "Median of 19 more", "Slowest of those"], [row])


def soak(lessons: Sequence[str]) -> None:
    """Classes of 100 come and go for ten minutes and more."""
    with dmviz() as server:
        start = time.monotonic()

        def classes() -> Iterator[list[object]]:
            while time.monotonic() - start < 600:
                tally = asyncio.run(hold_class(partial(ours, server.url, lessons), 100, 60))
                yield [f"{(time.monotonic() - start) / 60:.1f}", f"{megabytes(server.pid)} MB", tally.errors]

        print_table(["Minutes", "Server and workers", "Errors"], classes())
