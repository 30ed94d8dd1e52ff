"""What a real server keeps of a request, for whom, and what it does with a bad one."""

import asyncio
import io

import numpy as np
import orjson
import pytest

from dm_viz.lesson.exercises import numeric_table
from dm_viz.spec.links import packed
from dm_viz.web import answers, things, upkeep
from tests.browser.harness import until
from tests.browser.learner import HEADERS, Learner, alone, begun, learner
from tests.browser.watched import watched

pytestmark = pytest.mark.slow
CACHE = 2**23


def csv(seed, rows=400, columns=4):
    """Too large for a link."""
    values = np.random.default_rng(seed).random((rows, columns))
    header = ",".join(f"x{column}" for column in range(columns))
    return "\n".join([header, *(",".join(f"{value:.6f}" for value in row) for row in values)]).encode()


def keeping(size, seconds):
    return f"things._kept = TTLCache({size}, {seconds}, getsizeof=things._kept.getsizeof); things.LARGEST = {size // 3}"


def setting(**settings):
    return {"name": "set", "settings": settings}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """It has little room for learners' things, and keeps them however slow the test."""
    with watched(tmp_path_factory.mktemp("requests"), keeping(CACHE, 10**6)) as process:
        yield process


@pytest.fixture
def server(shared):
    shared.clear_log()
    return shared


def visiting(server, visit, path="kmeans"):
    async def arrive():
        async with learner(server.url, path) as me:
            return await visit(me)

    return alone(arrive())


def another(me, url):
    """Someone else, who has been given my address."""
    return Learner(me.http, url, f"{me.page}?{me.query}")


def test_one_learners_data_never_reaches_another(server):
    async def visit(me):
        await me.upload(csv(1))
        digest, other = me.head["data"]["digest"], another(me, server.url)
        assert f"data=kept.{digest}" in me.query
        async with other.post(other.body()) as response:
            assert orjson.loads(await response.content.readline()) == {"missing": [digest]}
        await other.show()
        assert other.head["example"]
        assert set(other.runs).isdisjoint(me.runs)

        # Other data under my digest's name changes nothing for me.
        forger = another(me, server.url)
        forger.things[digest] = packed(numeric_table([[0, 0], [1, 1], [2, 2]], "ABC")).encode()
        await forger.show()
        mine, me.runs = me.runs, {}
        await me.show()
        assert set(forger.runs).isdisjoint(mine)
        assert me.runs == mine
        assert digest not in me.sent

    visiting(server, visit)


def test_results_on_own_data_are_not_kept(server):
    async def visit(me):
        await me.upload(csv(2))
        me.runs = {}
        return await me.show(wants=["preview"]), await me.show(wants=["whole"])

    assert visiting(server, visit) == (["preview"], ["whole"])
    assert server.count("started") == 2


def test_a_quiet_server_forgets_what_was_sent_within_a_minute(tmp_path):
    assert things.SECONDS + upkeep.SWEEP <= 60
    with watched(tmp_path, keeping(CACHE, 2), "upkeep.SWEEP = 0.5") as server:
        assert "whole" in visiting(server, lambda me: me.upload(csv(3)))
        assert server.count("received") >= 2
        until(lambda: server.count("forgotten") == server.count("received"))


def test_a_cold_server_answers_as_a_warm_one_does(server, tmp_path):
    async def answered(me):
        me.head, me.runs = {}, {}
        await me.show(setting(k="4"))
        return me.head, me.runs

    async def visit(me):
        for prepare in (me.show, lambda: me.upload(csv(4))):
            await prepare()
            await me.show(setting(k="4"))
            newcomer = another(me, cold.url)
            newcomer.things = me.things
            assert await answered(newcomer) == await answered(me)
        assert newcomer.sent == [me.head["data"]["digest"]]

    with watched(tmp_path) as cold:
        visiting(server, visit)


def test_a_page_that_has_sent_many_things_keeps_the_one_that_it_uses(server):
    async def visit(me):
        await me.upload(csv(5))
        me.sent.clear()
        for batch in range(12):
            files = {f"file-{batch}-{number}": bytes(CACHE // 64) for number in range(10)}
            async with me.post(me.body(files, wants=[])) as response:
                await response.read()
                assert response.status == 200
        return await me.show(setting(k="2")), me.sent

    assert visiting(server, visit) == (["preview", "whole"], [])
    assert server.count("forgotten") > 60


def test_a_file_too_large_to_keep_is_sent_again_and_works(server):
    async def visit(me):
        content = csv(6, rows=4000, columns=100)
        assert len(content) > CACHE / 3
        draft = {"id": "large-file", "name": "mine.csv", "size": len(content), "options": {}}
        me.things["large-file"] = content
        (head,) = [message async for message in me.ask(ask="intake", given={"way": "upload", "draft": draft})]
        return head["isUsable"], await me.show({"name": "read", "draft": draft}), me.sent

    assert visiting(server, visit) == (True, ["preview", "whole"], ["large-file"] * 2)


def test_data_is_counted_at_its_parsed_size(server):
    names = [f"P{row}" for row in range(5000)]
    text = packed(numeric_table(np.zeros((5000, 3)), names)).encode()
    assert 40 * (len(text) + things.LEAST) < CACHE

    async def visit(me):
        for number in (*range(40), 39, 0):
            me.query, me.things[f"set-{number:02}"] = f"data=kept.set-{number:02}", text
            await me.show(wants=[])
        return me.sent[40:]

    assert visiting(server, visit) == ["set-00"]


def changed(**fields):
    return Learner(None, "", "kmeans").body(**fields)


MALFORMED = {
    "empty": b"",
    "not JSON": b"\xff\xfe{\n",
    "no line's end": changed().rstrip(),
    "not an object": b"[1]\n",
    "fields left out": b'{"page": "kmeans"}\n',
    "nested without end": b"[" * 100_000 + b"\n",
    "a number for a page": changed(page=3),
    "a list for what is given": changed(given=[]),
    "an unknown ask": changed(ask="nothing"),
    "a short secret": changed(secret=""),
    "lists among the held": changed(held=[[]]),
    "text for wants": changed(wants="whole"),
    "less attached than announced": changed(attached={"a": b"12345"})[:-1],
    "more attached than announced": changed() + b"more",
    "a length below zero": changed(attached={"a": b""}).replace(b'["a",0]', b'["a",-1]'),
}


async def status(me, body, headers=HEADERS):
    async with me.post(io.BytesIO(body) if isinstance(body, bytes) else body, headers) as response:
        await response.read()
        return response.status


def test_a_bad_request_is_refused_without_a_traceback(server):
    async def unmeasured():
        yield changed()

    async def visit(me):
        assert await status(me, changed()) == 200
        assert await status(me, changed(), {"Content-Type": "text/plain"}) == 415
        assert await status(me, unmeasured()) == 411
        assert {name: await status(me, body) for name, body in MALFORMED.items()} == dict.fromkeys(MALFORMED, 400)

    with begun(server.url, answers.LARGEST + 1) as oversized:
        assert oversized.recv(12) == b"HTTP/1.1 413"
    begun(server.url, 1000, b"cut short").close()
    visiting(server, visit)
    assert "Traceback" not in server.log()


def test_a_malformed_given_does_no_harm(server):
    lecture = {"title": "", "scenes": [{"id": "", "lesson": "kmeans", "example": "", "settings": {"k": []}}]}
    lecture["scenes"][0] |= {"step": 1, "caption": ""}
    bodies = [
        *(changed(given={"change": change}) for change in (1, {"name": "nothing"}, setting(k={}), {"name": "set"})),
        changed(given={"change": {"name": "draw", "gesture": None}}),
        *(changed(ask=ask) for ask in ("intake", "share", "download", "add-scene", "open-lecture")),
        changed(ask="sheet", given={"editor": {"kind": 1}}),
        changed(ask="homework", given={"values": {"count": [], "seed": {}, "size": 1, "lang": None}}),
        changed(page="lecture", given={"lecture": lecture}),
    ]

    async def visit(me):
        await me.upload(csv(7))
        statuses = await asyncio.gather(*(status(me, body) for body in bodies * 3))
        return set(statuses) - {200, 400, 500}, await me.show(setting(k="2")), len(me.sent)

    assert visiting(server, visit) == (set(), ["preview", "whole"], 1)
