"""dmviz run"""

import argparse

from dm_viz.cli.request import NewCommand, add_request, requested
from dm_viz.recording.encode import encode
from dm_viz.recording.solution import solution_json, solution_text
from dm_viz.recording.solve import solve


def add(new_command: NewCommand) -> None:
    parser = new_command("run", help="print the worked solution")
    add_request(parser)
    parser.add_argument("--json", action="store_true", help="print the steps and the result at full precision")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    solved = solve(requested(arguments))
    print(encode(solution_json(solved)).decode() if arguments.json else solution_text(solved))
