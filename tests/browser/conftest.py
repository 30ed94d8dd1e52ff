import json
import os

import pytest
from playwright.sync_api import expect, sync_playwright

from dm_viz.player import files
from dm_viz.recording.encode import encode
from tests.browser.harness import HUNG, ROOT, Tab, dmviz, find_browser, launch

expect.set_options(timeout=1000 * HUNG)
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
FAULTS = """async () => {
  // Streamlit's body has no height, so axe would take the text of a dialog to be clipped, and skip its contrast.
  document.body.style.minHeight = "100vh";
  const { violations } = await axe.run(document, { resultTypes: ["violations"], preload: false });
  const grave = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const told = (id, node) => `${id}: ${node.html.slice(0, 160)} ${node.any[0]?.message ?? ""}`;
  return grave.flatMap(({ id, nodes }) => nodes.map((node) => told(id, node)));
}"""


class SettledTab(Tab):
    """Its address can be read as soon as it has settled. The benchmarks time a plain Tab, which does not wait."""

    def settle(self):
        super().settle()
        # The page writes its address by a timer of 120 ms. Its timers fire in order, however slow the machine.
        self.page.evaluate("new Promise(done => setTimeout(done, 150))")


@pytest.fixture(scope="session")
def browser():
    if not find_browser():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(
            "No Chromium or Chrome was found on this machine."
        )
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def server(browser):
    with dmviz() as process:
        yield process.url


@pytest.fixture
def new_tab(browser):
    """Opens tabs, and fails the test if any of them met an error or asked another host for anything."""
    tabs = []

    def opened(url="", **options):
        tabs.append(SettledTab(browser, url, **options))
        return tabs[-1]

    yield opened
    crashes = sum(tab.page.get_by_test_id("stException").count() for tab in tabs)
    for tab in tabs:
        tab.context.close()
    assert [fault for tab in tabs for fault in tab.faults] == []
    assert not crashes


@pytest.fixture
def tab(new_tab, server):
    return new_tab(server)


@pytest.fixture(scope="session")
def grader(browser):
    """Calls one of the grader's functions on each list of arguments."""
    page = browser.new_page()
    page.set_content(f'<script type="importmap">{files.import_map()}</script>')
    script = """async ([name, cases]) => {
      const grader = await import("dmviz/grade.js");
      return JSON.stringify(JSON.parse(cases).map((values) => grader[name](...values)));
    }"""
    yield lambda name, cases: json.loads(page.evaluate(script, [name, encode(cases).decode()]))
    page.close()


@pytest.fixture
def faults():
    """Runs axe-core on a screen, and gives the serious faults of every screen so far."""
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("axe-core is missing: run npm install.")
    found = []

    def check(tab, screen):
        if not tab.page.evaluate("'axe' in window"):
            tab.page.evaluate(AXE.read_text(encoding="utf-8"))
        tab.page.wait_for_function("!document.getAnimations().some((one) => one.playState === 'running')")
        found.extend(f"{screen}: {fault}" for fault in tab.page.evaluate(FAULTS))
        return found

    return check
