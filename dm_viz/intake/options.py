"""Every correction that a user can make to the way a file is read."""

import argparse
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Literal, TypeAlias, get_args

from dm_viz.data.kinds import Kind

ColumnType: TypeAlias = Literal["number", "category", "label"]
COLUMN_TYPES: tuple[ColumnType, ...] = get_args(ColumnType)
LAYOUTS: dict[str, Kind] = {
    "table": "table",
    "sideways": "table",
    "distances": "distances",
    "baskets": "baskets",
    "id-items": "baskets",
    "item-rows": "baskets",
    "visits": "baskets",
    "item-lists": "baskets",
    "letters": "baskets",
    "flags": "baskets",
    "attributes": "baskets",
    "edges": "graph",
    "neighbours": "graph",
    "in-links": "graph",
    "adjacency": "graph",
    "adjacency-columns": "graph",
}
ENCODINGS = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252", "big5", "shift_jis", "cp1251")
SEPARATORS = ("tab", "semicolon", "bar", "comma", "chinese-comma", "space", "aligned")
DECIMALS = ("point", "comma")


@dataclass(frozen=True)
class Options:
    """None asks for a guess."""

    layout: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    skip: int | None = None
    """Rows above the header or the data, not counting empty lines and comments."""
    header: bool | None = None
    types: Mapping[str, ColumnType] = field(default_factory=dict)
    target: str | None = None
    """An empty name means that there is no class."""
    missing: tuple[str, ...] = ("?",)
    """What marks a missing value, besides an empty cell."""
    exact: bool = False
    """Keep apart the names that differ only in case or spacing."""
    undirected: bool = False
    sample: int | None = None
    """The seed of the sample to take from a file that is too long."""
    literal: bool = False
    """Cut the text at its separator and nowhere else, whatever the names then look like."""

    def corrected(self, fix: Mapping[str, str]) -> "Options":
        """With the fix of an `InputError` applied. A fix is spelled as on the command line."""
        if not fix:
            return self
        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
        add_arguments(parser)
        words = [spelled_fix(flag, value) for flag, value in fix.items() if flag not in _SWITCHES or value == "true"]
        try:
            namespace, unknown = parser.parse_known_args(words)
        except argparse.ArgumentError as error:
            raise ValueError(str(error)) from None
        if unknown:
            raise ValueError(f"there is no reading option {unknown[0]}")
        return options_from(namespace, self)


GUESS = Options()
_SWITCHES = ("--exact", "--undirected", "--literal")


def spelled_fix(flag: str, value: str) -> str:
    """As one word of a command line, where a switch takes no value."""
    return flag if flag in _SWITCHES else f"{flag}={value}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading --data (each is guessed unless given)")

    def add(name: str, about: str, **how: object) -> None:
        group.add_argument(f"--{name}", dest=f"read_{name}", help=about, **how)  # type: ignore[arg-type]

    def switch(name: str, about: str) -> None:
        add(name, about, action="store_const", const=True)

    add("layout", "how the rows are arranged: %(choices)s", choices=LAYOUTS, metavar="NAME")
    add("encoding", "%(choices)s", type=_encoding, choices=ENCODINGS, metavar="NAME")
    add("sheet", "the sheet of an Excel file", metavar="NAME")
    add("separator", "%(choices)s", type=_mark, choices=SEPARATORS, metavar="NAME")
    add("decimal", "the decimal mark", type=_mark, choices=DECIMALS)
    add("skip", "title rows to leave out", type=_count, metavar="N")
    add("header", "whether the first row names the columns", type=_switch, metavar="{true,false}")
    add("type", "number, category or label; may be repeated", type=_typed, action="append", metavar="COLUMN=TYPE")
    add("target", "the class column; empty for none", metavar="COLUMN")
    add("missing", "one more mark for a missing value; may be repeated", action="append", metavar="MARK")
    switch("exact", "keep apart names that differ in case or spacing")
    switch("undirected", "each link runs both ways")
    switch("literal", "keep sentences, brackets and the like as they stand, as names")
    add("sample", "sample a file of over 50,000 rows, baskets or links", type=_count, metavar="SEED")


def options_from(namespace: argparse.Namespace, base: Options | None = None) -> Options:
    base = base or Options()
    given = {option.name: getattr(namespace, f"read_{option.name}", None) for option in fields(Options)}
    given["types"] = {**base.types, **dict(namespace.read_type or ())}
    given["missing"] = (*base.missing, *(namespace.read_missing or ()))
    return replace(base, **{name: value for name, value in given.items() if value is not None})


def _encoding(text: str) -> str:
    return {"gbk": "gb18030", "gb2312": "gb18030", "windows-1252": "cp1252"}.get(text.lower(), text.lower())


def _mark(text: str) -> str:
    return {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space", ".": "point"}.get(text, text)


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("expected a whole number, 0 or more")
    return int(text)


def _switch(text: str) -> bool:
    if text not in ("true", "false"):
        raise argparse.ArgumentTypeError("expected true or false")
    return text == "true"


def _typed(text: str) -> tuple[str, str]:
    column, equals, kind = text.rpartition("=")
    if not equals or kind not in COLUMN_TYPES:
        raise argparse.ArgumentTypeError("expected COLUMN=number, COLUMN=category or COLUMN=label")
    return column, kind
