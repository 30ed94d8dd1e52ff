"""The one road from a request to what the player plays."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from html import escape

from dm_core.steps import Step
from dm_viz.lesson.catalog import page_of
from dm_viz.lesson.loading import load_job
from dm_viz.recording import controls
from dm_viz.recording.encode import encode
from dm_viz.recording.patch import diff
from dm_viz.recording.questions import question
from dm_viz.recording.solve import Solved, solve
from dm_viz.recording.worksheet import question_keys, worksheet
from dm_viz.spec.job import Job, Note
from dm_viz.spec.request import RunSpec
from dm_viz.text.words import Words, load
from dm_viz.views import markup
from dm_viz.views.traces import Json, Tracer


def record(spec: RunSpec) -> Json:
    return recording(solve(load_job(spec)))


def recording(run: Solved, only: int | None = None, watch: Callable[[Step], None] | None = None) -> Json:
    """Each frame is a patch to the one before. With `only`, there is just that frame, and no question."""
    job, steps = run.job, run.steps
    positions = range(len(steps)) if only is None else [range(len(steps))[min(only, len(steps) - 1)]]
    tracer, layers = Tracer(), Layers()
    before: Json = {}
    frames, questions = [], {}
    for at in positions:
        if watch:
            watch(steps[at])
        after = draw_frame(run, steps[at], tracer)
        frames.append(diff(before, after))
        layers.add(after["panels"])
        before = after
        if only is None and (asked := run.ask(steps[at])):
            questions[str(at)] = question(asked, job.words)
    return {
        "id": run_id(job),
        "lesson": job.spec.lesson,
        "lang": job.words.lang,
        "title": job.words("title"),
        "controls": controls.headline(job),
        "notes": notes(run.notes, job.words),
        "code": pseudocode(job, run.view.steps),
        "kinds": [step.kind for step in steps],
        "grains": [int(step.grain) for step in steps],
        "rounds": [int(step.round) for step in steps],
        "first": positions[0],
        "frames": frames,
        "layers": layers.order,
        "questions": questions,
        "keys": question_keys(job, questions),
        "worksheet": worksheet(run, questions) if only is None else None,
        "scores": list(run.view.scores().items()),
        "words": job.words.under("player.") | {"round": job.words.raw("round")},
    }


def draw_frame(run: Solved, step: Step, tracer: Tracer) -> Json:
    explanation = run.explain(step)
    return {
        "heading": explanation.heading,
        "text": explanation.text,
        "formulas": markup.formulas(explanation.formulas),
        "grid": markup.table(explanation.grid) if explanation.grid else "",
        "panels": tracer.panels(run.picture(step)),
    }


class Layers:
    """For each plot, every trace that it ever has, back to front, since patches do not keep the order of traces."""

    def __init__(self) -> None:
        self.order: dict[str, list[str]] = {}

    def add(self, panels: Json) -> None:
        for name, panel in panels.items():
            order = self.order.setdefault(name, [])
            traces = list(panel.get("traces", ()))
            for at, trace in enumerate(traces):
                if trace not in order:
                    order.insert(order.index(traces[at - 1]) + 1 if at else 0, trace)


def run_id(job: Job) -> str:
    source = job.example or job.data
    return hashlib.blake2b(encode([job.spec.lesson, source, job.texts, job.words.lang]), digest_size=8).hexdigest()


def notes(given: Iterable[Note], say: Words) -> list[Json]:
    return [
        {
            "text": note.message.say(say),
            "tone": note.tone,
            "fixes": [[label.say(say), dict(settings)] for label, settings in note.fixes],
        }
        for note in given
    ]


def pseudocode(job: Job, steps: Sequence[Step]) -> list[Json]:
    """The lesson's lines, less the optional ones that this run never reaches. **Keywords** are bold."""
    kinds = {step.kind for step in steps}
    lines = []
    for key, line in load(page_of(job).files[0]).items():
        if key.startswith("code.") and (not line.get("optional") or kinds.intersection(line["steps"])):
            parts = escape(line[job.words.lang]).split("**")
            html = "".join(f"<b>{part}</b>" if at % 2 else part for at, part in enumerate(parts))
            lines.append({"html": html, "depth": line.get("depth", 0), "kinds": line.get("steps", [])})
    return lines
