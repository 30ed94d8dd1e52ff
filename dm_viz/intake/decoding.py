"""From bytes to text."""

import re

from dm_viz.intake.limits import MAX_LINES
from dm_viz.intake.raw import RawTable, refusal

_GUESSED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
_KNOWN_AS = {"ascii": "utf-8", "utf-8-sig": "utf-8", "windows-1252": "cp1252"}
_BEYOND_ASCII = re.compile(rb"([\x80-\xff]+)")
_WORDS_SHOWN = 1000
_INVISIBLE = re.compile("[\ufeff\u200b\x1a]")


def decode(content: bytes, raw: RawTable) -> str:
    if not raw.options.encoding:
        import chardet

        found = chardet.detect(_each_word_once(content), include_encodings=_GUESSED, max_bytes=len(content) + 1)
        name = (found["encoding"] or "utf-8").lower()
        raw.settle(encoding=_KNOWN_AS.get(name, name))
    try:
        text = content.decode(str(raw.options.encoding))
    except UnicodeError:
        raise refusal("binary" if b"\0" in content else "encoding", encoding=raw.options.encoding) from None
    if "\0" in text:
        raise refusal("binary")
    text = _INVISIBLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_LINES:
        raise refusal("too_long", limit=MAX_LINES)
    return text


def _each_word_once(content: bytes) -> bytes:
    """With repeats blanked. chardet expects prose, and rules out Chinese for a column that only says 是 and 否."""
    parts = _BEYOND_ASCII.split(content, _WORDS_SHOWN + 1)[: 2 * _WORDS_SHOWN + 1]
    seen = set()
    for at in range(1, len(parts), 2):
        if parts[at] in seen:
            parts[at] = b" " * len(parts[at])
        seen.add(parts[at])
    return b"".join(parts)
