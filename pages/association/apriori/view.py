"""A finished run of Apriori."""

from collections.abc import Mapping

from dm_core.association.apriori import Searching

from ..common.view import MiningView

READABLE = 15
"""A level with at most this many candidates is worked through one by one."""


class AprioriView(MiningView):
    def set_up(self) -> None:
        super().set_up()
        self.levels = self.last(Searching).levels
        self.item_count = len(self.levels[0].candidates)
        self.most_candidates = max(len(level.candidates) for level in self.levels)
        self.counted = sum(len(level.counts) for level in self.levels)

    def scores(self) -> Mapping[str, str]:
        return {**super().scores(), self.say("score.counted"): f"{self.counted:,}"}
