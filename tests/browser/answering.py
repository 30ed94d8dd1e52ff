"""Filling in a question's form, as a learner would."""

from dm_viz.lesson.questions import Blank


def questions(run, skip):
    """By step, from 1, without those whose use is `skip`."""
    return {at: one for at, step in enumerate(run.steps, 1) if (one := run.view.ask(step)) and one.use != skip}


def fill_blank(field, blank: Blank):
    if not blank.options:
        field.locator("input").fill(f"{blank.answer:.3f}")
    elif isinstance(blank.answer, frozenset):
        for option in blank.options:
            field.get_by_label(option, exact=True).last.set_checked(option in blank.answer)
    elif field.locator("select").count():
        field.locator("select").select_option(label=blank.answer)
    else:
        field.get_by_role("radio", name=blank.answer, exact=True).check()


def answer(form, question):
    for at, blank in enumerate(question.blanks):
        fill_blank(form.locator(".dm-blank").nth(at), blank)
    form.locator("button[name=check]").click()
