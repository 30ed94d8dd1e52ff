"""Long runs keep a bounded number of steps."""

import weakref

from dm_core.steps import Grain, Step
from dm_viz.lesson.thinning import BUDGET, IN_FULL, thin


class Sum(Step):
    grain = Grain.DETAIL


class Epoch(Step):
    pass


class Ending(Step):
    grain = Grain.KEY


def training(epochs, alive=None):
    for epoch in range(1, epochs + 1):
        for step in (*(Sum(round=epoch) for _ in range(9)), Epoch(round=epoch)):
            if alive is not None:
                alive.add(step)
                assert len(alive) < BUDGET + 20
            yield step
    return "model"


def test_a_short_run_is_kept_whole():
    run = thin(training(BUDGET // 10))
    assert (len(run.steps), run.total, run.model) == (BUDGET, BUDGET, "model")


def test_calculations_go_before_rounds():
    steps = thin(training(200)).steps
    assert [step.round for step in steps if isinstance(step, Epoch)] == list(range(1, 201))
    assert all(isinstance(step, Epoch) for step in steps[IN_FULL:])


def test_a_very_long_run_keeps_its_start_and_its_end_and_holds_nothing_else():
    run = thin(training(3000, weakref.WeakSet()))
    assert run.total == 30_000
    assert BUDGET // 2 < len(run.steps) <= BUDGET + 1
    assert [step.round for step in run.steps[:IN_FULL]] == [1 + at // 10 for at in range(IN_FULL)]
    assert (run.steps[-1].kind, run.steps[-1].round) == ("epoch", 3000)


def test_a_very_long_run_keeps_its_last_round_though_an_ending_follows():
    def ended(epochs):
        yield from training(epochs)
        yield Ending()

    for epochs in range(1000, 1004):
        *_, last_round, ending = thin(ended(epochs)).steps
        assert (last_round.kind, last_round.round, ending.kind) == ("epoch", epochs, "ending")
