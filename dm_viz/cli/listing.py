"""dmviz list"""

import argparse

from dm_viz.cli.request import NewCommand, add_language
from dm_viz.lesson import catalog
from dm_viz.lesson.reference import describe
from dm_viz.recording.encode import encode


def add(new_command: NewCommand) -> None:
    parser = new_command("list", help="the lessons; or one lesson's settings and examples")
    parser.add_argument("lesson", metavar="LESSON", nargs="?")
    parser.add_argument("--json", action="store_true")
    add_language(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    pages = [catalog.page(arguments.lesson)] if arguments.lesson else catalog.pages()
    if arguments.json:
        print(encode([describe(page, arguments.lang) for page in pages], indent=True).decode())
        return
    for page in pages:
        print(f"{page.name:<18}{page.words(arguments.lang)('summary')}")
    if arguments.lesson:
        say, lesson = pages[0].words(arguments.lang), describe(pages[0], arguments.lang)
        print(f"\n{say('cli.settings')}")
        for setting in lesson["settings"]:
            print(f"  {setting['name'] + '=' + setting['default']:<26}  {setting['title']}. {setting['values']}")
        print(f"\n{say('cli.examples')}")
        for name, title in lesson["example_titles"].items():
            print(f"  {name:<26}  {title}")
