"""Random sequences of actions, after each of which the screen is what a fresh tab shows, and no data set is gone."""

import os
import random

import pytest

from tests.browser.acting import bring, go, is_as_a_fresh_tab_would_be, my_data, rest, restarting, source, switch
from tests.browser.test_my_data import LARGE, SMALL

pytestmark = pytest.mark.slow
LESSONS = ("kmeans", "dbscan", "agnes", "knn", "apriori", "pagerank")
SEEDS = [int(seed) for seed in os.environ.get("DMVIZ_WALKS", "1 4").split()]
SETS = """async () => {
  const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const reading = (await done(indexedDB.open("dmviz"))).transaction(["records", "data"]);
  const sets = await done(reading.objectStore("records").getAll(IDBKeyRange.bound("set/", "set0")));
  const texts = await Promise.all(sets.map(({ digest }) => done(reading.objectStore("data").get(digest))));
  return sets.filter((set, at) => texts[at] && !set.removed).map(({ name }) => name);
}"""


class Walk:
    """None of its actions waits for what it has asked for."""

    def __init__(self, server, tab, seed):
        self.server, self.tab, self.page, self.rng = server, tab, tab.page, random.Random(seed)

    def setting(self):
        move = """(sliders, [which, where]) => {
          const slider = sliders[Math.floor(which * sliders.length)];
          if (!slider) return;
          slider.value = Number(slider.min) + where * (slider.max - slider.min);
          slider.dispatchEvent(new Event("input"));
        }"""
        self.page.locator(".dm-sliders input").evaluate_all(move, [self.rng.random(), self.rng.random()])

    def step(self):
        self.page.evaluate("document.activeElement.blur()")
        self.page.keyboard.press(self.rng.choice(["End", "ArrowRight", "ArrowLeft"]))

    def example(self):
        source(self.tab).select_option(index=self.rng.randrange(4))

    def language(self):
        switch(self.tab, "language", "en" if "lang=zh" in self.page.url else "zh")

    def lesson(self):
        go(rest(self.tab), self.rng.choice(LESSONS))

    def view(self):
        switch(self.tab, "view", self.rng.choice(["watch", "compare", "practise"]))

    def draw(self):
        switch(self.tab, "view", "watch")
        toggle = rest(self.tab).player.locator("[name=draw]")
        if not toggle.is_visible():
            return
        if toggle.get_attribute("aria-pressed") == "false":
            toggle.click()
        box = self.tab.player.locator(".dm-stage").bounding_box()
        x, y = (
            box[start] + self.rng.uniform(0.25, 0.6) * box[size] for start, size in (("x", "width"), ("y", "height"))
        )
        self.page.mouse.click(x, y)

    def undo(self):
        self.page.evaluate("document.activeElement.blur()")
        self.page.keyboard.press(self.rng.choice(["Control+z", "Control+z", "Control+y"]))

    def back(self):
        self.travel(-self.rng.randint(1, 2))

    def forward(self):
        self.travel(self.rng.randint(1, 2))

    def travel(self, by):
        """As far as the history goes within the app."""
        self.page.evaluate(
            """(by) => new Promise((done) => {
              const at = navigation.currentEntry.index;
              const to = Math.max(0, Math.min(at + by, navigation.entries().length - 1));
              if (to === at) return done();
              addEventListener("popstate", (event) => event.isTrusted && done());
              history.go(to - at);
            })""",
            by,
        )

    def reload(self):
        self.page.reload()

    def restart(self):
        with self.server.away(self.tab):
            pass


@pytest.mark.parametrize("seed", SEEDS)
def test_the_screen_is_always_what_the_address_says(new_tab, seed):
    with restarting(new_tab) as (server, tab):
        walk = Walk(server, tab, seed)
        bring(bring(tab.open("kmeans"), LARGE, "large.csv"), SMALL, "small.csv")
        often = ["setting", "step", "example", "language", "lesson", "view", "draw", "undo", "back", "forward"]
        actions = [*often * 3, "draw", "draw", "reload", "reload", "restart"]
        walk.rng.shuffle(actions)
        kept = set(my_data(tab))
        for action in actions:
            print(action, tab.page.url[:150])
            getattr(walk, action)()
            if action not in ("reload", "back", "forward") and walk.rng.random() < 0.3:
                # An impatient learner does not wait.
                print("and", hasty := walk.rng.choice(["setting", "language", "undo", "back", "reload"]))
                getattr(walk, hasty)()
            assert is_as_a_fresh_tab_would_be(tab)
            assert kept <= (kept := set(tab.page.evaluate(SETS)))
