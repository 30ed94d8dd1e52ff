"""A finished run of CART."""

import numpy as np

from dm_core.trees.prune import Weighed

from ..common.view import DecisionTreeView


class CartView(DecisionTreeView):
    impurity = "gini"
    merit = "after"

    def weakest_links(self, step: Weighed, count: int) -> dict[int, str]:
        """Their names by their positions in the step, weakest first."""
        order = dict.fromkeys([int(step.weakest[0]), *np.argsort(step.g, kind="stable")[:count].tolist()])
        return {at: self.test_name(step.before.at(step.paths[at]).test, 150) for at in list(order)[:count]}
