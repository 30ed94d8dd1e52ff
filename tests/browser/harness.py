"""A real server and a real browser, for the tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

ROOT = Path(__file__).parents[2]
BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
HUNG = int(os.environ.get("DMVIZ_HUNG", "300"))
"""Seconds after which a wait has failed. Tests wait on conditions, so a passing one never needs this."""
fetch = build_opener(ProxyHandler({})).open


def find_browser():
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def launch(playwright):
    """A browser that can reach no other host. Intercepting each request would do too, but slowly."""
    closed = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    return playwright.chromium.launch(executable_path=find_browser(), args=closed)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(condition):
    """Wait for something outside the browser."""
    deadline = time.monotonic() + HUNG
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@contextmanager
def running(command, port, prefix="", cwd=ROOT, env=None):
    """A server's process, once it answers."""
    process = subprocess.Popen(command, cwd=cwd, env=os.environ | (env or {}), stdout=subprocess.DEVNULL)
    process.url = f"http://127.0.0.1:{port}{prefix}"
    try:
        deadline = time.monotonic() + HUNG
        while True:
            try:
                fetch(f"{process.url}/_stcore/health", timeout=5).close()
                break
            except OSError:
                if process.poll() is not None or time.monotonic() > deadline:
                    raise
                time.sleep(0.1)
        yield process
    finally:
        process.terminate()
        process.wait(HUNG)


def dmviz(port=None, prefix="", **env):
    port = port or free_port()
    env |= {"STREAMLIT_SERVER_BASE_URL_PATH": prefix} if prefix else {}
    return running([sys.executable, "-m", "dm_viz", "--no-browser", "--port", str(port)], port, prefix, env=env)


class Tab:
    """A page that notes every error, and every request to another host."""

    def __init__(self, browser, url="", width=1366, height=768, **options):
        options = {"reduced_motion": "reduce", "locale": "en-GB"} | options
        self.context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.context.set_default_timeout(1000 * HUNG)
        self.url, self.faults = url, []
        self.context.on("request", self._asked)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", self._heard)
        self.player = self.page.locator("[data-player]").first

    def _asked(self, request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1"):
            self.faults.append(request.url)

    def _heard(self, message):
        if message.type == "error":
            self.faults.append(f"{message.text} {message.location['url']}")

    def open(self, path):
        self.page.goto(f"{self.url}/{path}" if self.url else path)
        self.settle()
        return self

    def settle(self):
        """Wait for the whole run."""
        self.page.wait_for_selector("[data-player][data-run]:not([aria-busy=true]) .scatterlayer", state="attached")

    @contextmanager
    def new_run(self):
        before = self.player.get_attribute("data-run")
        yield
        self.page.wait_for_selector(f"[data-player][data-run]:not([data-run='{before}'])")
        self.settle()

    @property
    def step(self):
        return int(self.player.get_attribute("data-step"))

    @property
    def steps(self):
        return int(self.player.get_attribute("data-steps"))

    @property
    def text(self):
        return self.player.locator(".dm-text").inner_text()

    def press(self, name):
        self.player.locator(f"button[name={name}]").click()

    def slide(self, name, value):
        with self.new_run():
            self.player.locator(f"input[name={name}]").fill(str(value))

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label, exact=True).select_option(label=option)

    def click(self, label):
        self.page.get_by_role("button", name=label, exact=True).click()

    def answered(self):
        """The open dialog, once it shows the answer to all that has been done in it."""
        dialog = self.page.locator("dialog[open]:not([aria-busy=true])")
        dialog.wait_for()
        return dialog

    def overhear(self):
        """A list that grows by each request and each websocket frame that the page sends. Call it before `open`."""
        sent = []
        self.page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(str(frame))))
        self.page.on("request", lambda request: sent.append(f"{request.url} {request.post_data_buffer}"))
        return sent

    def wait_for_address(self, part):
        self.page.wait_for_function("part => location.href.includes(part)", arg=part)
