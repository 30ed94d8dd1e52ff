"""Reading the data that users bring, and writing it out again."""

from dm_viz.intake.choosing import Reading
from dm_viz.intake.limits import MAX_BYTES
from dm_viz.intake.objects import from_python, read_python
from dm_viz.intake.options import Options, add_arguments, options_from
from dm_viz.intake.packing import pack, unpack
from dm_viz.intake.reading import read
from dm_viz.intake.writing import rows_to_csv, to_csv

__all__ = [
    "MAX_BYTES",
    "Options",
    "Reading",
    "add_arguments",
    "from_python",
    "options_from",
    "pack",
    "read",
    "read_python",
    "rows_to_csv",
    "to_csv",
    "unpack",
]
