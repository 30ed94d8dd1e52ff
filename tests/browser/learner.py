"""A learner without a browser, who holds Streamlit's websocket open and asks the app for replies as the page does."""

import asyncio
import gzip
import json
import secrets
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, asynccontextmanager
from urllib.parse import urlsplit

import aiohttp
import orjson
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from tests.browser.harness import HUNG

HEADERS = {"Content-Type": "application/x-dmviz"}
ENDLESS = "backprop?example=spiral&n=5000&epochs=2000&batch=1&hidden=8,8"
"""A run that no test waits out."""
KEEP_ALIVE = 4
"""Seconds. The server closes an idle connection after five, and unlike a browser aiohttp would not try another."""


class Session:
    """Speaks Streamlit's websocket protocol."""

    def __init__(self, websocket, path):
        self.socket = websocket
        self.page, _, self.query = path.partition("?")
        self.page_hash = ""
        self.elements = {}
        """The latest element of each kind."""

    async def rerun(self, *widgets):
        """Widgets are dictionaries of an id and a value."""
        message = BackMsg()
        state = message.rerun_script
        state.query_string, state.page_name, state.page_script_hash = self.query, self.page, self.page_hash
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
            if reply.HasField("script_finished") and reply.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return


class Learner:
    """Does what player/app/client.js and line.js do."""

    def __init__(self, http, url, path):
        self.http, self.url = http, f"{url}/_dmviz/reply"
        self.page, _, self.query = path.partition("?")
        self.secret = secrets.token_hex(16)
        self.things = {}
        """What the browser keeps, by name."""
        self.sent = []
        """The names of the things that the server has asked for."""
        self.head = {"runs": []}
        self.runs = {}
        """The latest news of each of the head's runs."""
        self.working = ""

    def body(self, attached=None, **fields):
        attached = attached or {}
        asked = {"page": self.page, "query": self.query, "lang": "en", "ask": "screen", "given": {}}
        sizes = [[name, len(content)] for name, content in attached.items()]
        rest = {"wants": ["whole"], "held": [], "secret": self.secret, "attached": sizes}
        return b"".join([orjson.dumps(asked | rest | fields), b"\n", *attached.values()])

    def post(self, body, headers=HEADERS):
        return self.http.post(self.url, data=body, headers=headers)

    async def ask(self, **fields):
        """The head, and then news of each piece of work. Closing this before its end hangs up."""
        attached = {}
        while True:
            async with self.post(self.body(attached, **fields)) as response:
                if "Retry-After" in response.headers:
                    await asyncio.sleep(int(response.headers["Retry-After"]))
                    continue
                response.raise_for_status()
                head = await read_message(response)
                if "missing" not in head:
                    yield head
                    while (news := await read_message(response))["content"] != "end":
                        assert news["content"] != "failed"
                        yield news
                await response.read()
            if "missing" not in head:
                return
            assert attached.keys().isdisjoint(head["missing"])
            self.sent += head["missing"]
            attached |= {name: self.things.get(name, b"") for name in head["missing"]}

    async def screen(self, change=None, wants=("preview", "whole"), place=None):
        """One exchange about the screen. It yields each message once that has been taken in."""
        query = self.query if place is None else f"{self.query}&step={place if place == 'end' else place + 1}"
        given = {"change": change, "spoken": self.head.get("lang")}
        held = list(filter(self.has, self.runs))
        async with aclosing(self.ask(query=query, given=given, wants=wants, held=held)) as messages:
            self._adopt(await anext(messages))
            yield self.head
            async for news in messages:
                self.working = news.get("working", "")
                if news["content"] != "pending":
                    self.runs[news["key"]] = news
                yield news

    def _adopt(self, head):
        assert "refusal" not in head
        self.head, self.query, self.working = head, head["query"], ""
        self.runs = {key: news for key, news in self.runs.items() if key in head["runs"]}
        if "text" in head.get("data", {}):
            self.things[head["data"]["digest"]] = head["data"]["text"].encode()

    async def show(self, change=None, wants=("preview", "whole"), place=None):
        """Returns the kinds of content that came, in order."""
        contents = [message.get("content") async for message in self.screen(change, wants, place)]
        return [content for content in contents if content not in (None, "pending")]

    async def drag(self, settings, place="end"):
        """A slider that is still held asks only for the frame on display."""
        return await self.show({"name": "set", "settings": settings, "dragging": True}, ["preview"], place)

    async def finish(self):
        """Asks for the rest of the runs, as the page does when the slider is let go."""
        if not all(map(self.has, self.head["runs"])):
            await self.show(wants=["whole"])

    async def upload(self, content):
        """Chooses a file and uses it."""
        draft = {"id": secrets.token_hex(16), "name": "mine.csv", "size": len(content), "options": {}}
        self.things[draft["id"]] = content
        return await self.show({"name": "read", "draft": draft})

    def has(self, key):
        return self.runs.get(key, {}).get("content") in ("whole", "nothing")

    @property
    def recording(self):
        """The first run, or its preview."""
        news = self.runs[self.head["runs"][0]]
        return json.loads(gzip.decompress(news["body"]) if news["content"] == "whole" else news["body"])


async def read_message(response):
    message = orjson.loads(await response.content.readline(max_line_length=2**27))
    return message | {"body": await response.content.readexactly(message.get("length", 0))}


@asynccontextmanager
async def session(url, path):
    address = f"{url.replace('http', 'ws', 1)}/_stcore/stream"
    async with connect(
        address,
        subprotocols=["streamlit"],
        max_size=None,
        proxy=None,
        compression=None,
        open_timeout=HUNG,
        ping_interval=None,
    ) as websocket:
        opened = Session(websocket, path)
        await opened.rerun()
        yield opened


@asynccontextmanager
async def learner(url, path):
    """One whose page has loaded, and has not yet asked for anything."""
    connector, timeout = aiohttp.TCPConnector(keepalive_timeout=KEEP_ALIVE), aiohttp.ClientTimeout(sock_read=HUNG)
    async with aiohttp.ClientSession(connector=connector, timeout=timeout) as http, session(url, path):
        yield Learner(http, url, path)


def alone(visit):
    """Runs it in a thread of its own, as Playwright keeps an event loop running in this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, asyncio.wait_for(visit, HUNG)).result()


def begun(url, length, sent=b""):
    """A connection that has sent a request's headers and `sent`, and takes little of a reply that it does not read."""
    connection, parts = socket.socket(), urlsplit(url)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.settimeout(HUNG)
    connection.connect((parts.hostname, parts.port))
    headers = HEADERS | {"Host": parts.netloc, "Content-Length": length}
    lines = [f"POST {parts.path}/_dmviz/reply HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items())]
    connection.sendall("\r\n".join([*lines, "", ""]).encode() + sent)
    return connection
