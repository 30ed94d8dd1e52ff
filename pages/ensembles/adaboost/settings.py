"""The settings of the AdaBoost lesson."""

from dataclasses import replace

from ..common.settings import BOOST_ROUNDS, ERROR, RESAMPLE, SAMPLES

SETTINGS = (SAMPLES, BOOST_ROUNDS, replace(RESAMPLE, where="folded"), ERROR)
