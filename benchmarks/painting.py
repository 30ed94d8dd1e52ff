"""From an action to the painted picture, in a real browser."""

import time
from collections.abc import Iterator, Sequence
from functools import cache
from statistics import median
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.cases import SEED, Case, baseline, generated, print_table
from dm_viz.lesson.loading import load_job
from dm_viz.spec.request import RunSpec
from tests.browser.harness import dmviz, launch

CLOCK = """
window.painted = () => new Promise(done => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => done(performance.now());
    channel.port2.postMessage(0);
}));
window.until = (holds) => new Promise(done => {
    const observer = new MutationObserver(() => holds() && (observer.disconnect(), done()));
    if (holds()) done(); else observer.observe(document, {subtree: true, childList: true, attributes: true});
});
window.rest = () => new Promise(done => setTimeout(done, 60 + 17 * Math.random()));
window.timed = async (act, holds) => {
    await rest();
    const start = performance.now();
    act();
    await until(holds);
    return await painted() - start;
};
window.title = () => document.querySelector(".gtitle")?.textContent;
addEventListener("keydown", () => { window.pressed = performance.now() }, true);
until(() => document.querySelector(".scatterlayer .trace")).then(painted).then(at => { window.firstPicture = at });
"""
STEPS = """async (seek) => {
    const root = document.querySelector("[data-player]"), times = [];
    const timeline = root.querySelector(".dm-timeline input");
    const go = (step) => { timeline.value = step; timeline.dispatchEvent(new Event("input")) };
    for (let i = 0; i < 11; i++) {
        const steps = Number(root.dataset.steps), from = 1 + Math.floor(i * (steps - 1) / 11);
        const to = seek ? 1 + (from + Math.floor(steps / 3)) % steps : from + 1;
        go(from);
        await painted();
        const act = seek ? () => go(to) : () => root.querySelector("[name=next]").click();
        times.push(await timed(act, () => root.dataset.step == to));
    }
    return times;
}"""
PLAY = """async () => {
    const root = document.querySelector("[data-player]"), times = [];
    root.querySelector("[name=first]").click();
    root.querySelector("[name=speed]").value = "4";
    root.querySelector("[name=play]").click();
    while (times.length < 45 && root.dataset.step != root.dataset.steps) {
        times.push(await new Promise(requestAnimationFrame));
    }
    root.querySelector("[name=last]").click();
    return 1000 * (times.length - 1) / (times.at(-1) - times[0]);
}"""
CHANGES = """async () => {
    const root = document.querySelector("[data-player]"), times = [];
    const input = root.querySelector(".dm-sliders input") ?? root.querySelector(".dm-sliders select");
    const [low, high, step, now] = [input.min, input.max, input.step, input.value].map(Number);
    const spread = [1, 2, 3, 4, 5, 6, 7].map(i => low + step * Math.round(i * (high - low) / 8 / step));
    const options = [...input.options ?? []].filter(option => !option.selected).map(option => option.value);
    const values = input.options ? options : spread.filter(value => Math.abs(value - now) > step / 2);
    for (const value of new Set(values)) {
        const run = root.dataset.run;
        const act = () => { input.value = value; input.dispatchEvent(new Event(input.options ? "change" : "input")) };
        const time = await timed(act, () => root.dataset.run !== run || root.ariaBusy === "false");
        if (root.dataset.run !== run) times.push(time);
        await until(() => root.ariaBusy === "false");
    }
    return times;
}"""
BASELINE_STEPS = """async () => {
    const times = [], next = [...document.querySelectorAll("button")].find(button => button.textContent === "Next");
    for (let i = 0; i < 15; i++) {
        const before = title();
        times.push(await timed(() => next.click(), () => title() !== before));
        await until(() => document.querySelector("[data-test-script-state=notRunning]"));
    }
    return times;
}"""


def opened(browser: Browser, url: str) -> Page:
    """In a new profile, so with an empty cache. Gliding is off, as it would hide when a step is complete."""
    page = browser.new_page(viewport={"width": 1366, "height": 768}, reduced_motion="reduce")
    page.set_default_timeout(120_000)
    page.add_init_script(CLOCK)
    page.goto(url)
    page.wait_for_function("window.firstPicture")
    return page


def time_baseline(browser: Browser, url: str, rows: int) -> tuple[float, float]:
    page = opened(browser, f"{url}/?n={rows}&seed={SEED}")
    steps, changes = page.evaluate(BASELINE_STEPS), []
    page.get_by_role("slider").focus()
    for _ in range(7):
        time.sleep(0.3)
        page.evaluate(
            "() => { const before = title(); window.changed = until(() => title() !== before).then(painted) }"
        )
        page.keyboard.press("ArrowRight")
        changes.append(page.evaluate("async () => await changed - pressed"))
    page.close()
    return median(steps), median(changes)


def run(lessons: Sequence[str]) -> None:
    with dmviz() as ours, baseline() as theirs, sync_playwright() as playwright:
        browser = launch(playwright)
        usual = cache(lambda rows: time_baseline(browser, theirs.url, rows))

        def cells(case: Case | None, plays: bool) -> list[str]:
            if case is None:
                return ["–"] * (3 + plays)
            step, change = usual(case.rows)
            page = opened(browser, f"{ours.url}/{case.path}")
            page.wait_for_selector("[data-player][aria-busy=false]")
            times = [median(page.evaluate(STEPS, seek)) for seek in (False, True)]
            page.emulate_media(reduced_motion="no-preference")
            frames = page.evaluate(PLAY)
            times.append(median(page.evaluate(CHANGES)))
            page.close()
            ratios = [
                f"{time:.0f} ms, {base / time:.1f}×" for time, base in zip(times, (step, step, change), strict=True)
            ]
            return ratios + [f"{frames:.0f}"] * plays

        def default(name: str) -> Case:
            job = load_job(RunSpec(name))
            return Case(RunSpec(name, job.example), len(job.data.names))

        head = ["Step", "Seek", "Setting"]
        print_table(["Default example", *head, "Frames/s"], ([name, *cells(default(name), True)] for name in lessons))
        print_table(["300 rows", *head, "Frames/s"], ([name, *cells(generated(name, 300), True)] for name in lessons))
        print_table(["3,000 rows", *head], ([name, *cells(generated(name, 3000), False)] for name in lessons))
        print_table(
            ["Baseline", "Step", "Setting"], ([f"{n} points", *(f"{t:.0f} ms" for t in usual(n))] for n in (300, 3000))
        )
        urls = {"DMViz": f"{ours.url}/kmeans?example=blobs&n=300", "Baseline": f"{theirs.url}/?n=300&seed=0"}
        print_table(["First picture, empty cache", "Time", "Beyond Streamlit's files"], _first_loads(browser, urls))


def _first_loads(browser: Browser, urls: dict[str, str]) -> Iterator[list[str]]:
    loads: dict[str, list[Any]] = {name: [] for name in urls}
    ours = "performance.getEntriesByType('resource').filter(r => r.name.includes('_dmviz'))"
    for _ in range(7):
        for name, url in urls.items():
            page = opened(browser, url)
            loads[name].append(page.evaluate(f"[firstPicture, {ours}.reduce((sum, r) => sum + r.transferSize, 0)]"))
            page.close()
    for name, seen in loads.items():
        yield [name, f"{median(at for at, _ in seen):.0f} ms", f"{seen[-1][1] / 1e6:.2f} MB"]
