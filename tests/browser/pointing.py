"""Pointing at the picture, and reading back the data that results."""

from urllib.parse import parse_qsl, urlsplit

from dm_viz.spec.links import unpacked

_PIXEL = """async (plot, [x, y]) => {
  // Opening the tools makes the stage smaller, a frame later.
  await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
  const { xaxis, yaxis, width } = plot._fullLayout, box = plot.getBoundingClientRect(), scale = box.width / width;
  return [box.left + scale * (xaxis._offset + xaxis.l2p(x)), box.top + scale * (yaxis._offset + yaxis.l2p(y))];
}"""


def query_of(tab):
    tab.settle()
    return dict(parse_qsl(urlsplit(tab.page.evaluate("location.href")).query))


def data_of(tab):
    tab.wait_for_address("data=")
    return unpacked(query_of(tab)["data"])


def pixel(tab, place, panel="plane"):
    """Where Plotly itself draws a place."""
    return tab.player.locator(f"[data-panel={panel}] .dm-plot").evaluate(_PIXEL, list(place))


def stroke(tab, *places, panel="plane"):
    """A click at one place, or a drag through several."""
    first, *rest = (pixel(tab, place, panel) for place in places)
    with tab.new_run():
        tab.page.mouse.move(*first)
        tab.page.mouse.down()
        for at in rest:
            tab.page.mouse.move(*at, steps=6)
        tab.page.mouse.up()


def downloaded(tab, label):
    tab.page.locator(".dm-sidebar button[name=download]").click()
    with tab.page.expect_download() as download:
        tab.click(label)
    return download.value.path().read_text(encoding="utf-8-sig")
