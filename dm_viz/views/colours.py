"""Colours are named by meaning. The player's palette gives them their values in each theme.

c0 to c9 are classes or clusters. The roles are: ink (text), soft (minor text), faint (not yet reached, noise),
line (grids), paper (the background), panel (a box on it), focus (the thing in hand), accent (a quantity),
good (kept, right), bad (pruned, wrong), plus and minus (signed values).
"""

import numpy as np
from numpy.typing import NDArray

from dm_core.steps import Floats, Ints

SHAPES = ("circle", "square", "diamond", "triangle-up", "triangle-down", "pentagon", "star", "hexagon", "bowtie")
"""Nine shapes against ten colours, so that the pairs do not repeat."""
_COLOURS = np.array([*(f"c{i}" for i in range(10)), "faint"], dtype=object)
_SHAPES = np.array([*SHAPES, "circle"], dtype=object)


def colour(label: int) -> str:
    """A class's or cluster's colour; faint for −1."""
    return f"c{label % 10}" if label >= 0 else "faint"


def shape(label: int) -> str:
    return SHAPES[label % len(SHAPES)] if label >= 0 else "circle"


def colours(labels: Ints) -> NDArray[np.object_]:
    return _COLOURS[np.where(labels < 0, -1, labels % 10)]


def shapes(labels: Ints) -> NDArray[np.object_]:
    return _SHAPES[np.where(labels < 0, -1, labels % len(SHAPES))]


def tint(name: str, opacity: float) -> str:
    """A colour that lets what is behind show through."""
    return f"{name}/{opacity:.2f}"


def mix(one: str, other: str, share: float) -> str:
    """`share` of one colour and the rest of the other, opaque."""
    return f"{one}*{round(100 * share)}+{other}"


def blends(shares: Floats) -> NDArray[np.object_]:
    """For each row of memberships (n, k), its two leading clusters' colours in proportion, in steps of 5%."""
    if shares.shape[1] == 1:
        return colours(np.zeros(len(shares), dtype=np.intp))
    second, first = np.argsort(shares, axis=1)[:, -2:].T
    rows = np.arange(len(shares))
    steps = np.rint(20 * shares[rows, first] / np.maximum(shares[rows, first] + shares[rows, second], 1e-300))
    codes, at = np.unique((steps.astype(int) * 10 + first % 10) * 10 + second % 10, return_inverse=True)
    names = [mix(colour(code // 10 % 10), colour(code % 10), code // 100 / 20) for code in codes.tolist()]
    return np.array(names, dtype=object)[at]
