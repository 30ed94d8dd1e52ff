"""Plays the browser's part against `reply`, with a host that forgets everything between requests."""

import json
from urllib.parse import parse_qsl

from dm_viz.app import Request, Thing, reply
from dm_viz.app.own import Own
from dm_viz.app.shown import read
from dm_viz.recording.encode import encode


def plain(value):
    """As it arrives at the other end."""
    return json.loads(encode(value))


class Visitor:
    def __init__(self, page, query="", data=None):
        self.page, self.query, self.stored = page, query, {}
        if data is not None:
            own = Own(data)
            self.stored[own.digest] = own.text.encode()
            self.query = f"data={own.parameter}&{query}"
        self.do()

    def request(self, ask="screen", given=None, names=()):
        things = {name: Thing(self.stored.get(name, b"")) for name in names}
        return Request(self.page, self.query, "en", ask, plain(given or {}), things)

    def ask(self, ask, **given):
        """Returns the head, and leaves the work in `works`."""
        sent = []
        while "missing" in (made := reply(self.request(ask, given, sent))).head:
            sent += made.head["missing"]
        self.works, head = made.works, plain(made.head)
        return head

    def do(self, name=None, /, **change):
        self.head = head = self.ask("screen", change=name and {"name": name, **change})
        if "text" in head.get("data", {}):
            self.stored[head["data"]["digest"]] = head["data"]["text"].encode()
        if "query" in head:
            self.page, place = head["page"], head["place"]
            self.query = f"{head['query']}&step={place if place == 'end' else place + 1}"
        return self

    def set(self, **settings):
        return self.do("set", settings=settings)

    def file(self, content, name=""):
        self.stored["file"] = content
        return {"id": "file", "size": len(content), "name": name, "options": {}}

    def result(self):
        return self.works[0].make(lambda _: None)

    @property
    def job(self):
        return read(self.request(names=self.stored)).job

    @property
    def parameters(self):
        return dict(parse_qsl(self.query, keep_blank_values=True))

    @property
    def notes(self):
        return [note["text"] for note in self.head["notes"]]


def parts(form):
    """All of them, however deep."""
    for part in filter(None, form):
        yield part
        yield from parts(part.get("parts", ()))


def part(form, name):
    return next(one for one in parts(form) if one["name"] == name)
