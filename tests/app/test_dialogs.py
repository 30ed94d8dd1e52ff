"""Intake, downloads, homework and lectures, without a browser."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from dm_viz.classroom import lecture as saved
from dm_viz.intake import MAX_BYTES, from_python, pack
from dm_viz.recording.encode import encode
from dm_viz.spec import links
from dm_viz.text.words import InputError
from tests.app.test_screen import LARGE
from tests.app.visitor import Visitor, part
from tests.intake.test_printed import PROBLEMS

KEPT = (Path(__file__).parents[1] / "classroom" / "kept" / "lecture.dmviz.json").read_bytes()
EMPTY = {"title": "", "scenes": []}


def test_a_correction_that_may_rename_the_columns_drops_those_made_by_name():
    me = Visitor("kmeans")
    draft = me.file(b"a,b\n1,2\n3,4\n", "mine.csv")
    retype = {"name": "type", "column": "a", "value": "category"}
    assert me.ask("intake", way="upload", draft=draft, corrections=[retype])["options"]["types"] == {"a": "category"}
    head = me.ask("intake", way="upload", draft=draft, corrections=[retype, {"name": "header", "value": False}])
    assert (head["options"]["types"], part(head["form"], "size")["label"]) == ({}, "mine.csv: 3 rows, 2 columns.")


def test_a_file_past_the_limit_is_refused_before_it_is_sent():
    me = Visitor("kmeans", "lang=zh")
    head = me.ask("intake", way="upload", draft={"id": "big", "size": 22 * 2**20, "name": "big.csv", "options": {}})
    assert "20 MB" in part(head["form"], "problem")["label"]
    assert part(head["form"], "use")["disabled"]


def test_how_data_was_read_is_kept_in_both_languages():
    me = Visitor("kmeans")
    made = me.do("read", draft=me.file(b"My survey\n\nx,y\n1,2\n3,4\n5,1\n", "survey.csv")).head["made"]
    assert made["name"] == "survey.csv"
    assert made["remarks"]["en"] != made["remarks"]["zh"] != []


def test_a_download_is_of_the_address_that_asks_for_it():
    me = Visitor("kmeans").set(k="2")
    names = {file: me.ask("download", file=file)["name"] for file in ("player", "print", "markdown", "result")}
    assert list(names.values()) == [
        *(f"kmeans-han-kmeans.{e}" for e in ("html", "print.html", "md")),
        "kmeans-result.csv",
    ]
    me.ask("download", file="markdown", remarks=["A title was left out."])
    assert b"with k = 2" in me.result()
    assert b"A title was left out." in me.result()
    assert not me.works[0].is_public


def test_homework_is_zipped():
    me = Visitor("id3")
    me.ask("homework", values={"count": "2", "seed": "5", "size": "exercise-small", "lang": "zh"})
    assert zipfile.ZipFile(io.BytesIO(me.result())).read("sheets.html").decode().count("份作业</h1>") == 2


@pytest.mark.parametrize(("count", "seed"), [("500", "1"), ("2.5", "1"), ("", "1"), ("lots", "1"), ("2", "-4")])
def test_bad_homework_gets_a_message(count, seed):
    me = Visitor("id3")
    me.ask("homework", values={"count": count, "seed": seed, "size": "exercise-small", "lang": "en"})
    with pytest.raises(InputError, match=r"sheets must be from 1|seed cannot be"):
        me.result()


def opened(me, lecture, content):
    head = me.ask("open-lecture", lecture=lecture, file=me.file(content))
    me.stored |= {data["digest"]: data["text"].encode() for data in head["data"]}
    return {"title": head["title"], "scenes": lecture["scenes"] + head["scenes"]}, head["message"]


def test_a_saved_lecture_goes_through_the_browser_whole_and_is_not_doubled():
    me = Visitor("kmeans")
    me.page, me.query = "lecture", ""
    lecture, _ = opened(me, EMPTY, KEPT)
    me.ask("download", file="lecture", lecture=lecture)
    assert me.result() == saved.read(KEPT).file
    assert opened(me, lecture, KEPT) == (lecture, "Every scene of that file is here already.")


def test_a_scene_holds_the_step_and_the_data_on_display():
    me = Visitor("kmeans", "k=4&step=7", LARGE)
    lecture = EMPTY | {"scenes": me.ask("add-scene", caption="Look", lecture=EMPTY)["scenes"]}
    me.page, me.query = "lecture", "lang=zh"
    (scene,) = me.ask("screen", lecture=lecture)["scenes"]
    assert (scene["place"], scene["caption"], json.loads(me.result())["lang"]) == (6, "Look", "zh")
    me.page, me.query = "kmeans", scene["query"]
    assert (len(me.do().job.data.names), me.parameters["k"], me.parameters["step"]) == (700, "4", "7")


def test_a_lecture_takes_no_scene_past_its_limit():
    me = Visitor("kmeans")
    full = EMPTY | {"scenes": me.ask("add-scene", caption="", lecture=EMPTY)["scenes"] * saved.MOST_SCENES}
    assert "up to 100" in me.ask("add-scene", caption="", lecture=full)["refusal"]


def test_data_that_is_longer_as_json_than_a_file_may_be_is_still_kept():
    values = np.full((50_000, 90), np.nan)
    values[:, :2] = np.random.default_rng(0).integers(9, size=(50_000, 2))
    table = from_python(values, ["table"])
    assert len(encode(pack(table))) > MAX_BYTES
    assert len(Visitor("kmeans", data=table).job.data.names) == 50_000


def test_data_too_large_to_keep_is_refused_and_leaves_the_run_as_it_was(monkeypatch):
    monkeypatch.setattr(links, "LARGEST_KEPT", 50)
    me = Visitor("kmeans")
    query = me.query
    assert me.do("read", draft=me.file(b"x,y\n1,2\n3,4\n")).query == query
    assert "more than can be kept" in me.notes[0]


@pytest.mark.parametrize("name", PROBLEMS)
def test_whatever_is_read_gives_the_same_run_from_its_address(name):
    me = Visitor(PROBLEMS[name]["lesson"])
    runs = me.do("read", draft=me.file(PROBLEMS[name]["text"].encode())).head["runs"]
    assert me.do().head["runs"] == runs
    assert not me.notes


def test_a_lecture_with_more_data_than_a_file_may_hold_is_refused_before_it_is_parsed(monkeypatch):
    me = Visitor("kmeans", data=LARGE)
    lecture = EMPTY | {"scenes": me.ask("add-scene", caption="", lecture=EMPTY)["scenes"]}
    monkeypatch.setattr(saved, "MOST_MEGABYTES", 0)
    monkeypatch.setattr(links, "unpack", None)
    me.page = "lecture"
    assert "may hold up to" in me.ask("screen", lecture=lecture)["refusal"]


def test_without_a_run_a_download_is_refused_with_the_reason():
    me = Visitor("kmeans").set(k="9")
    me.ask("download", file="result")
    with pytest.raises(InputError) as caught:
        me.result()
    assert me.works[0].refusal(caught.value)[-1]["text"] == "There cannot be 9 clusters of 8 rows."
