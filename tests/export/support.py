"""Awkward names, and a notebook's outputs without Jupyter."""

import ast
import json

import pandas as pd

from dm_viz.paths import ROOT

NAMES = [
    "</script><img src=x onerror=alert(1)>",
    "[link](x.html) **b** `c` |",
    "$$ \\input{a}_%^~#&amp;",
    "<a>西瓜'",
]


def awkward_table():
    """Every name that a user chooses looks like markup: rows, columns, categories and classes."""
    columns = {NAMES[0]: [1, 2, 8, 9], NAMES[2]: [1, 3, 7, 8], NAMES[1]: [NAMES[2], NAMES[2], NAMES[0], NAMES[0]]}
    return pd.DataFrame(columns, index=pd.Index(NAMES, name="name"))


def notebook_outputs():
    """The value that each code cell of the example ends with."""
    cells, scope, outputs = json.loads((ROOT / "docs/tour.ipynb").read_text(encoding="utf-8"))["cells"], {}, []
    for cell in cells:
        if cell["cell_type"] == "code":
            *before, last = map(ast.unparse, ast.parse("".join(cell["source"])).body)
            exec("\n".join(before), scope)
            outputs.append(eval(last, scope))
    return outputs
