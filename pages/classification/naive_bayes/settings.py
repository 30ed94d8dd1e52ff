"""The settings of the naive Bayes lesson."""

from dm_viz.spec.settings import Choice, Number, Switch

LAPLACE = Number("laplace", 0, 0, 1000, where="headline", span=(0, 5, 0.1))
SMOOTH_PRIOR = Switch("smooth_prior", False, where="folded")
DDOFS = {"n-1": 1, "n": 0}
VARIANCE = Choice("variance", "n-1", tuple(DDOFS), where="folded")
