"""A formula from LaTeX to MathML for the screen, and to one line of plain text for a terminal."""

import html
import re
from xml.etree import ElementTree

from math_core import LatexToMathML

from dm_viz.text.tex import SHOW

_convert = LatexToMathML(fancy_error=False).convert_with_local_state
_SHOW_ESCAPED = {hidden: html.escape(plain) for hidden, plain in SHOW.items()}
_HIDDEN = re.compile("[\U000f0000-\U000f007f]")
_TOKENS = re.compile(r"\\left\b|\\begin\b|\\right\b|\\end\b|\\[{}]|[{}()\[\]]| (?:=|\\approx|\\q?quad|\+|-) ")
_UNBROKEN = 30
"""A piece of LaTeX this short needs no break at + or −."""


def mathml(latex: str) -> str:
    """Browsers do not wrap MathML, so the formula comes in pieces that they can wrap between."""
    sides = (
        "".join(map(_piece, _split(side, "+-") if len(side) > _UNBROKEN else [side])) for side in _split(latex, "=\\")
    )
    markup = "".join(f"<span>{side}</span>" for side in sides)
    return _HIDDEN.sub(lambda match: _SHOW_ESCAPED.get(ord(match[0]), ""), markup)


def _piece(latex: str) -> str:
    """Spaced as a displayed formula, but sized as an inline one."""
    markup = _convert("{}" + latex if latex.startswith(" ") else latex, displaystyle=True)
    return markup.replace(' display="block"', "", 1)


def _split(latex: str, signs: str) -> list[str]:
    """Cut before each spaced sign that is outside all brackets."""
    cuts, depth = [0], 0
    for match in _TOKENS.finditer(latex):
        token = match[0]
        if token[0] != " ":
            depth += 1 if token in (r"\left", r"\begin", r"\{", "{", "(", "[") else -1
        elif not depth and token[1] in signs and match.start():
            cuts.append(match.start())
    return [latex[start:end] for start, end in zip(cuts, [*cuts[1:], len(latex)], strict=True)]


def plain(latex: str) -> str:
    markup = _convert(latex, displaystyle=True)
    named = re.sub(r"&(?!lt;|gt;|amp;|quot;)\w+;", lambda match: html.unescape(match[0]), markup)
    line = re.sub("[\u2061-\u2064]", "", _linear(ElementTree.fromstring(named)))
    return " ".join(line.split()).replace("( ", "(").translate(SHOW)


def _linear(node: ElementTree.Element) -> str:
    parts = [_linear(child) for child in node]
    tight = [
        part.strip() if re.fullmatch(r"[\w.]+|.|\([^()]*\)", part.strip()) else f"({part.strip()})" for part in parts
    ]
    match node.tag:
        case "mfrac" if node.get("linethickness"):
            return f"{parts[0].strip()} choose {parts[1].strip()}"
        case "mfrac":
            return f" {tight[0]}/{tight[1]} "
        case "msqrt":
            return f"√({''.join(parts).strip()})"
        case "msub" | "munder":
            return f"{parts[0].rstrip()}_{tight[1]}" + (
                " " if parts[0].strip() in ("∑", "∏", "log", "max", "min") else ""
            )
        case "msup":
            return f"{parts[0].rstrip()}^{tight[1]}"
        case "msubsup" | "munderover":
            return f"{parts[0].rstrip()}_{tight[1]}^{tight[2]} "
        case "mtable":
            return "; ".join(parts)
        case "mtr":
            return " ".join(parts)
        case "mspace":
            return " " if node.get("width") else ""
        case "mo" if node.text == ",":
            return ", "
        case "mo" if node.text in tuple("=+−×·⋅≈≤≥<>←→⇒∈∪∩") and node.get("rspace") != "0":
            return f" {node.text} "
    return (node.text or "") + "".join(parts)
