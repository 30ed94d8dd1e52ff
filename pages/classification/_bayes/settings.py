"""The settings of the naive Bayes lesson."""

from dm_viz.lesson.settings import Choice, Number, Switch

LAPLACE = Number("laplace", 0, 0, 1000, place="headline", span=(0, 5, 0.1))
SMOOTH_PRIOR = Switch("smooth_prior", False, place="folded")
VARIANCE = Choice("variance", "n-1", ("n-1", "n"), place="folded")
