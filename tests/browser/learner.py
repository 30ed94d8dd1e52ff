"""A learner without a browser, who speaks Streamlit's websocket protocol as the page does."""

import asyncio
import gzip
import json
from contextlib import asynccontextmanager

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from tests.browser.harness import HUNG


class Learner:
    def __init__(self, socket, path):
        self.socket = socket
        self.page, _, self.query = path.partition("?")
        self.page_hash = self.fragment = ""
        self.elements = {}
        """The latest element of each kind."""
        self.serial = 0

    async def rerun(self, *widgets, fragment=""):
        """Widgets are dictionaries of an id and a value."""
        message = BackMsg()
        state = message.rerun_script
        state.query_string, state.page_name, state.page_script_hash = self.query, self.page, self.page_hash
        state.fragment_id = fragment
        for widget in widgets:
            state.widget_states.widgets.add(**widget)
        await self.socket.send(message.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), HUNG))
            if reply.HasField("new_session"):
                self.config = reply.new_session.config
            if reply.HasField("navigation"):
                self.page_hash = reply.navigation.page_script_hash
            if kind := reply.delta.new_element.WhichOneof("type"):
                assert kind != "exception"
                self.elements[kind] = getattr(reply.delta.new_element, kind)
                self.fragment = reply.delta.fragment_id or self.fragment
            if reply.HasField("script_finished") and reply.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return

    @property
    def head(self):
        return json.loads(self.elements["bidi_component"].bytes.partition(b"\n")[0])

    @property
    def recording(self):
        body = self.elements["bidi_component"].bytes.partition(b"\n")[2]
        return json.loads(gzip.decompress(body) if self.head["content"] == "whole" else body)

    async def ask(self, settings=None, place="end", whole=False):
        """Returns what kind of content came back."""
        self.serial += 1
        request = {
            "serial": self.serial,
            "lesson": self.page,
            "settings": settings or {},
            "actions": [],
            "place": place,
        }
        value = json.dumps({"request": request | {"whole": whole}})
        await self.rerun({"id": self.elements["bidi_component"].id, "json_value": value}, fragment=self.fragment)
        return self.head["content"]

    async def finish(self, place="end"):
        """Ask for the rest of the run until it comes, pausing as the page does."""
        pause = 0.04
        while self.head["content"] in ("preview", "pending"):
            await asyncio.sleep(pause)
            await self.ask(place=place, whole=True)
            pause = min(1.8 * pause, 2.5)


@asynccontextmanager
async def learner(url, path):
    address = f"{url.replace('http', 'ws', 1)}/_stcore/stream"
    async with connect(
        address,
        subprotocols=["streamlit"],
        max_size=None,
        proxy=None,
        compression=None,
        open_timeout=HUNG,
        ping_interval=None,
    ) as socket:
        opened = Learner(socket, path)
        await opened.rerun()
        yield opened
