"""From a table to samples. Whatever is left out, filled in, sampled or scaled gets a note, and a way to undo it."""

from collections.abc import Sequence

import numpy as np

from dm_core.evaluation import Labelled
from dm_core.steps import Floats, Ints
from dm_viz.data.kinds import Column
from dm_viz.data.samples import Samples
from dm_viz.spec.columns import MOST_FEATURES, Encoding, choose_features, choose_targets, choose_weights, class_column
from dm_viz.spec.common import MISSING, SAMPLE, SCALE, SEED, TEST
from dm_viz.spec.job import Job
from dm_viz.spec.scaling import choose_units, retitled
from dm_viz.spec.settings import Pick, Typed
from dm_viz.spec.spelling import LARGEST, items, numbers
from dm_viz.text.words import InputError, Phrase


def prepare(job: Job) -> Samples:
    takes, table = job.takes, job.table
    targets = choose_targets(job)
    weights = choose_weights(job)
    columns = choose_features(job, [*targets, *weights])
    rows = _sample(job, _complete(job, columns, targets))
    encoding = Encoding(job, columns)
    features = encoding.features
    if len(features) > MOST_FEATURES:
        raise InputError(Phrase("problem.wide", count=len(features), limit=MOST_FEATURES))
    target, y = class_column(job, targets, rows)

    can_test = target is not None or takes.target == "number"
    train, test = _split(job, y, rows) if can_test else (np.arange(len(rows)), np.arange(0))
    raw = np.column_stack([column.values[rows] for column in columns])
    if job[MISSING] == "fill":
        raw = _filled(raw, train, columns)
    x = encoding(raw)
    if (np.abs(x) > LARGEST).any():
        raise InputError(Phrase("problem.huge"))
    offset, unit = choose_units(job, Labelled(x[train], y[train]), features)
    x = (x - offset) / unit
    if takes.from_zero and not job[SCALE]:
        features = retitled(features, offset)

    names = [feature.name for feature in features]
    axes = names
    if len(names) > 2:
        axes = job.take(Pick("axes", names[:2], lambda _: names, 2, 2, where="data"))
    typed = Typed("query", "", lambda text, _: encoding.typed(text), writer=lambda row, _: encoding.written(row))
    query = job.take(typed) if targets else None
    is_numeric = targets and all(column.levels is None for column in targets)
    outputs = np.column_stack([column.values[rows] for column in targets]) if is_numeric else None
    return Samples(
        x=x[train],
        names=tuple(map(table.known, _named(job, rows[train]))),
        rows=rows[train],
        features=features,
        target=target,
        y=y[train],
        outputs=None if outputs is None else outputs[train],
        test_outputs=None if outputs is None else outputs[test],
        weights=weights[0].values[rows[train]] if weights else None,
        test=Labelled(x[test], y[test]),
        test_names=tuple(map(table.known, _named(job, rows[test]))),
        query=None if query is None else (encoding(query[None])[0] - offset) / unit,
        axes=tuple(names.index(name) for name in axes),
        offset=offset,
        unit=unit,
        frame=_frame(job, len(axes)),
    )


def _frame(job: Job, width: int) -> Floats | None:
    """Only drawing sets it, so other runs do not have the setting at all."""
    if "frame" not in job.spec.settings:
        return None
    corners = job.take(Typed("frame", "", lambda text, _: numbers(text), where="data", when=lambda _: False))
    return corners if corners.shape == (2, width) and (corners[0] < corners[1]).all() else None


def _complete(job: Job, columns: Sequence[Column], targets: Sequence[Column]) -> Ints:
    """The rows that can be used, given their missing values."""
    keep = np.ones(len(job.table.names), dtype=bool)
    for column in targets:
        keep &= ~np.isnan(column.values)
    if not keep.all():
        job.note(Phrase("note.unlabelled", count=int((~keep).sum()), rows=_named(job, np.flatnonzero(~keep))))
    holes = np.column_stack([np.isnan(column.values) for column in columns]) & keep[:, None]
    policy, holed = job.take(MISSING), holes.any(axis=1)
    if holed.any():
        where = [job.data.shown(column.name) for column, has in zip(columns, holes.any(axis=0), strict=True) if has]
        facts = {"count": int(holed.sum()), "rows": _named(job, np.flatnonzero(holed)), "columns": where}
        drop, fill = ((Phrase(f"fix.{way}", **facts), {MISSING.name: way}) for way in ("drop", "fill"))
        if policy == "drop":
            keep &= ~holed
            job.note(Phrase("note.dropped", **facts), fill)
        elif policy == "fill":
            job.note(Phrase("note.filled", **facts), drop)
        elif not job.takes.missing:
            raise InputError(Phrase("problem.missing", **facts), [drop, fill])
    if not keep.any():
        raise InputError(Phrase("problem.empty"))
    return np.flatnonzero(keep)


def _sample(job: Job, rows: Ints) -> Ints:
    size, limit = job.take(SAMPLE) or len(rows), job.takes.rows
    if min(size, len(rows)) > limit:
        fix = (Phrase("fix.sample", size=limit), {SAMPLE.name: str(limit)})
        raise InputError(Phrase("problem.rows", rows=len(rows), limit=limit), [fix])
    if size >= len(rows):
        return rows
    job.note(Phrase("note.sampled", size=size, rows=len(rows), seed=job[SEED]))
    return np.sort(np.random.default_rng([job[SEED], 3]).choice(rows, size, replace=False))


def _split(job: Job, y: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """Hold out the same share of each class, but leave each class a training row."""
    share, rng = job.take(TEST), np.random.default_rng([job[SEED], 4])
    held = np.zeros(len(y), dtype=bool)
    for label in np.unique(y):
        members = rng.permutation(np.flatnonzero(y == label))
        held[members[: min(round(share * len(members)), len(members) - 1)]] = True
    if "held" in job.spec.settings:
        # Drawing sets this, so that the test rows stay the same while points come and go.
        named = job.take(Typed("held", "", lambda text, _: items(text), where="data", when=lambda _: False))
        kept = np.isin(_named(job, rows), named)
        held = held if kept.all() else kept
    return np.flatnonzero(~held), np.flatnonzero(held)


def _filled(raw: Floats, train: Ints, columns: Sequence[Column]) -> Floats:
    """A missing value becomes the training rows' mean, or their commonest category."""
    raw = raw.copy()
    for values, column in zip(raw.T, columns, strict=True):
        known = values[train][~np.isnan(values[train])]
        if not len(known):
            raise InputError(Phrase("problem.blank", column=column.name))
        values[np.isnan(values)] = known.mean() if column.levels is None else np.bincount(known.astype(int)).argmax()
    return raw


def _named(job: Job, rows: Ints) -> list[str]:
    return [job.table.names[row] for row in rows]
