"""What the clustering students share: exam data, and sums over a few points."""

from contextlib import contextmanager
from contextvars import ContextVar
from math import floor, log10, sqrt

from tests.by_hand import r

IS_PLAIN = ContextVar("is_plain", default=False)


@contextmanager
def plainly():
    """The students ignore a request for significant digits, until three decimals leave them nothing to go on with."""
    token = IS_PLAIN.set(True)
    try:
        yield
    finally:
        IS_PLAIN.reset(token)


def typed(points, head="x,y"):
    return "\n".join([f"id,{head}", *(f"P{i},{','.join(map(str, row))}" for i, row in enumerate(points, 1))])


TEN = typed([(2, 6), (3, 4), (3, 8), (4, 7), (6, 2), (6, 4), (7, 3), (7, 4), (8, 5), (7, 6)])
SEVEN = typed([(1, 1), (1.5, 2), (3, 4), (5, 7), (3.5, 5), (4.5, 5), (3.5, 4.5)])
LINE = typed([(x,) for x in (2, 4, 10, 12, 3, 20, 30, 11, 25)], "x")
WIDE = typed([[(i * i + 3 * i * j + j) % 11 for j in range(8)] for i in range(12)], "a,b,c,d,e,f,g,h")


def scattered(count):
    return typed([((i * 37) % 101 / 10, (i * i * 13 + 5 * i) % 97 / 10) for i in range(count)])


def rows_of(run):
    return [[r(value) for value in row] for row in run.job.samples.x.tolist()]


def fine(value):
    """Three decimals, or three significant digits under 0.01."""
    if not 1e-290 < abs(value) < 0.01 or (IS_PLAIN.get() and r(value)):
        return r(value)
    scale = 10 ** (floor(log10(abs(value))) + 1)
    return r(value / scale) * scale


def square(p, q):
    return sum((a - b) ** 2 for a, b in zip(p, q, strict=True))


def distance(p, q):
    """Each square is written down, unless they are all small."""
    whole = square(p, q)
    return r(sqrt(whole if whole < 0.1 else sum(r((a - b) ** 2) for a, b in zip(p, q, strict=True))))


def mean(points):
    return [r(sum(column) / len(points)) for column in zip(*points, strict=True)]


def flat(rows):
    return [value for row in rows for value in row]


def written(values):
    return list(map(r if IS_PLAIN.get() and any(map(r, values)) else fine, values))


def parts(values):
    return [r(value / sum(values)) for value in values]
