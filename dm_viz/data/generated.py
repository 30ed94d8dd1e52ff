"""Data of any size, drawn from a seed.

A shape makes the same draws at every noise, so dragging the noise moves each point smoothly.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import compress
from string import ascii_uppercase
from typing import TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from dm_core.steps import Floats, Ints
from dm_viz.data.kinds import Baskets, Column, Dataset, Graph, Kind, Table

Sample: TypeAlias = tuple[Floats, Ints]
"""(n, d) points from about 0 to 10, and each one's class from 0."""
FEATURES = ("x", "y", "noise1", "noise2", "noise3", "noise4")
MIDDLE = 5.0


def _deal(n: int, *shares: int) -> tuple[Ints, Floats]:
    """Each row's group, in proportion to the shares, and its place in the group, evenly from 0 to 1.

    Every group gets a row before any gets a second.
    """
    turns = np.concatenate([np.arange(n) / share for share in shares])
    groups = np.argsort(turns, kind="stable")[:n] // n
    groups.sort()
    sizes = np.bincount(groups)[groups]
    return groups, (np.arange(n) - np.searchsorted(groups, groups) + 0.5) / sizes


def _scatter(rng: Generator, points: Floats, spread: ArrayLike) -> Floats:
    return rng.normal(points, np.asarray(spread, dtype=np.float64), points.shape)


def _around(angles: Floats, radii: Floats | float) -> Floats:
    """Polar coordinates about the origin."""
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])


def _gaussians(rng: Generator, n: int, noise: float, *groups: tuple[Sequence[float], float, int]) -> Sample:
    """Round clusters, each a centre, a width and a share. The width is the deviation at a noise of 0.3."""
    centres, widths, shares = zip(*groups, strict=True)
    classes, _ = _deal(n, *shares)
    return _scatter(rng, np.array(centres)[classes], np.array(widths)[classes, None] * (0.4 + 2 * noise)), classes


def blobs(rng: Generator, n: int, noise: float) -> Sample:
    return _gaussians(rng, n, noise, ((2.4, 3), 0.8, 1), ((7.6, 3.2), 0.8, 1), ((5, 7.4), 0.8, 1))


def two_blobs(rng: Generator, n: int, noise: float) -> Sample:
    return _gaussians(rng, n, noise, ((3, 3.2), 0.9, 1), ((7, 6.8), 0.9, 1))


def mislabelled(rng: Generator, n: int, noise: float) -> Sample:
    """Two blobs, in which one row in twelve has the other's class."""
    points, classes = two_blobs(rng, n, noise)
    return points, classes ^ (np.arange(n) % 12 == 11)


def five_blobs(rng: Generator, n: int, noise: float) -> Sample:
    centres = ((1.7, 2), (7.8, 1.7), (4.9, 4.9), (2, 8), (8.3, 7.9))
    return _gaussians(rng, n, noise, *((centre, 0.55, 1) for centre in centres))


def uneven(rng: Generator, n: int, noise: float) -> Sample:
    """A large sparse cluster, and two small dense ones close together."""
    return _gaussians(rng, n, noise, ((3.4, 5.8), 1.25, 6), ((8, 1.8), 0.26, 3), ((8.9, 3.2), 0.18, 1))


def mixture_1d(rng: Generator, n: int, noise: float) -> Sample:
    return _gaussians(rng, n, noise, ((3,), 0.7, 2), ((6.8,), 1.1, 3))


def moons(rng: Generator, n: int, noise: float) -> Sample:
    classes, along = _deal(n, 1, 1)
    centres = np.array([(3.5, 4.25), (6.5, 5.75)])[classes]
    return _scatter(rng, centres + _around(np.pi * (along + classes), 3), 0.7 * noise), classes


def circles(rng: Generator, n: int, noise: float) -> Sample:
    classes, along = _deal(n, 2, 3)
    return _scatter(rng, MIDDLE + _around(2 * np.pi * along, 1.8 + 2.4 * classes), 0.7 * noise), classes


def spiral(rng: Generator, n: int, noise: float) -> Sample:
    classes, along = _deal(n, 1, 1)
    # The root spaces the points evenly along an arm, whose outer turns are longer.
    out = np.sqrt(0.02 + 0.98 * along)
    return _scatter(rng, MIDDLE + _around(np.pi * (3 * out + classes), 4.8 * out), 0.4 * noise), classes


def xor(rng: Generator, n: int, noise: float) -> Sample:
    quarters, _ = _deal(n, 1, 1, 1, 1)
    signs = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])[quarters]
    return _scatter(rng, MIDDLE + signs * rng.uniform(0.4, 4.6, (n, 2)), 0.8 * noise), quarters % 2


def diagonal(rng: Generator, n: int, noise: float) -> Sample:
    classes, _ = _deal(n, 1, 1)
    above = np.sort(rng.uniform(0.3, 9.4, (n, 2))) + np.array([0, 0.3])
    return _scatter(rng, np.where(classes[:, None], above[:, ::-1], above), 0.8 * noise), classes


def stretched(rng: Generator, n: int, noise: float) -> Sample:
    """Three long parallel clusters, which round cells cut across."""
    classes, _ = _deal(n, 1, 1, 1)
    upright = _scatter(rng, np.outer(classes - 1, (0, 2.0)), (1.7, 0.12 + 0.6 * noise))
    return MIDDLE + upright @ np.array([(0.8, 0.6), (-0.6, 0.8)]), classes


def outliers(rng: Generator, n: int, noise: float) -> Sample:
    """Two clusters, and one row in 25 far from both: class C."""
    classes, along = _deal(n, 12, 12, 1)
    near = _scatter(rng, np.array([(2, 2), (5, 2.2), (0, 0)])[classes], 0.2 + noise)
    far = np.array([2.5, 2]) + _around(0.1 + 1.6 * along, rng.uniform(5.5, 7.8, n))
    return np.where(classes[:, None] == 2, far, near), classes


def bridge(rng: Generator, n: int, noise: float) -> Sample:
    """Two clusters and a chain between them, each half of which has the class of its end."""
    parts, along = _deal(n, 8, 8, 3)
    on_chain = parts == 2
    x = np.where(on_chain, 3 + 4 * along, 2 + 6 * parts)
    spread = np.where(on_chain, 0.1 * noise, 0.35 + noise)[:, None]
    return _scatter(rng, np.column_stack([x, np.full(n, MIDDLE)]), spread), (x > MIDDLE).astype(np.intp)


def square(rng: Generator, n: int, noise: float) -> Sample:
    """No structure, so one class and nothing for noise to blur."""
    return rng.uniform(0, 10, (n, 2)), np.zeros(n, dtype=np.intp)


def useless(rng: Generator, n: int, noise: float) -> Sample:
    """The class needs both x and y. Four more columns say nothing."""
    points, classes = diagonal(rng, n, noise)
    return np.hstack([points, rng.uniform(0, 10, (n, 4))]), classes


SHAPES: dict[str, Callable[[Generator, int, float], Sample]] = {
    shape.__name__.replace("_", "-"): shape
    for shape in (
        *(blobs, two_blobs, five_blobs, moons, circles, spiral, xor, diagonal),
        *(uneven, stretched, outliers, bridge, square, useless, mislabelled, mixture_1d),
    )
}
KINDS: dict[str, Kind] = {**dict.fromkeys(SHAPES, "table"), "coins": "table", "baskets": "baskets", "web": "graph"}

HABITS = {
    ("bread", "butter", "milk"): 0.4,
    ("beer", "crisps"): 0.3,
    ("cheese", "pasta", "tomatoes"): 0.25,
    ("eggs", "milk"): 0.25,
    ("apples",): 0.2,
}
"""Groceries that are bought together, and the share of shoppers who come for them."""


def shopping(rng: Generator, n: int, noise: float) -> list[list[str]]:
    """Each shopper has at least one habit. Noise makes them forget items and pick up others."""
    items = sorted({item for habit in HABITS for item in habit})
    shares = np.array([*HABITS.values()])
    urges = rng.random((n, len(HABITS))) / shares
    habits = (urges < 1) | (urges == urges.min(axis=1, keepdims=True))
    wanted = habits @ np.array([[item in habit for item in items] for habit in HABITS])
    luck = rng.random(wanted.shape)
    bought = np.where(wanted, luck > 0.4 * noise, luck < 0.25 * noise)
    return [list(compress(items, row)) for row in np.where(bought.any(axis=1, keepdims=True), bought, wanted)]


def web(rng: Generator, n: int, noise: float) -> Ints:
    """Each new page links to one or two older ones, by popularity or, with chance `noise`, blindly.

    One link in five is returned, so that rank can circulate.
    """
    links: set[tuple[int, int]] = set()
    tickets = [0]  # one for each page, and one more for each link to it
    for page in range(1, n):
        for blind, pick, back in rng.random((2, 3)):
            target = int(pick * page) if blind < noise else tickets[int(pick * len(tickets))]
            links.add((page, target))
            tickets.append(target)
            if back < 0.2:
                links.add((target, page))
        tickets.append(page)
    return np.array(sorted(links), dtype=np.intp).reshape(-1, 2)


def coins(rng: Generator, n: int, noise: float) -> tuple[Column, ...]:
    """Each row is ten tosses of one of two coins, the first 60% of the time. Noise makes the coins more alike."""
    second, _ = _deal(n, 3, 2)
    second = rng.permutation(second)
    chances = 0.5 + np.where(second, -0.3, 0.4) * (1 - noise)
    heads = (rng.random((n, 10)) < chances[:, None]).sum(axis=1)
    used = Column("class", second.astype(float), ("A", "B")[: second.max() + 1])
    return Column("heads", heads.astype(float)), Column("tosses", np.full(n, 10.0)), used


def numbered(baskets: Sequence[Sequence[str]]) -> tuple[tuple[str, ...], tuple[tuple[int, ...], ...]]:
    """The items in sorted order, and each basket as positions among them."""
    items = tuple(sorted({item for basket in baskets for item in basket}))
    return items, tuple(tuple(sorted(map(items.index, basket))) for basket in baskets)


def generate(name: str, n: int, noise: float, seed: int, glossary: Mapping[str, str]) -> Dataset:
    # A stream apart from default_rng(seed), so that an algorithm's random choices do not echo the data's.
    rng = np.random.default_rng([seed, 1])
    names = tuple(map(str, range(1, n + 1)))
    if name == "baskets":
        return Baskets(names, *numbered(shopping(rng, n, noise)), glossary=glossary)
    if name == "web":
        return Graph(names, web(rng, n, noise), glossary=glossary)
    if name == "coins":
        return Table(names, coins(rng, n, noise), "class", glossary=glossary)
    points, classes = SHAPES[name](rng, n, noise)
    order = rng.permutation(n)
    # Adding zero turns -0.0 into 0.0.
    features = (Column(head, x[order].round(2) + 0.0) for head, x in zip(FEATURES, points.T, strict=False))
    target = Column("class", classes[order].astype(float), tuple(ascii_uppercase[: classes.max() + 1]))
    return Table(names, (*features, target), target.name, glossary=glossary)
