"""Writes docs/lessons.md from the lessons' declarations: `python -m tests.reference`."""

from itertools import groupby

from dm_viz.lesson import catalog
from dm_viz.lesson.reference import describe
from dm_viz.paths import ROOT
from dm_viz.text.words import Words

PAGE = ROOT / "docs" / "lessons.md"
OPENING = """\
# Lessons and settings

Generated from the declarations by `python -m tests.reference`. The names are the same in links, in `--set NAME=VALUE` and
in Python. A list is `a,b,c`, a nested list is JSON, and a switch is `true` or `false`.

## Settings that lessons share

| Name | Default | Applies to | Meaning |
|---|---|---|---|
| `seed` | 0 | All | Generated data, exercises, samples, the test rows and the algorithm's random choices, each from a stream of its own |
| `n`, `noise` | 150, 0.3 | Generated examples | The size, up to 5,000, and the noise, from 0 to 1 |
| `features` | The columns that fit, less names and the class | Tables | `id` is the rows' names. Where numbers are needed, a chosen nominal column becomes 0/1 columns |
| `target` | The declared class, or else the last column | Classifiers | At most 30 classes |
| `scale` | `false` | Lessons that measure distance | Scales each numeric feature to 0–1, by the training rows' range |
| `test` | 0.3 for generated data, otherwise 0 | Classifiers | The share of each class that is held out |
| `query` | None | Classifiers | A row to classify: a value for each feature, in the table's units |
| `axes` | The first two | More than two features | The pair that is drawn. The algorithm uses them all |
| `missing` | `ask` | Tables | `drop` leaves such rows out, and `fill` uses the mean or the commonest category |
| `sample` | `none` | Tables | Use a seeded sample of this many rows |

Every lesson also has the examples `exercise-small` and `exercise-large`. The defaults below are those of each lesson's
first example.
"""


def reference():
    say, lines = Words("en"), [OPENING]
    for family, pages in groupby(catalog.pages(), lambda page: page.family):
        lines.append(f"## {say(f'family.{family}')}\n")
        for page in pages:
            lesson = describe(page, "en")
            takes = " or ".join(say(f"kind.{kind}") for kind in lesson["takes"])
            limit = f", of up to {page.lesson.takes.rows:,} rows" * ("table" in lesson["takes"])
            examples = ", ".join(f"`{example.name}`" for example in page.lesson.examples)
            lines += [f"### `{page.name}`\n", f"{lesson['summary']} It takes {takes}{limit}.\n"]
            lines += ["| Setting | Default | Meaning | Values |", "|---|---|---|---|"]
            for setting in lesson["settings"]:
                default = (
                    f"`{setting['default']}`"
                    if 0 < len(setting["default"]) <= 24
                    else "The book's" * bool(setting["default"])
                )
                cells = [f"`{setting['name']}`", default, setting["title"], setting["values"]]
                lines += ["| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"] * (
                    not setting["common"]
                )
            lines.append(f"\nExamples: {examples}.\n")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
