"""dmviz export"""

import argparse
from pathlib import Path

from dm_viz.cli.request import NewCommand, add_request, requested
from dm_viz.recording.solve import solve

FORMATS = (
    "The end of FILE picks the format: .html plays offline; .print.html, .md and .txt are the worked solution; "
    ".svg is the picture of one step; .json has every value."
)


def add(new_command: NewCommand) -> None:
    parser = new_command("export", help="write a run as an offline player or a worked solution", epilog=FORMATS)
    add_request(parser)
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, required=True)
    parser.add_argument("--step", metavar="N", type=_step, help="the step to open at or to draw, from 1, or end")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from dm_viz.export.formats import format_of, place_of, save

    chosen = format_of(arguments.output)
    solved = solve(requested(arguments))
    save(arguments.output, chosen.write(solved, place_of(solved, arguments.step)))


def _step(text: str) -> int | str:
    if text != "end" and not text.isdecimal():
        raise argparse.ArgumentTypeError("expected a step's number, from 1, or end")
    return text if text == "end" else int(text)
