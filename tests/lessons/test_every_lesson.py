"""Every lesson is put through the same checks, on all its examples and scenes."""

import gzip
import os
import subprocess
import sys
from hashlib import sha256

import numpy as np
import plotly.graph_objects as go
import pytest

from dm_viz.lesson import catalog
from dm_viz.lesson.catalog import lesson_of
from dm_viz.lesson.loading import load_job
from dm_viz.recording.encode import encode
from dm_viz.recording.record import draw_frame, record, recording
from dm_viz.recording.solution import solution_json
from dm_viz.spec.request import RunSpec
from dm_viz.text.formula import plain as plain_formula
from dm_viz.text.words import load
from dm_viz.views.marks import STAGE, Plot
from dm_viz.views.markup import css
from dm_viz.views.traces import Tracer
from tests.lessons.support import a_few_of_each_kind, plain, showcase
from tests.lessons.variations import varied

every_lesson = pytest.mark.parametrize("name", catalog.names())
PALETTE = {"paper", "panel", "line", "faint", "soft", "ink", "accent", "focus", "lit", "good", "bad", "plus", "minus"}
PALETTE |= {f"c{at}" for at in range(10)}


def colours_in(value):
    for key, part in value.items():
        if isinstance(part, dict):
            yield from colours_in(part)
        elif key in ("color", "fillcolor"):
            yield from [part] if isinstance(part, str) else part


def without_colours(value):
    if not isinstance(value, dict):
        return value
    return {key: without_colours(part) for key, part in value.items() if key not in ("color", "fillcolor")}


@every_lesson
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_every_kind_of_step_is_drawn_and_explained(name, lang):
    for run in showcase(name, lang):
        for step in a_few_of_each_kind(run):
            drawn = draw_frame(run, step, Tracer())
            assert drawn["heading"]
            assert drawn["text"]
            assert (
                "nan"
                not in f"{drawn['text']} {drawn['formulas']} {drawn['grid']}".replace(">", " ")
                .replace("<", " ")
                .split()
            )
            assert all(map(plain_formula, run.explain(step).formulas))
        assert run.statement().text
        assert run.view.scores()


@every_lesson
def test_pictures_stay_on_the_stage_and_are_valid_plotly(name):
    seen = set()
    for run in showcase(name, "en"):
        for step in {step.kind: step for step in run.steps}.values():
            panels = run.picture(step)
            assert len({panel.id for panel in panels}) == len(panels)
            for panel in panels:
                x, y, width, height = panel.box
                assert 0 <= x < x + width <= STAGE.width
                assert 0 <= y < y + height <= STAGE.height
                ids = [mark.id for mark in panel.marks if mark] if isinstance(panel, Plot) else []
                assert len(set(ids)) == len(ids)
            for panel in Tracer().panels(panels).values():
                for key, trace in panel.get("traces", {}).items():
                    for colour in set(colours_in(trace)):
                        assert {part.split(")")[0] for part in css(colour).split("var(--")[1:]} <= PALETTE
                    if key not in seen:
                        seen.add(key)
                        go.Scatter(without_colours(plain(trace)))


@every_lesson
def test_every_kind_of_step_has_a_line_of_pseudocode_and_every_line_is_reached(name):
    lines = [line for key, line in load(catalog.page(name).files[0]).items() if key.startswith("code.")]
    reached = {step.kind for run in showcase(name, "en") for step in run.steps}
    reached |= {step.kind for _, run in varied(name) if run for step in run.steps}
    assert reached - {kind for line in lines for kind in line.get("steps", ())} == set()
    assert [line["en"] for line in lines if "steps" in line and not reached.intersection(line["steps"])] == []


def apply(value, patch):
    if not isinstance(patch, dict):
        return patch
    if "$" in patch:
        length, positions, values = patch["$"]
        changes = dict(zip(positions, values, strict=True))
        return [changes[at] if at in changes else value[at] for at in range(length)]
    value = value if isinstance(value, dict) else {}
    return {
        key: apply(value.get(key), patch[key]) if key in patch else value[key]
        for key in value | patch
        if patch.get(key, 0) is not None
    }


@every_lesson
def test_patches_give_the_scene_that_is_drawn_directly_in_any_order(name):
    run = showcase(name, "en")[0]
    scenes = [{}]
    for patch in plain(recording(run))["frames"]:
        scenes.append(apply(scenes[-1], patch))
    for at in np.random.default_rng(0).permutation(len(run.steps))[:25]:
        assert scenes[at + 1] == plain(draw_frame(run, run.steps[at], Tracer()))


@every_lesson
def test_a_yielded_step_never_changes(name):
    job = load_job(RunSpec(name))
    steps = [(step, encode(step)) for step, _ in zip(lesson_of(job).run(job), range(300), strict=False)]
    assert all(encode(step) == then for step, then in steps)


@every_lesson
def test_the_default_example_is_small_to_send_and_its_solution_is_json(name):
    run = showcase(name, "en")[0]
    assert len(gzip.compress(encode(recording(run)), 1)) < 300_000
    solution = plain(solution_json(run))
    assert solution["result"]
    assert len(solution["steps"]) == len(run.steps)


def test_the_same_request_gives_the_same_bytes_under_another_hash_seed():
    program = "from tests.lessons.test_every_lesson import digests; print(digests())"
    other = subprocess.run(
        [sys.executable, "-c", program],
        env=os.environ | {"PYTHONHASHSEED": "123"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert other.stdout.strip() == str(digests())


def digests():
    return {name: sha256(encode(record(RunSpec(name)))).hexdigest() for name in catalog.names()}
