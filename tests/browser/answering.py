"""Filling in a question's form, as a learner would."""

from dm_viz.lesson.questions import Blank
from dm_viz.recording.questions import question as sent


def questions(run, skip):
    """By step, from 1, without those whose use is `skip`."""
    return {at: one for at, step in enumerate(run.steps, 1) if (one := run.ask(step)) and one.use != skip}


def sent_numbers(run, asked):
    """A question's numeric blanks, as the grader gets them."""
    cells = (cell for row in sent(asked, run.job.words)["rows"] for cell in row)
    return [cell for cell in cells if isinstance(cell, dict) and not cell["options"]]


def choose(field, blank: Blank):
    if isinstance(blank.answer, frozenset):
        for option in blank.options:
            field.get_by_label(option, exact=True).last.set_checked(option in blank.answer)
    elif field.locator("select").count():
        field.locator("select").select_option(label=blank.answer)
    else:
        field.get_by_role("radio", name=blank.answer, exact=True).check()


def answer(form, question, numbers=None):
    """`numbers` are typed in place of the exact ones."""
    numbers = iter(numbers or [blank.answer for blank in question.blanks if not blank.options])
    for at, blank in enumerate(question.blanks):
        field = form.locator(".dm-blank").nth(at)
        if blank.options:
            choose(field, blank)
        else:
            field.locator("input").fill(f"{next(numbers):.3f}")
    form.locator("button[name=check]").click()
