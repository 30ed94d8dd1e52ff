"""dmviz site"""

import argparse
from pathlib import Path

from dm_viz.cli.request import NewCommand
from dm_viz.text.words import Words


def add(new_command: NewCommand) -> None:
    parser = new_command("site", help="write the lessons as a static site, in both languages")
    parser.add_argument("lessons", metavar="LESSON", nargs="*", help="only these; otherwise all")
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, required=True)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from dm_viz.export.site import write_site

    count = write_site(arguments.output, arguments.lessons)
    print(Words("en")("site.written", count=count, path=arguments.output / "index.html"))
