"""Telling sentences from data, in English and Chinese."""

import re
from collections.abc import Sequence

from dm_viz.intake.typed.markup import folded

HAN = r"[^\W\x00-\u03ff]"
"""A Chinese character. Written as a range, it would make every pattern slow to compile."""
SMALL_WORDS = (
    "the|of|is|are|was|were|be|to|in|into|on|at|for|with|from|by|as|that|this|these|those|each|every|its|it|we|you|my"
    "|has|have|had|will|should|can|do|does|not|there|here|their|them|after|before|if|so|but|where|when|than|an"
)
ORDERS = (
    "find|compute|calculate|use|using|apply|run|show|draw|perform|determine|classify|predict|consider|suppose|assume"
    "|let|given|take|list|generate|build|construct|explain|give|start|starting|what|which|how|why|please|thanks|then"
)
ORDERS_ZH = (
    "请(?![假求])|试(?![验样剂])|求(?!职)|设(?![备计])|假设|假定|已知|给定|给出|根据|其中"
    "|用(?![户途量时水电])|利用|采用|使用|计算(?!机)|写出|画出|找出|进行|谢谢"
)
SETTING = (
    r"(?:(?<![A-Za-z0-9_])(?:k|eps(?:ilon)?|ε|min[ _-]?(?:pts|samples|sup\w*+|conf\w*+)|β|beta|alpha|α)\s*+[=≥]"
    r"|(?<![A-Za-z0-9_])d\s*+=\s*+0?\.(?=\d)"
    r"|(?:\b(?:min(?:imum|\.)?[ _-]?)?(?:sup(?:port)?|conf(?:idence)?|damping|minpts|eps)\b"
    r"|(?:最小)?(?:支持度|置信度)|阻尼|半径|模糊指数|类别数|簇数|学习率)[^\d\n,]{0,18}+)\s*+\.?(?=\d)"
)
"""Up to the number in "k = 2" or "minimum support: 50%"."""
STOP = r"\n|[。!]|\?(?![a-z]++=)|(?<!\b[DM]r)(?<!\bSt)(?<!\bMrs)(?<!\bNo)\.(?=\s|$)"

_ENUMERATOR = re.compile(
    r"(?i)\s*+(?:[(\[]?(?:\d{1,2}+|[a-z]|[ivx]{2,4}+)[.)\]](?!\d)|q\d++[.:]?|[一二三四五六七八九十]++、|[-*•]\s)\s*+"
)
_HEADING = re.compile(
    r"(?i)(?:question|problem|exercise|example|table|figure|part|task|q) ?\d[\d.-]*+(?:[:)]| ?\(|$)"
    r"|(?:例题?|习题|表|图) ?\d++[.-]\d++ ?[^\d\s]|第.{1,3}题|.*(?:\d ?(?:marks|pts)|\d分)[)\]]$"
    r"|(?:source|note|hint|注意?|来源|提示|问题?):|(?:[^\s,;]++ ){1,3}(?:example|data ?set|database|homework)$"
)
_SETTING = re.compile(f"(?i){SETTING}")
_SMALL_WORD = re.compile(rf"(?i)(?<![-\\/])\b(?:{SMALL_WORDS})\b(?![-\\/])")
_ORDER = re.compile(rf"(?i)(?:{ORDERS})\b")
_ORDER_ZH = re.compile(ORDERS_ZH)
_CLUE_ZH = re.compile(f"{ORDERS_ZH}|如下|下表|下列|以下|下面|算法|指向|链接到|没有|[的了是吗]")
_BRACKETED = re.compile(r"[(\[{][^()\[\]{}]*+[)\]}]")
_LIKE_A_ROW = re.compile(r'[\t|]|[\w"][,;][A-Za-z"]|[A-Za-z"][,;][-\d]|\S {2,}+\S++ {2,}+\S')
_LOOKED_AT = 40


def is_prose(line: str) -> bool:
    """Whether a line is a sentence, a heading or a setting such as "k = 2"."""
    if not 1 < len(line) <= 2000 or line.count('"') % 2:
        return False
    text = folded(line).strip()
    if enumerator := _ENUMERATOR.match(text):
        text = text[enumerator.end() :]
    if _BRACKETED.fullmatch(text):
        return bool(_SETTING.search(text) or _HEADING.match(text)) or is_prose(text[1:-1])
    bare = _BRACKETED.sub("_", text)
    if re.search(r"[\t|]", bare) or not any(map(str.isalpha, bare)):
        return False
    if _HEADING.match(text) or (text.endswith(":") and len(text) > 4):
        return True
    if _LIKE_A_ROW.search(_BRACKETED.sub("_", line.strip()[-len(text) :])) and not _SETTING.match(text):
        return False
    if _SETTING.search(text) and len(re.findall(r"[\d.]*\d", bare)) <= 2 * len(_SETTING.findall(text)):
        return True
    ends = re.search(r"(?:[^\W\d]|[)%])[?!]$|[.。]$", text) is not None
    if len(re.findall(HAN, text)) > 1 or _ORDER_ZH.match(text):
        return _is_chinese_sentence(bare, ends, line)
    return _is_english_sentence(bare, ends)


def _is_english_sentence(text: str, ends: bool) -> bool:
    """A row has few words between its commas, and none of the small ones that hold a sentence together."""
    words, small = len(text.split()), len(_SMALL_WORD.findall(text))
    if text.lower().startswith(("thanks", "thank you")):
        return True
    if _ORDER.match(text):
        return ends or (small > 0 and words > 2)
    if words < 2.5 * text.count(","):
        return False
    if ends:
        # The last name in a header may end with a question mark.
        is_header = text[-1] == "?" and words > 2 and not small
        return (text[-1] != "." and not is_header) or (small > 0 and words > 1)
    return small > 1 and words > 3


def _is_chinese_sentence(text: str, ends: bool, line: str) -> bool:
    """Cells are short, and there are no spaces between a sentence's words."""
    clauses = [clause for clause in re.split(r"[\s,;、:]++", text) if re.search(HAN, clause)]
    length = sum(map(len, clauses)) / max(len(clauses), 1)
    if _ORDER_ZH.match(text):
        return ends or length >= 4.5 or text.startswith("谢谢")
    if re.search(r"\w,\w", line) and not (ends and length >= 7):
        return False
    if _CLUE_ZH.search(text):
        return length >= (4 if ends else 8)
    return ends and length >= 7


def margins(top: Sequence[str], bottom: Sequence[str]) -> tuple[int, int]:
    """How many of a text's first lines and of its last lines are prose. None are if its rows hold sentences too."""
    above, below = _margin(top), _margin(bottom[::-1])
    if not above and not below:
        return 0, 0
    inner = top[above : len(top) - below] if top == bottom else top[above:]
    rows = list(filter(None, inner[:_LOOKED_AT]))
    return (above, below) if len(rows) > 1 and 4 * sum(map(is_prose, rows)) <= len(rows) else (0, 0)


def _margin(lines: Sequence[str]) -> int:
    """A title, or the rest of a sentence that was wrapped, may stand among the sentences."""
    count, was_doubtful = 0, False
    for at, line in enumerate(lines[:_LOOKED_AT]):
        if is_prose(line):
            count, was_doubtful = at + 1, False
        elif line:
            if was_doubtful or re.search(r"[,，、;\t|]|\d\s++[-\d]|^[-\d.]++$|^\w{0,3}\d\S*+\s++\S++\s", line):
                break
            was_doubtful = True
    return count
