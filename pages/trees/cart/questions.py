"""What CART asks about its pruning."""

from dm_core.trees.prune import Weighed
from dm_viz.lesson.hand import Hand
from dm_viz.lesson.parts import for_step
from dm_viz.lesson.questions import Blank, Question

from ..common.questions import DecisionTreeQuestions
from .view import CartView


class CartQuestions(DecisionTreeQuestions):
    view: CartView

    @for_step
    def weighed(self, step: Weighed) -> Question:
        at, rows, hand = step.weakest[0], step.before.weight, Hand()
        leaf, split, leaves = step.as_leaf[at], step.as_split[at], step.leaves[at]
        name = self.view.weakest_links(step, 1)[at]
        prompt = self.say("ask.weighed", test=name, rows=rows, leaf=leaf, split=split, leaves=leaves)
        as_leaf, as_split = hand.write(hand.copy([leaf, split]) / rows).T
        slips = {"all-leaves": step.g[at] * (1 - 1 / leaves)}
        blank = Blank(step.g[at], slips=slips, worked=(as_leaf - as_split) / (leaves - 1))
        return Question(prompt, [["g", blank]], self.say("hint.weighed"), use="quiz")
