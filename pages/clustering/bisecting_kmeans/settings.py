"""The settings that only bisecting k-means has."""

from dm_viz.spec.settings import Choice, Switch, Whole

CHOOSE = Choice("choose", "best", ("best", "largest"), where="headline")
START = Choice("start", "farthest", ("farthest", "random"))
TRIALS = Whole("trials", 3, 1, 10, when=lambda job: job[START] == "random")
COMPARE = Switch("compare", False)
