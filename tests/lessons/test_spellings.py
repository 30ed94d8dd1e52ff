"""However a value is typed, the run and everything that names it are the same."""

import json
import re
from urllib.parse import parse_qsl

import pytest

import dm_viz
from dm_viz.cli import main
from dm_viz.lesson import catalog
from dm_viz.lesson.exercises import numeric_table, table
from dm_viz.lesson.loading import load_job
from dm_viz.lesson.queries import from_query
from dm_viz.paths import PAGES
from dm_viz.recording.encode import encode
from dm_viz.recording.record import record, run_id
from dm_viz.spec.links import to_query
from dm_viz.spec.request import RunSpec
from dm_viz.spec.settings import Choice, Ranged, Switch
from dm_viz.spec.spelling import number, spell
from dm_viz.text.words import InputError
from tests.lessons.support import solved
from tests.lessons.variations import other_values

every_lesson = pytest.mark.parametrize("name", catalog.names())


def full_width(text):
    return "".join(chr(ord(letter) + 0xFEE0) if "!" <= letter <= "~" else letter for letter in text)


def respelt(setting, text):
    """Other ways to type the same value."""
    ways = [f" {text}\t", text.upper(), text.title(), re.sub(r"(?<=[,\[])(?=[^\"])", " ", text)]
    if '"' not in text:
        ways.append(full_width(text))
    if isinstance(setting, Choice):
        ways.append(text.replace("-", "_"))
    if isinstance(setting, Switch):
        ways += ["1", "Yes"] if text == "true" else ["0", "off"]
    if isinstance(setting, Ranged) and re.fullmatch(r"[\d.]+", text):
        ways += [f"+{text}", f"{text}e0", f"{text}/1", f"{text}e2%", f"0{text}".replace(".", ",")]
        if text.isdigit():
            ways += [f"{text}.0", f"{2 * int(text)}/2", "-0" if text == "0" else f"{int(text):_}"]
    return [way for way in dict.fromkeys(ways) if way != text]


def cases(name):
    """(example, setting, text): each value that an example gives a setting, and the ends of its range."""
    found = {}
    for example in catalog.page(name).lesson.examples:
        job = load_job(RunSpec(name, example.name))
        for setting in job.settings:
            for text in (job.texts[setting.name], *map(spell, other_values(setting, job))):
                found.setdefault((setting.name, text), (example.name, setting, text))
    return found.values()


def identity(job):
    return run_id(job), to_query(job), job.spec, encode([(s.plain(job), job[s]) for s in job.settings])


@every_lesson
def test_every_setting_has_one_spelling(name):
    checked = set()
    for example, setting, text in cases(name):
        try:
            job = load_job(RunSpec(name, example, {setting.name: text}))
        except InputError:
            continue
        for way in (job.texts[setting.name], *respelt(setting, text)):
            assert identity(load_job(RunSpec(name, example, {setting.name: way}))) == identity(job), (setting.name, way)
        checked.add(setting.name)
    assert checked >= {setting.name for setting in catalog.page(name).lesson.settings}


@every_lesson
def test_respelling_every_setting_gives_the_same_recording(name):
    job = load_job(RunSpec(name))
    ways = {setting.name: respelt(setting, job.texts[setting.name]) for setting in job.settings}
    usual = encode(record(RunSpec(name, "", job.texts)))
    for at in (1, -1):
        settings = {setting: texts[at % len(texts)] for setting, texts in ways.items()}
        assert encode(record(RunSpec(name, "", settings))) == usual, settings


def test_no_page_reads_a_setting_back_from_its_text():
    assert [path.name for path in PAGES.rglob("*.py") if "job.texts" in path.read_text()] == []


@pytest.mark.parametrize(
    ("lesson", "example", "name", "typed", "spelt"),
    [
        ("agnes", "", "linkage", "Ward", "ward"),
        ("kmeans", "", "start", "Random", "random"),
        ("kmeans", "", "start", "a1， b1，c1", "A1,B1,C1"),
        ("kmeans", "", "start", "(2.0, 10), (-0.0, 8)", "[[2,10],[0,8]]"),
        ("diana", "", "k", "4/2", "2"),
        ("kmeans", "blobs", "noise", "-0", "0"),
        ("kmeans", "blobs", "n", "1,000", "1000"),
        ("kmeans", "blobs", "n", "1 200", "1200"),
        ("kmeans", "blobs", "seed", "1,234,567", "1234567"),
        ("svm", "", "c", "1,000.5", "1000.5"),
        ("svm", "", "c", "0,125", "0.125"),
        ("apriori", "", "min_support", "0.7%", "0.007"),
        ("som", "", "grid", "2 × 3", "2,3"),
        ("backprop", "iris", "hidden", "0", "none"),
        ("id3", "", "overrule", "1：WINDY", "windy"),
        ("id3", "", "max_depth", "∞", "none"),
        ("knn", "", "query", "(5.0, 8/2)", "5,4"),
    ],
)
def test_links_and_json_hold_the_one_spelling(lesson, example, name, typed, spelt):
    run = solved(lesson, example, **{name: typed})
    assert dict(parse_qsl(to_query(run.job)))[name] == spelt
    assert encode(run.steps) == encode(solved(lesson, example, **{name: spelt}).steps)
    assert (
        dm_viz.run(lesson, example, **{name: typed}).settings == dm_viz.run(lesson, example, **{name: spelt}).settings
    )


def test_a_choice_in_capitals_runs_from_a_link_and_from_the_command_line(capsys):
    assert load_job(from_query("agnes", {"linkage": "Ward"}, "en").spec).texts["linkage"] == "ward"
    main(["run", "agnes", "--json", "--set", "linkage=Ward"])
    assert json.loads(capsys.readouterr().out)["settings"]["linkage"] == "ward"


@pytest.mark.parametrize("lesson", ["id3", "bagging"])
def test_a_statement_gives_the_depth(lesson):
    told = [solved(lesson, max_depth=depth).statement().text for depth in ("2.0", "2", "none")]
    assert told[0] == told[1] != told[2]


def test_a_comma_that_could_be_either_is_refused_with_both_readings():
    with pytest.raises(ValueError, match=r"could mean 1000 or 1\..*c='1000'.*c='1'"):
        dm_viz.run("svm", c="1,000")
    (note,) = load_job(RunSpec("pagerank", "", {"damping": "1,000"}), lenient=True).notes
    assert [settings for _, settings in note.fixes] == [{"damping": "1"}, {"damping": None}]


@pytest.mark.parametrize("text", ["10²", "1½", "1,00,0", "1/0", "inf/2", "1e308/1e-308", "1 2"])
def test_what_is_not_a_number_is_not_made_into_one(text):
    with pytest.raises(ValueError):
        number(text)


def test_a_row_may_have_the_name_of_a_method():
    data = numeric_table([[0, 0], [1, 1], [5, 5]], ["Random", "random", "(c)"])
    for typed, row in (("Random", [0, 0]), ('["random"]', [1, 1]), ('["(c)"]', [5, 5])):
        run = solved("kmeans", data, start=typed)
        assert (run.job.texts["start"], run.steps[0].state.centres.tolist()) == (typed, [row])


def test_names_in_a_nested_list_keep_their_brackets():
    data = table({"长（cm）": [1, 2, 3, 4], "w (kg)": [1, 1, 2, 2], "y": list("aabb")}, target="y")
    drawn = '[[["长（cm）","w (kg)"]]]'
    assert solved("random-forest", data, drawn=drawn).job.texts["drawn"] == drawn


def test_a_default_in_another_spelling_is_still_the_default():
    assert from_query("agnes", {"linkage": "Single", "k": "3.0"}, "en").spec.settings == {"k": "3"}


def test_a_list_of_lists_is_not_read_as_numbers_with_decimal_commas():
    with pytest.raises(InputError, match="query"):
        load_job(RunSpec("knn", "one-outlier", {"query": "[[1],[2,3]]"}))
