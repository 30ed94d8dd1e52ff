"""The address holds all that is on display, so a host that knows nothing shows the same."""

import json

import numpy as np
import pytest

from dm_viz.app import Request, reply
from dm_viz.app.own import Own
from dm_viz.lesson import catalog
from dm_viz.lesson.catalog import lesson_of
from dm_viz.lesson.exercises import numeric_table
from tests.app.visitor import Visitor, part, parts

LARGE = numeric_table(np.random.default_rng(0).normal(size=(700, 2)), list(map(str, range(700))))
FRAME = [[-3, 0], [13, 11]]
ABOUT_THE_CHANGE = ("isElsewhere", "play", "made")


def screen(visitor):
    return {key: value for key, value in visitor.head.items() if key not in ABOUT_THE_CHANGE}


def other_value(field):
    match field["kind"]:
        case "select" | "typed":
            return next((option for option, _ in field["options"] if option != field["value"]), field["value"])
        case "several":
            return field["value"][::-1]
        case "switch":
            return not field["value"]
        case "slider":
            return field["stops"][0][0] if "stops" in field else str(field["min"])
    return "2"


@pytest.mark.parametrize("lesson", catalog.names())
def test_after_any_change_the_address_alone_gives_the_same_screen(lesson):
    me = Visitor(lesson)
    fields = [one for one in parts(me.head["sidebar"]) if one.get("change", {}).get("name") == "set"]
    changes = [("set", {"settings": {field["name"]: other_value(field)}}) for field in fields]
    changes += [("try", {"scene": scene.name}) for scene in lesson_of(me.job).tries]
    changes += [("view", {"value": "compare"}), ("exercise", {"large": False}), ("with", {"value": "all"})]
    changes += [("view", {"value": "practise"})]
    seen = set()
    for name, change in changes:
        me.do(name, **change)
        assert screen(Visitor(me.page, me.query)) == screen(me), (name, change)
        seen.add(me.query)
    assert len(seen) > len(changes) / 2


def test_a_mistyped_setting_stays_in_its_field_and_in_the_address():
    me = Visitor("kmeans", Visitor("kmeans").set(start="A1,Z9").query)
    assert part(me.head["sidebar"], "start")["value"] == "A1,Z9"
    assert "Give row names" in json.loads(me.result())["notes"][0]["text"]


def test_a_setting_that_follows_another_goes_on_following_it():
    me = Visitor("dbscan", "min_pts=3", LARGE)
    assert me.set(min_pts="12").parameters["eps"] == Visitor("dbscan", "min_pts=12", LARGE).parameters["eps"]
    assert me.set(eps="0.77").set(min_pts="3").parameters["eps"] == "0.77"


def test_large_data_is_named_by_its_digest_and_asked_for():
    me, digest = Visitor("kmeans", data=LARGE), Own(LARGE).digest
    assert me.parameters["data"] == f"kept.{digest}"
    assert reply(Request("kmeans", me.query)).head == {"missing": [digest]}
    assert len(me.job.data.names) == 700
    assert not me.works[0].is_public


@pytest.mark.parametrize("data", ["kept", "kept.0123abcd"])
def test_a_browser_that_lacks_the_data_is_told_so_and_shown_the_example(data):
    me = Visitor("kmeans", f"data={data}&k=5")
    assert me.parameters["example"] == "han-kmeans"
    assert "too large to fit in this link" in me.notes[0]


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("set", {"settings": {"seed": "3"}}),
        ("draw", {"gesture": {"id": 1, "tool": "add", "frame": FRAME, "path": [[1, 1]]}}),
    ],
)
def test_a_hint_outlasts_a_reload_and_goes_with_the_first_change(name, change):
    me = Visitor("kmeans").do("try", scene=catalog.page("kmeans").lesson.tries[0].name)
    assert [note["tone"] for note in Visitor("kmeans", me.query).head["notes"]] == ["hint"]
    assert not me.do(name, **change).notes


def test_data_follows_the_learner_only_into_a_lesson_that_takes_it():
    own = Own(LARGE)
    for lesson, source in (("dbscan", "data"), ("apriori", "example")):
        me = Visitor(lesson)
        me.stored[own.digest] = own.text.encode()
        assert source in me.do("enter", brought={"digest": own.digest, "kind": "table"}).parameters
        assert not me.notes


def test_a_tile_of_the_overview_opens_its_lesson_on_the_same_rows():
    me = Visitor("kmeans", "example=exercise-small&seed=5&view=compare&with=all")
    names = me.job.data.names
    me.do("peer", lesson="agnes")
    assert (me.page, me.head["view"], me.head["isElsewhere"], me.job.data.names) == ("agnes", "watch", True, names)


def test_a_page_that_there_is_not_gets_a_refusal():
    assert "no lesson" in reply(Request("banana")).head["refusal"]
