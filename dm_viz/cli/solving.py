"""dmviz run"""

import argparse
import sys

from dm_viz.cli.request import NewCommand, add_request, requested
from dm_viz.recording.encode import in_pieces
from dm_viz.recording.solution import solution_json, solution_text
from dm_viz.recording.solve import solve


def add(new_command: NewCommand) -> None:
    parser = new_command("run", help="print the worked solution")
    add_request(parser)
    parser.add_argument("--json", action="store_true", help="print the steps and the result at full precision")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    solved = solve(requested(arguments))
    if arguments.json:
        sys.stdout.buffer.writelines(in_pieces(solution_json(solved)))
        sys.stdout.buffer.write(b"\n")
    else:
        print(solution_text(solved))
