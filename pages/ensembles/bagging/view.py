"""A finished run of bagging."""

from dm_core.ensembles.bagging import Bag

from ..common.view import BagView


class BaggingView(BagView):
    model: Bag

    def set_up(self) -> None:
        super().set_up()
        self.trained = self.committee = self.model
