"""A finished tree, by the chosen impurity."""

from ..common.view import DecisionTreeView
from .settings import IMPURITY


class InductionView(DecisionTreeView):
    def set_up(self) -> None:
        self.impurity = self.job[IMPURITY]
        super().set_up()
