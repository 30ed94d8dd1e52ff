"""A split's scores as blanks: how students work them out, and the slips that they make."""

from math import log

import numpy as np

from dm_core.steps import Floats
from dm_core.trees.splits import Candidate
from dm_viz.lesson.hand import Hand
from dm_viz.lesson.impurities import impurity_by_hand, split_by_hand
from dm_viz.lesson.questions import Blank

from .context import Style


def score(candidate: Candidate, style: Style) -> Blank:
    """The gain, or for CART the impurity after the split."""
    plain = float(candidate.impurities[candidate.best][candidate.sizes > 0].mean())
    if style.merit == "after":
        worked = split_by_hand(Hand(), candidate.table, style.impurity)
        return Blank(candidate.after, slips={"unweighted": plain, "fall": candidate.gain}, worked=worked)
    slips = {"unweighted": candidate.known_share * (candidate.before - plain), "remainder": candidate.after}
    if style.impurity == "entropy":
        slips["ln"] = candidate.gain * log(2)
    return Blank(candidate.gain, slips=slips, worked=_gain_by_hand(Hand(), candidate, style.impurity))


def rating(candidate: Candidate) -> tuple[Blank, Blank]:
    """The split information and the gain ratio."""
    hand = Hand()
    worked = impurity_by_hand(hand, np.append(candidate.sizes, candidate.missing), "entropy")
    info = Blank(candidate.split_info, slips={"ln": candidate.split_info * log(2)}, worked=worked)
    if not (candidate.separates and worked.all()):
        return info, Blank(candidate.ratio)
    slips = {"upside-down": 1 / candidate.ratio} if candidate.ratio else {}
    return info, Blank(candidate.ratio, slips=slips, worked=_gain_by_hand(hand, candidate, "entropy") / worked)


def _gain_by_hand(hand: Hand, candidate: Candidate, measure: str) -> Floats:
    before = impurity_by_hand(hand, candidate.table.sum(axis=0), measure)
    gain = before - split_by_hand(hand, candidate.table, measure)
    if candidate.missing:
        gain = hand.write(hand.copy(candidate.known_share) * gain)
    return gain - hand.copy(candidate.penalty) if candidate.penalty else gain
