"""Problems as they are printed: each is read rightly, or gets a question or a message that names the cause."""

import tomllib
from pathlib import Path

import pytest

from dm_viz.intake import Options, read
from dm_viz.lesson import catalog
from dm_viz.text.words import InputError, Words
from tests.intake.files import written

PROBLEMS = {
    f"{path.stem}/{name}": problem
    for path in sorted((Path(__file__).parent / "printed").glob("*.toml"))
    for name, problem in tomllib.loads(path.read_text(encoding="utf-8")).items()
}


def pasted(problem, answer):
    takes = catalog.page(problem["lesson"]).lesson.takes
    options = Options(encoding="utf-8").corrected(answer)
    return read(problem["text"].encode(), "", takes.kinds, options, takes.target == "class")


@pytest.mark.parametrize("problem", PROBLEMS.values(), ids=PROBLEMS)
def test_a_printed_problem(problem):
    if "answer" in problem or "says" in problem:
        with pytest.raises(InputError) as caught:
            pasted(problem, {})
        assert caught.value.message.say(Words("zh"))
        if "says" in problem:
            assert problem["says"] in str(caught.value)
            return
        assert problem["answer"] in [fix for _, fix in caught.value.fixes]
    reading = pasted(problem, problem.get("answer", {}))
    assert written(reading.data) == problem["reads"]
    assert all(note.say(Words(lang)) for note in reading.notes for lang in ("en", "zh"))
    if reading.data.kind == "table":
        used = [column.name for column in reading.data.columns if not column.is_label]
        assert reading.data.target == (used[problem["class"] - 1] if "class" in problem else None)
