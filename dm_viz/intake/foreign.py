"""Other programs' formats, known by their signatures, so that their syntax is never taken for data."""

import re

from dm_viz.intake.raw import refusal
from dm_viz.text.words import Phrase

_MAGIC = {
    b"%PDF-": "PDF",
    b"{\\rtf": "RTF",
    b"PAR1\x15": "Parquet",
    b"SQLite format 3": "SQLite",
    b"\x93NUMPY": "NumPy",
    b"MATLAB 5.0": "MATLAB",
    b"MATLAB 7.3": "MATLAB",
    b"\x89HDF": "HDF5",
    b"$FL2": "SPSS",
    b"<stata_dta>": "Stata",
}
_NUMBER = r"[-+]?[0-9.]++(?:[eE][-+]?\d++)?"
_FEATURE = rf"[ \t]++\d++:{_NUMBER}"
_TIMES = r"\S++(?:[ \t]++[012]\d:[0-5]\d)++[ \t]*+$"
_SIGNATURES = {
    name: (re.compile(pattern, re.IGNORECASE | re.MULTILINE), advice)
    for name, advice, pattern in [
        ("GraphML", "links", r"^[ \t]*+(?:<\?xml[^>]*+>)?<graphml\b"),
        ("GEXF", "links", r"^[ \t]*+(?:<\?xml[^>]*+>)?<gexf\b"),
        ("HTML", "page", r"\A\s*+<(?:!doctype|html|table)\b"),
        ("XML", "rows", r"\A\s*+<(?:\?xml|(\w++)[^<>]*+>\s*+<\w[\s\S]*</\w++>)"),
        # Plain lists, and names with a list each, are left to be read as typed text.
        ("JSON", "rows", r'\A\s*+(?:\[\s*+\{\s*+"[^"]*+"\s*+:|\{\s*+"[\s\S]*?"\s*+:(?!\s*+\[\s*+[^\[{]))'),
        ("Pajek", "links", r"^\*(?:vertices|network|arcs|edges)(?:list)?(?: |$)"),
        ("GML", "links", r"^[ \t]*+graph\s*+\[\s*+\w++\s"),
        ("Graphviz DOT", "links", r'^[ \t]*+(?:strict )?(?:di)?graph\b[ \t]*+(?:\w++|"[^"\n]*+")?\s*+\{'),
        ("Gephi GDF", "links", r"^nodedef>"),
        ("UCINET DL", "links", r"\A\s*+dl[\s,]++n\s*+="),
        ("DIMACS", "links", r"^p (?:edge|sp|col|max) \d++ \d++ *+$"),
        ("Trivial Graph Format", "links", r"\A(?:\d++(?: [^\n]*+)?\n)++#\n\d++ \d"),
        ("Matrix Market", "links", r"\A%%MatrixMarket"),
        ("LIBSVM", "rows", rf"\A(?:#.*+\n|\n)*+(?!{_TIMES}){_NUMBER}(?: qid:\d++)?(?:{_FEATURE})++ *+(?:#|$|\S*+\Z)"),
        ("KEEL", "rows", r"^@(?:inputs|outputs?) "),
        ("SPMF", "sequences", r"\A(?:[@#%].*+\n)*+(?:(?:(?:\d++ )++-1 )++-2 *+(?:\n|\Z)){2}"),
        ("SPMF utility", "baskets", r"^\d++(?: \d++)++:\d++:\d++(?: \d++)++ *+$"),
    ]
}
_START = 4000


def refuse_binary(content: bytes) -> None:
    for magic, name in _MAGIC.items():
        if content.startswith(magic):
            advice = "page" if name in ("PDF", "RTF") else "rows"
            raise refusal("foreign", name=name, advice=Phrase(f"intake.foreign.{advice}"))


def refuse_text(text: str) -> None:
    start = text[:_START]
    for name, (signature, advice) in _SIGNATURES.items():
        if signature.search(start):
            raise refusal("foreign", name=name, advice=Phrase(f"intake.foreign.{advice}"))
