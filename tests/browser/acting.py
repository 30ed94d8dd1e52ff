"""What an impatient learner does, and what they then see."""

from contextlib import ExitStack, contextmanager
from copy import copy

from playwright.sync_api import expect

from dm_viz.lesson import catalog
from tests.browser.harness import dmviz, free_port

_SCREEN = """() => {
  const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
  const text = (element) => element.textContent;
  return {
    address: location.href,
    language: document.documentElement.lang,
    heading: all(".dm-heading, .dm-sidebar", text),
    pressed: all(".dm-tabs [aria-pressed=true]", text),
    fields: all(":is(.dm-sidebar, .dm-sliders, .dm-rival-top) :is(input, select):not([hidden])", (field) =>
      [field.name, field.type === "checkbox" ? field.checked : field.value]),
    player: all("[data-player]", ({ dataset }) => [dataset.run, dataset.step, dataset.practise]),
    said: all(".dm-notes, .dm-text, .dm-said, .dm-tile, .dm-player[data-practise] .dm-parts", text),
    undo: all(".dm-toolbar :is([name=undo], [name=redo])", (button) => button.disabled),
  };
}"""


def rest(tab):
    """Until the app has shown all that was asked for, and Streamlit's page has followed it."""
    page = tab.page
    page.wait_for_selector(".dm-app[aria-busy=false]", state="attached")
    # The address is written by a timer of 120 ms. Timers fire in order, however slow the machine.
    page.evaluate("new Promise(done => setTimeout(done, 150))")
    is_chinese = "lang=zh" in page.url
    expect(page.locator("[data-testid=stTopNavLink][href$='/lecture']").last).to_have_text(
        "讲稿" if is_chinese else "Lecture"
    )
    name = page.url.removeprefix(f"{tab.url}/").partition("?")[0]
    if name in catalog.names():
        expect(page).to_have_title(f"{catalog.page(name).words('zh' if is_chinese else 'en')('title')} · DMViz")
        page.wait_for_selector(".dm-sidebar > *")
    return tab


def screen(tab):
    return rest(tab).page.evaluate(_SCREEN)


def beside(tab):
    """Another tab of the same browser."""
    other = copy(tab)
    other.page = tab.context.new_page()
    other.page.on("pageerror", lambda error: tab.faults.append(str(error)))
    other.player = other.page.locator("[data-player]").first
    return other


def is_as_a_fresh_tab_would_be(tab):
    seen, fresh = screen(tab), beside(tab)
    fresh.page.goto(seen["address"])
    shown = screen(fresh)
    assert shown == seen, {part: (seen[part], shown[part]) for part in seen if seen[part] != shown[part]}
    fresh.page.close()
    return True


def go(tab, lesson):
    """By the menu."""
    page, lang = catalog.page(lesson), tab.page.evaluate("document.documentElement.lang")
    family = tab.page.get_by_test_id("stTopNavSection").filter(has_text=page.words(lang)(f"family.{page.family}"))
    family.filter(visible=True).last.click()
    tab.page.locator(f"a[href$='/{lesson}']").filter(visible=True).click()


def switch(tab, tabs, value):
    tab.page.locator(f".dm-tabs[data-name={tabs}] [value={value}]").click()


def source(tab):
    return tab.page.locator(".dm-sidebar select[name=example]")


def my_data(tab):
    """Their names, as the lesson's menu of data lists them."""
    return source(rest(tab)).locator("option[value^='mine/']").all_text_contents()


def size(tab):
    return rest(tab).page.locator(".dm-credit").text_content()


def bring(tab, content, name="mine.csv"):
    tab.page.locator("[name=own-open]").click()
    switch(tab, "way", "upload")
    tab.page.locator("dialog input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": content}
    )
    tab.page.locator("dialog [name=use]").click()
    expect(tab.page.locator("dialog.dm-dialog")).to_have_count(0)
    return rest(tab)


def forgive_the_network(tab):
    """The browser logs each request that fails while the server is away, and Streamlit its lost socket."""
    expected = ("_stcore", "_dmviz/reply", "/static/js/")
    tab.faults[:] = [fault for fault in tab.faults if not any(part in fault for part in expected)]


class Restarting:
    """A server of its own, which a test can stop and start."""

    def __init__(self):
        self.port, self.stack = free_port(), ExitStack()
        self.url = self.start()

    def start(self):
        return self.stack.enter_context(dmviz(self.port)).url

    def stop(self):
        self.stack.close()

    @contextmanager
    def away(self, tab):
        """Until the tab has its connection again."""
        state = "[data-testid=stApp][data-test-connection-state=CONNECTED]"
        self.stop()
        tab.page.wait_for_selector(state, state="detached")
        yield
        self.start()
        tab.page.wait_for_selector(state, state="attached")


@contextmanager
def restarting(new_tab):
    server = Restarting()
    tab = new_tab(server.url)
    try:
        yield server, tab
    finally:
        for page in tab.context.pages:
            page.goto("about:blank")
        server.stop()
        forgive_the_network(tab)
