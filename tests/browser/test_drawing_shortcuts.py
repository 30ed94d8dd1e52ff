"""The player redraws only what changed. What it leaves on screen must be what Plotly would draw afresh."""

import pytest
from playwright.sync_api import expect

from dm_viz.data import examples
from dm_viz.lesson import catalog
from dm_viz.player import files
from dm_viz.recording.encode import encode
from dm_viz.recording.record import record
from dm_viz.spec.request import RunSpec
from tests.browser.harness import Tab

pytestmark = pytest.mark.slow
WALK = """async (json) => {
    const recording = JSON.parse(json), steps = recording.kinds.length, wrong = [];
    const described = (e) => {
        const { fill, fillOpacity, stroke, strokeWidth, strokeDasharray, opacity, font } = getComputedStyle(e);
        const isStroked = strokeWidth !== "0px" && stroke !== "none";
        const paint = [fill !== "none" && fill + fillOpacity, isStroked && stroke + strokeWidth];
        const place = ["transform", "x", "y", "text-anchor", "d"].map(name => e.getAttribute(name));
        return [...paint, strokeDasharray, opacity, e.textContent && e.textContent + font, ...place].join();
    };
    const marks = ".dm-panel:not([hidden]) .dm-plot:not([hidden]) .scatterlayer :is(path, text)";
    const drawn = () => [...player.root.querySelectorAll(marks)].map(described);
    player.load(recording, 0);
    for (const stop of [0.3, 0.05, 0.7, 1].map(share => Math.round(share * (steps - 1)))) {
        for (let step = Math.max(0, stop - 3); step <= stop; step++) {
            player.seek(step);
            await player.stage.drawn();
        }
        const stepped = drawn();
        for (const { plot } of player.stage.slots.values()) Plotly.purge(plot.element);
        player.stage.redraw();
        await player.stage.drawn();
        const fresh = drawn(), at = [...fresh, undefined].findIndex((line, i) => line !== stepped[i]);
        if (at >= 0) wrong.push([stop, stepped[at]?.slice(0, 200), fresh[at]?.slice(0, 200)]);
    }
    return wrong;
}"""


@pytest.fixture(scope="module")
def bare(browser, tmp_path_factory):
    """The player alone."""
    path = tmp_path_factory.mktemp("player") / "player.html"
    start = 'import { createPlayer } from "dmviz/index.js"; window.player = createPlayer(document.body, Plotly)'
    path.write_text(
        f'<!doctype html><meta charset="utf-8"><style>{files.styles()}</style><script src="{files.plotly().as_uri()}">'
        f'</script><script type="importmap">{files.import_map()}</script><script type="module">{start}</script><body>',
        encoding="utf-8",
    )
    tab = Tab(browser)
    tab.page.goto(path.as_uri())
    yield tab
    tab.context.close()
    assert tab.faults == []


@pytest.mark.parametrize("name", catalog.names())
def test_stepping_and_seeking_leave_the_picture_that_is_drawn_afresh(bare, name):
    listed = catalog.page(name).lesson.examples
    generated = next(example for example in listed if examples.is_generated(example.data))
    for example in dict.fromkeys([listed[0].name, generated.name]):
        assert bare.page.evaluate(WALK, encode(record(RunSpec(name, example))).decode()) == []


def test_hovering_knows_every_point_after_a_step_that_redrew_a_few(bare):
    show = "async json => { player.load(JSON.parse(json), 2); await player.stage.drawn(); player.seek(3) }"
    bare.page.evaluate(show, encode(record(RunSpec("kmeans"))).decode())
    bare.page.evaluate("player.stage.drawn()")
    box = bare.page.locator("[data-panel=plane] .trace:has(.point:nth-child(8)) .point").nth(4).bounding_box()
    bare.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    expect(bare.page.locator(".hovertext")).to_have_text("B2(7, 5)")
