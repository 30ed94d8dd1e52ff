"""The `dmviz` command. Each subcommand is a module with `add`, which declares it, and `run`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from itertools import starmap
from typing import NoReturn

from dm_viz.cli import assigning, exporting, listing, publishing, serving, solving
from dm_viz.intake.options import spelled_fix
from dm_viz.lesson import catalog
from dm_viz.text.words import InputError, Words

COMMANDS = (listing, solving, exporting, assigning, publishing)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        line = "".join(character if character.isprintable() else " " for character in message)
        self.exit(2, f"dmviz: {line}\n")


def main(argv: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
    parser = Parser(prog="dmviz", description="Step through data mining algorithms. With no command, serve the app.")
    serving.add(parser)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for command in COMMANDS:
        command.add(commands.add_parser)
    arguments = parser.parse_args(argv)
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except InputError as error:
        parser.error(_message(error, arguments))
    except KeyboardInterrupt:
        parser.exit(130)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        parser.error(f"{error.filename}: {error.strerror}" if error.filename else str(error))


def _message(error: InputError, arguments: argparse.Namespace) -> str:
    """The message, and each fix as the option that makes it."""
    lang, lesson = vars(arguments).get("lang", "en"), vars(arguments).get("lesson", "")
    say = catalog.page(lesson).words(lang) if lesson in catalog.names() else Words(lang)
    fixes = [
        say("cli.fix", label=label, options=" ".join(starmap(_option, settings.items())))
        for label, settings in error.fixes
    ]
    return " ".join([error.message.say(say), *fixes])


def _option(name: str, text: str | None) -> str:
    """A fix to the reading of a file names an option of its own."""
    return spelled_fix(name, text or "") if name.startswith("--") else f"--set {name}={text}"
