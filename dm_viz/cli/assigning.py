"""dmviz exercises"""

import argparse
from pathlib import Path

from dm_viz.cli.request import NewCommand, add_language
from dm_viz.text.words import Words

FILES = "Writes sheets.html, solutions.html and answers.csv. Print the first two from a browser."


def add(new_command: NewCommand) -> None:
    parser = new_command("exercises", help="write different homework sheets, with solutions", epilog=FILES)
    parser.add_argument("lesson", metavar="LESSON")
    parser.add_argument("--count", metavar="N", type=int, default=30, help="how many sheets (default 30)")
    parser.add_argument("--seed", metavar="S", type=int, default=0, help="the same seed gives the same sheets")
    parser.add_argument("--size", choices=("small", "large"), default="small")
    add_language(parser)
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, required=True)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from dm_viz.practice.homework import homework

    count, seed, folder = arguments.count, arguments.seed, arguments.output
    files = homework(arguments.lesson, f"exercise-{arguments.size}", count, seed, arguments.lang)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    print(Words(arguments.lang)("homework.written", count=count, path=folder, files=list(files), seed=seed))
