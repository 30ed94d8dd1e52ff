"""Plays a lesson served by the `dmviz` that .ci/installed put in FOLDER/venv."""

import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.harness import Tab, free_port, launch, running

if __name__ == "__main__":
    folder, port = Path(sys.argv[1]), free_port()
    command = [folder / "venv" / "bin" / "dmviz", "--no-browser", "--port", str(port)]
    with running(command, port, cwd=folder) as server, sync_playwright() as playwright:
        tab = Tab(launch(playwright), server.url).open("kmeans")
        tab.slide("k", 2)
        tab.press("last")
        assert "With k = 2" in tab.text
        assert tab.faults == []
