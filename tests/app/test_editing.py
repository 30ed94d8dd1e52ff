"""Gestures and their undoing."""

import json

from dm_viz.lesson.exercises import numeric_table
from tests.app.visitor import Visitor

FRAME = [[-3, 0], [13, 11]]


def draw(me, tool, *path, **more):
    return me.do("draw", gesture={"id": 1, "tool": tool, "frame": FRAME, "path": path}, **more)


def test_a_centre_stays_where_it_was_when_the_row_that_it_started_at_is_erased():
    me = draw(Visitor("kmeans"), "erase", [2, 10])
    assert "A1" not in me.job.data.names
    assert json.loads(me.parameters["start"]) == [[2, 10], [5, 8], [1, 2]]
    assert (me.notes, me.job.unread) == ([], set())


def test_a_setting_that_can_only_name_the_erased_row_goes_back_to_its_default_with_a_note():
    me = Visitor("kmedoids", "k=2&start=A,B", numeric_table([[0, 0], [1, 5], [5, 5], [9, 1]], "ABCD"))
    assert "Back at the default" in draw(me, "erase", [0, 0]).notes[0]
    assert not me.job.unread


def test_a_gesture_under_way_is_shown_and_leaves_the_address_alone():
    me = Visitor("kmeans")
    query, runs = me.query, me.head["runs"]
    draw(me, "add", [9, 9], isUnderWay=True)
    assert (me.query, me.stored) == (query, {})
    assert me.head["runs"] != runs


def test_a_refused_gesture_changes_nothing_and_says_why():
    me = Visitor("kmeans", "k=1", numeric_table([[1, 1]], "A"))
    query = me.query
    assert draw(me, "erase", [1, 1]).query == query
    assert me.head["notes"][0]["tone"] == "problem"


def test_undo_keeps_the_settings_that_were_changed_since():
    me = Visitor("kmeans")
    before, after = me.query, draw(me, "add", [9, 9]).query
    me.set(update="online").do("travel", lesson="kmeans", wanted=before, left=after)
    assert (me.parameters["example"], me.parameters["update"]) == ("han-kmeans", "online")
    me.do("travel", lesson="kmeans", wanted=after, left=before)
    assert (len(me.job.data.names), me.parameters["update"]) == (9, "online")


def test_an_edit_is_undone_from_another_lesson_whose_settings_stay():
    there = draw(Visitor("kmeans"), "add", [9, 9])
    before, after = there.query, draw(there, "add", [8, 8]).query
    me = Visitor("dbscan", f"data={there.parameters['data']}&eps=2.5")
    me.do("travel", lesson="kmeans", wanted=before, left=after)
    assert (me.page, len(me.job.data.names), me.parameters["eps"]) == ("dbscan", 9, "2.5")
