"""Renaming in Edit changes names and nothing else."""

from urllib.parse import urlencode

import pytest

from dm_viz.data.kinds import Distances, Table
from dm_viz.lesson import catalog
from dm_viz.lesson.exercises import table
from dm_viz.recording.solve import solve
from dm_viz.spec.request import RunSpec
from tests.app.visitor import Visitor
from tests.lessons.support import plain

GRADES = table(
    {"grade": list("ABABBA"), "zone": list("121221"), "x": [1, 5, 2, 6, 7, 1], "shape": list("ppqqpq")}, target="grade"
)


def edited(spec, *changes):
    """The job before and after each change is made to the list of names."""
    query = urlencode({**spec.settings, "lang": spec.lang})
    is_example = isinstance(spec.data, str)
    me = Visitor(spec.lesson, f"example={spec.data}&{query}") if is_example else Visitor(spec.lesson, query, spec.data)
    job, editor = me.job, me.ask("sheet")["editor"]
    for change in changes:
        titles = ", ".join(change(editor["sheet"][0][job.data.kind == "distances" :]))
        editor = me.ask("sheet", editor=editor, titles=titles)["editor"]
    return job, me.do("sheet", editor=editor).job


def primed(names):
    return [f"{name}′" for name in names]


def course(job):
    run = solve(job)
    return [step.kind for step in run.steps], plain(run.steps[-1]), [n for n in run.notes if n.tone == "problem"]


@pytest.mark.parametrize("name", [page.name for page in catalog.pages() if "table" in page.lesson.takes.kinds])
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_renaming_every_column_leaves_the_run_as_it_was(name, lang):
    before, after = edited(RunSpec(name, lang=lang), primed)
    assert course(after) == course(before)
    if isinstance(before.data, Table):
        assert [f.title for f in after.samples.features] == primed(f.title for f in before.samples.features)


@pytest.mark.parametrize("at", range(4))
def test_renaming_any_column_keeps_the_class_and_the_types(at):
    _, job = edited(RunSpec("c45", GRADES), lambda names: [*names[:at], "class", *names[at + 1 :]])
    assert job.samples.target.name == job.table.columns[0].name
    assert [column.levels for column in job.table.columns] == [column.levels for column in GRADES.columns]


def test_settings_follow_the_names_through_several_changes():
    settings = {"target": "shape", "features": "zone,x,grade", "axes": "x,grade", "overrule": "x", "query": "1,3,B"}
    _, job = edited(RunSpec("c45", GRADES, settings), primed, primed)
    assert job.spec.settings == {
        "target": "shape′′",
        "features": "zone′′,x′′,grade′′",
        "axes": "x′′,grade′′",
        "overrule": "x′′",
        "query": "1,3,B",
    }


def test_a_translated_name_can_be_changed_back():
    before, after = edited(RunSpec("c45", "iris", lang="zh"), primed, lambda names: [name[:-1] for name in names])
    assert (after.texts["features"], after.targets) == (before.texts["features"], before.targets)


def test_a_start_follows_renamed_objects():
    before, after = edited(RunSpec("kmedoids", "mao-pam"), primed)
    assert isinstance(after.data, Distances)
    assert after.texts["start"].split(",") == primed(before.texts["start"].split(","))


@pytest.mark.parametrize(("settings", "target"), [({}, "grade"), ({"target": "zone"}, "zone")])
@pytest.mark.parametrize(
    "change", [lambda names: [*names, "label"], lambda names: names[:-1], lambda names: names[::-1]]
)
def test_adding_removing_or_moving_other_columns_keeps_the_class(settings, target, change):
    assert edited(RunSpec("c45", GRADES, settings), change)[1].targets == [target]
