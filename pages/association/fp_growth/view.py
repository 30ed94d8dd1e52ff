"""A finished run of FP-growth."""

from collections.abc import Mapping

from dm_core.association.fp_growth import Built, Inserted

from ..common.view import MiningView


class FpGrowthView(MiningView):
    def set_up(self) -> None:
        super().set_up()
        self.built = self.first(Built)
        self.inserted = self.every(Inserted)

    def scores(self) -> Mapping[str, str]:
        return {**super().scores(), self.say("score.nodes"): f"{self.built.nodes:,}"}
