"""Taking off what only dresses a text: comments, LaTeX, Markdown, drawn boxes, bullets and list numbers."""

import io
import re
from collections.abc import Iterator
from itertools import pairwise

COMMENT = re.compile(r"\s*(?:#+|%+|//+)(?: |$)")
_RULE = re.compile(
    r"[\s|+:]*[-=─]{3}[-=─\s|+:]*$|(?:\| ?:-++:? ?){2,}+\|?$"
    r"|sep=.$|```\w*$|>>> [\w.()]++$|\[\d++ rows x \d++ columns\]$"
)
_START = 6000
_LATEX = re.compile(
    r"\\(?:begin\{|hline|[{(\[]|to\b|(?:long)?(?:left)?rightarrow|frac\{|text[a-z]*\{)|&.*\\\\ *$", re.M
)
_FROM_LATEX = [
    (re.compile(pattern), plain)
    for pattern, plain in [
        (r"\\(?:caption|label|cline|cmidrule)(?:\(\w*+\))?\{[^{}]*+\}", ""),
        (r"\\begin\{(?:tabular|array|longtable)\}\s*+\{(?:[^{}]|\{[^{}]*+\})*+\}", ""),
        (r"\\begin\{[pbv]?matrix\}", "["),
        (r"\\end\{[pbv]?matrix\}", "]"),
        (r"\\(?:begin|end)\{[\w*]++\}(?:\[[\w!]*+\])?", ""),
        (r"\\(?:text\w*+|math\w++|emph|bm|boldsymbol|vec)\{([^{}]*+)\}", r"\1"),
        (r"\\[dt]?frac\{([^{}]*+)\}\{([^{}]*+)\}|\\[dt]?frac(\d)(\d)", r"\1\3/\2\4"),
        (r"\\(?:long)?leftrightarrow", "↔"),
        (r"\\(?:to|(?:long)?rightarrow|Rightarrow|mapsto)(?![a-z])", "→"),
        (r"\\(?:gets|leftarrow)(?![a-z])", "←"),
        (r"\\leq?(?![a-z])", "≤"),
        (r"\\geq?(?![a-z])", "≥"),
        (r"\\(?:emptyset|varnothing)", "∅"),
        (r"\\\\(?:\[\w++\])?(?:\s*+\\hline)?[ \t]*+\n?", "\n"),
        (r"\\(?:hline|\w{3,6}rule|centering|left|right|item|q?quad|small)(?![a-z])|\\[()\[\],;! ]|(?<!\\)\$", ""),
        (r"(?<!\\)&", "\t"),
        (r"\\([{}%&_#$])", r"\1"),
    ]
]
_SUBSCRIPT = re.compile(r"(?<![A-Za-z0-9])([A-Za-zα-ω])(?:_(\d++)(?!\w)|_\{(\w++)\}|\^\{\((\d++)\)\})")
_TRANSPOSE = re.compile(r"(?<=[)\]）])(?:\^\{?(?:T|\\top)\}?|ᵀ|T(?=[,，.。;；\s]|$))")
_MATH = re.compile(r"\$\$?(?=[^\s\d$]|\d[^\d,])([^$\n]*+)(?<!\s)\$\$?(?!\d)")
_EMPHASIS = re.compile(r"\*\*([^*\n]++)\*\*|(?<!`)`([^`\n]++)`")
_MARKDOWN = re.compile(r"(?m)^[ \t]*+\|?[ :]*+(?:-{2,}+|(?<=:)-)[ :]*+\|")
_BOX_RULE = re.compile(r"(?m)^[ \t]*+[─-━┌-╋═╒-╬ ]++$")
_BULLET = re.compile(r"[ \t]*+(?:[•·▪◦●‣➢►\uf0b7][ \t]*+|[-*–] ++(?![-*] )|[✓✔■□○◆◇★➤❖o][ \t]++(?=\w*+ ?[(（{]))")
_NUMBER = re.compile(
    r"[ \t]*+(?:[(（#]?(\d{1,4}+)(?:[)）]|(?<=#\d)[ :]|(?<=#\d\d)[ :]|[.．](?!\d)|、(?!\d))|([①-⑳]))"
    r"[ \t]*+(?=[^\s,;])(?!-?\d++\.(?:\s|$))"
)
_LETTER = re.compile(r"[ \t]*+[(（]?([a-z])[)）][ \t]++")
_QUOTATION = re.compile(r"\A\s*+(?:> .*+\n){2}> ")
_LINE_ENDS = re.compile(r"(?m)；$(?:(\n.*)。$)?")
_FOLDED = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "₀₁₂₃₄₅₆₇₈₉−–—\u3000\xa0‘’“”【】〈〉⟨⟩", "0123456789---  ''\"\"[]<><>"
)


def unmarked(text: str) -> str:
    """Each kind of markup is taken off only where the text shows its signature. Lines keep their numbers."""
    start = text[:_START]
    if _LATEX.search(start):
        text = _SUBSCRIPT.sub(r"\1\2\3\4", _TRANSPOSE.sub("", text))
        for pattern, plain in _FROM_LATEX:
            text = pattern.sub(plain, text)
    if _MARKDOWN.search(start):
        text = without_emphasis(text)
    if any(edge in start for edge in "│┃║"):
        text = re.sub("[│┃║]", "|", _BOX_RULE.sub("", text))
    if _QUOTATION.match(start):
        text = re.sub(r"(?m)^> ", "", text)
    if start.count("；\n") > 1:
        text = _LINE_ENDS.sub(r"\1", text)
    for mark in (_BULLET, _NUMBER, _LETTER):
        if _is_list(start.split("\n")[:60], mark):
            text = "\n".join(line[found.end() :] if (found := mark.match(line)) else line for line in text.split("\n"))
    return text


def _is_list(lines: list[str], mark: re.Pattern[str]) -> bool:
    """Two lines in a row have the mark. A dash is not a bullet among rows that start with a number or a plus."""
    marks = [mark.match(line) for line in lines if line.strip()]
    pairs = [(a, b) for a, b in pairwise(marks) if a and b]
    if mark is _NUMBER:
        return any(a[2] or (b[1] and int(b[1]) == int(a[1]) + 1) for a, b in pairs)
    if mark is _LETTER:
        return any(ord(b[1]) == ord(a[1]) + 1 for a, b in pairs)
    return bool(pairs) and not any(re.match(r"\s*+(\+|[\d.]++\s++[-\d])", line) for line in lines)


def uncommented(text: str) -> Iterator[str]:
    """Comments and ruled lines are emptied, so that line numbers stay true."""
    for line in io.StringIO(text):
        yield "\n" if COMMENT.match(line) or _RULE.match(line) else line


def without_emphasis(text: str) -> str:
    """Without bold type, code spans, the dollars round mathematics, transposes and R's way to write a list."""
    text = _MATH.sub(lambda found: _SUBSCRIPT.sub(r"\1\2\3\4", found[1]), _EMPHASIS.sub(r"\1\2", text))
    return _TRANSPOSE.sub("", text).replace("<- c(", "= (")


def folded(text: str) -> str:
    """With ASCII for its full-width and typographic look-alikes. Every character keeps its place."""
    return text.translate(_FOLDED)
