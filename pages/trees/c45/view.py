"""A finished run of C4.5."""

from ..common.view import DecisionTreeView
from .settings import uses_ratio


class C45View(DecisionTreeView):
    def set_up(self) -> None:
        self.merit = "ratio" if uses_ratio(self.job) else "gain"
        super().set_up()
