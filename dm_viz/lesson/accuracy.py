"""How every classifier's training ends: accuracy and the confusion matrix."""

from collections.abc import Sequence
from dataclasses import replace

from dm_core.evaluation import Evaluated, Score
from dm_core.steps import Step
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.results import ResultTable, columns, figures
from dm_viz.spec.job import Job
from dm_viz.text import tex
from dm_viz.text.numbers import percent
from dm_viz.views.colours import colour, tint
from dm_viz.views.grid import Cell, Entry, Grid, shown
from dm_viz.views.shapes import clipped

_SHOWN = 7


def evaluation(steps: Sequence[Step]) -> Evaluated | None:
    return next((step for step in reversed(steps) if isinstance(step, Evaluated)), None)


def _parts(step: Evaluated) -> dict[str, Score]:
    return {"train": step.train} | ({"test": step.test} if step.test else {})


def explain_accuracy(job: Job, step: Evaluated, lead: str = "") -> Explanation:
    """`lead` is a first sentence about the model itself."""
    say, parts = job.words, _parts(step)
    sentences = [say(f"accuracy.{part}", right=score.right, rows=len(score.predicted)) for part, score in parts.items()]
    formulas = [
        f"{tex.text(say(f'accuracy.{part}.title'))} = {tex.frac(score.right, len(score.predicted))}"
        f" = {tex.n(score.accuracy, 4 if score.accuracy > 0.999 else 3)}"
        for part, score in parts.items()
    ]
    text = say.sentences(lead, *sentences, "" if step.test else say("accuracy.untested"))
    return Explanation(say("accuracy.heading"), text, formulas, confusion(job, step))


def confusion(job: Job, step: Evaluated) -> Grid:
    part, score = list(_parts(step).items())[-1]
    classes = job.samples.classes
    names = [Cell(clipped(name, 110), colour(at), True) for at, name in enumerate(classes[:_SHOWN])]
    # Each column also takes padding, and the corner a third of the width.
    head = [name._replace(value=clipped(shown(name), 270 / len(names) - 16)) for name in names]
    rows: list[list[Entry]] = []
    for actual, name in enumerate(names):
        counts = score.confusion[actual, : len(names)].tolist()
        shades = [tint("good" if said == actual else "bad", 0.16) if count else "" for said, count in enumerate(counts)]
        rows.append([name, *(Cell(count, shade=shade) for count, shade in zip(counts, shades, strict=True))])
    more = job.words("accuracy.classes", shown=_SHOWN, count=len(classes)) if len(classes) > _SHOWN else ""
    return Grid([job.words("accuracy.corner"), *head], rows, foot=job.words(f"accuracy.{part}.matrix") + more)


def accuracy_result(job: Job, steps: Sequence[Step]) -> dict[str, object]:
    step = evaluation(steps)
    if step is None:
        return {}
    result: dict[str, object] = {"classes": [job.samples.class_name(at) for at in range(len(job.samples.classes))]}
    for part, score in _parts(step).items():
        result |= {f"{part}_accuracy": score.accuracy, f"{part}_confusion": score.confusion}
    return result


def accuracy_tables(job: Job, steps: Sequence[Step], prediction: int | None = None) -> list[ResultTable]:
    """The class given to the query, if there is one, then each accuracy with its confusion matrix."""
    say, classes, step = job.words, job.samples.classes, evaluation(steps)
    tables: list[ResultTable] = [] if prediction is None else [figures(job, prediction=classes[prediction])]
    for part, score in _parts(step).items() if step else ():
        matrix = columns([(say("accuracy.corner"), classes), *zip(classes, score.confusion.T, strict=True)])
        tables.append(replace(matrix, caption=[say(f"accuracy.{part}.title"), score.accuracy]))
    return tables


def accuracy_scores(job: Job, steps: Sequence[Step]) -> dict[str, str]:
    step = evaluation(steps)
    parts = _parts(step) if step else {}
    return {job.words(f"accuracy.{part}.title"): percent(score.accuracy) for part, score in parts.items()}
