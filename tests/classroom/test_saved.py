"""Saved lessons and lectures, and the link and the file that every later version must still open."""

import json
import re
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest

from dm_viz.classroom.lecture import LONGEST_CAPTION, MOST_MEGABYTES, MOST_SCENES, Lecture, Scene, playable, read
from dm_viz.cli import main
from dm_viz.lesson import catalog
from dm_viz.lesson.exercises import numeric_table
from dm_viz.lesson.loading import load_job
from dm_viz.lesson.queries import from_query
from dm_viz.recording.record import run_id
from dm_viz.recording.solve import solve
from dm_viz.spec.request import RunSpec
from dm_viz.text.words import InputError, Words

KEPT = Path(__file__).parent / "kept"
FILE = KEPT / "lecture.dmviz.json"
MARKUP = "</script><img src=x onerror=alert(1)>"


def altered(change):
    value = json.loads(FILE.read_bytes())
    change(value)
    return json.dumps(value).encode()


def labels(job):
    return list(solve(job).view.result()["labels"])


def test_the_kept_file_opens_whole():
    lecture = read(FILE.read_bytes())
    jobs = [scene.job("en") for scene in lecture.scenes]
    assert lecture.title == "Clustering 聚类"
    assert [(job.spec.lesson, scene.place) for job, scene in zip(jobs, lecture.scenes, strict=True)] == [
        ("kmeans", 9),
        ("kmeans", "end"),
        ("dbscan", "end"),
    ]
    assert [job.notes for job in jobs] == [[], [], []]
    assert (labels(jobs[1]), labels(jobs[2])) == ([0, 0, 1, 1, 1], [0, 0, 1, 1, -1])


def test_the_kept_link_opens_whole():
    address = urlsplit((KEPT / "link.txt").read_text(encoding="utf-8").strip())
    link = from_query(address.path.strip("/"), dict(parse_qsl(address.query)), "en")
    job = load_job(link.spec)
    assert (link.problems, link.place, link.spec.lang) == ([], 3, "zh")
    assert (job.data.names, labels(job)) == (("甲", "乙", "丙", "丁", "戊"), [0, 0, 1, 1, 1])
    assert (link.rival.lesson, link.rival.settings) == ("dbscan", {"eps": "1.5", "min_pts": "2"})


@pytest.mark.parametrize("lesson", catalog.names())
def test_every_lesson_comes_back_as_it_was_saved(lesson):
    job = load_job(RunSpec(lesson))
    (scene,) = read(Lecture((Scene.of(job, 2, MARKUP),)).file).scenes
    assert (run_id(scene.job("en")), scene.place, scene.caption) == (run_id(job), 2, MARKUP)
    assert {setting.name for setting in job.own_settings} <= scene.spec.settings.keys()


def test_large_data_is_written_once_and_to_the_last_digit():
    x = np.random.default_rng(0).normal(size=(3000, 2))
    tables = [numeric_table(x, list(map(str, range(3000)))) for _ in range(2)]
    file = Lecture(tuple(Scene.of(load_job(RunSpec("kmeans", table)), 0) for table in tables)).file
    assert len(json.loads(file)["data"]) == 1
    assert np.array_equal(read(file).scenes[1].job("en").samples.x, x)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "not a saved lesson"),
        (b"[]", "not a saved lesson"),
        (b"[" * 5000, "not a saved lesson"),
        (FILE.read_bytes()[:-40], "not a saved lesson"),
        (b" " * (MOST_MEGABYTES * 2**20 + 1), "up to 20 MB"),
        (altered(lambda value: value.update(version=2)), "format 2, from a newer"),
        (altered(lambda value: value.update(scenes=[])), "not a saved lesson"),
        (altered(lambda value: value.update(scenes=value["scenes"] * 40)), "120 scenes"),
        (altered(lambda value: value.update(title="x" * (LONGEST_CAPTION + 1))), "500 characters"),
        (altered(lambda value: value["data"][0].update(names=[])), "damaged"),
        (altered(lambda value: value["scenes"].insert(0, None)), "Scene 1: This part"),
        (altered(lambda value: value["scenes"][1].update(data=7)), "Scene 2: This part"),
        (altered(lambda value: value["scenes"][1].update(step=0)), "Scene 2: This part"),
        (altered(lambda value: value["scenes"][1].update(settings={"k": 2})), "Scene 2: This part"),
        (altered(lambda value: value["scenes"][2].update(lesson="nothing")), "Scene 3: .*nothing"),
        (altered(lambda value: value["scenes"][0].update(example="../x")), r"Scene 1: .*\.\./x"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_a_clear_message_in_both_languages(content, said):
    with pytest.raises(InputError, match=said) as caught:
        read(content)
    assert re.search("[一-鿿]", caught.value.message.say(Words("zh")))


def test_a_lecture_cannot_grow_past_what_a_file_may_hold():
    one = Lecture((Scene.of(load_job(RunSpec("kmeans")), 0),))
    full = Lecture(one.scenes * MOST_SCENES)
    assert len(read(full.file).scenes) == MOST_SCENES
    with pytest.raises(InputError, match="101 scenes"):
        full.joined(one)


def test_titles_and_captions_stay_text_in_the_offline_file():
    assert MARKUP not in playable(Lecture((Scene.of(load_job(RunSpec("kmeans")), 0, MARKUP),), MARKUP), "en")


def test_the_command_exports_a_saved_lesson_in_any_format(tmp_path):
    saved = tmp_path / "one.dmviz.json"
    saved.write_bytes(Lecture((Scene.of(load_job(RunSpec("kmeans", "han-kmeans", {"k": "2"})), 4),)).file)
    main(["export", str(saved), "-o", str(tmp_path / "one.md")])
    assert "with k = 2" in (tmp_path / "one.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(("more", "said"), [(["-o", "x.md"], ".html"), (["-o", "x.html", "--set", "k=2"], "--set")])
def test_the_command_refuses_what_a_lecture_cannot_be(more, said, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="2"):
        main(["export", str(FILE), *more])
    assert said in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
