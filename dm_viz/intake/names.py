"""What the names of columns, categories, items and nodes say."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from string import ascii_lowercase

from dm_viz.intake.raw import RawTable, excerpt

ID = re.compile(
    r"(?i:[tr]?id|#|no\.?|nr\.?|index|idx|row|row ?names?|name|unnamed: 0|.*[ _.-](id|no\.?|name)"
    r"|(customer|user|order|student|invoice|transaction)(id|no))|.*[a-z](Id|ID|No|Name)"
    r"|.*(编号|序号|学号|单号|姓名|名称|[^\x00-\x7f](?i:id))"
)
SERIAL = re.compile(r"(?i)id|((s|sr|sl|serial)\.? ?)?no\.?|nr\.?|index|序号|编号|学号")
"""Such a column numbers the rows even if the count starts again in each group."""
COUNT = re.compile(
    r"(?i)counts?|cnt|freq(uency)?|n|(number|no\.?)( of \w+)?|cases|instances"
    r"|(row[ _]?)?count|计数|频数|次数|人数|个数|数量|样本数"
)
DATE = re.compile(r"(?i).*(date|day|time|日期|时间).*")
CLASS = re.compile(
    r"(?i)class(es)?([ _]?label)?|label|target|outcome|species|survived|diagnosis|play([ _]?(tennis|golf))?"
    r"|类别|类|分类|标签|类标号?|好瓜"
)
BASKET = re.compile(
    r"(?i)(transaction|trans|basket|order|invoice|receipt|customer|member)s?([ _]?(id|no|number))?"
    r"|(事务|交易|订单|顾客|客户|会员|购物篮)(.?|编号|id)"
)
CUSTOMER = re.compile(r"(?i)customer|member|顾客|客户|会员")
ITEM = re.compile(r"(?i).*(item|product|goods|商品|物品|项目|项集).*|项|description|articles?")
SOURCE = re.compile(r"(?i)(source|src|from|origin|start|tail)([ _]?(node|page|id))*|起点|源.{0,2}|起始.{0,2}")
TARGET = re.compile(r"(?i)(target|dst|dest|destination|to|end|head)([ _]?(node|page|id))*|终点|目标.{0,2}")
IN_LINKS = re.compile(r"(?i)\bin[- ]?(coming |bound )?links|linked (from|by)|back ?links|入链")
YES = frozenset({"1", "1.0", "true", "t", "yes", "y", "x", "√", "✓", "✔", "是"})
NO = frozenset({"0", "0.0", "false", "f", "no", "n", "", "?", "×", "✗", "-", "否"})
NUMBERED = re.compile(r"((?:[^\W\d]{1,12}[-_ #]?)?)[0-9]+")


def natural(name: str) -> tuple[list[str | tuple[int, str]], str]:
    """A sort key that puts I2 before I10."""
    parts = re.split(r"([0-9]+)", name)
    return [(len(part.lstrip("0")), part.lstrip("0")) if i % 2 else part for i, part in enumerate(parts)], name


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    """The second "frog" becomes "frog (2)"."""
    taken: dict[str, None] = {}
    copies: Counter[str] = Counter()
    for name in names:
        free = name
        while free in taken:
            copies[name] += 1
            free = f"{name} ({copies[name] + 1})"
        taken[free] = None
    return tuple(taken)


def numbered(count: int) -> tuple[str, ...]:
    return tuple(map(str, range(1, count + 1)))


def counts_up(cells: Sequence[str]) -> bool:
    """0, 1, 2… or 1, 2, 3…"""
    return any(all(cell == str(i) for i, cell in enumerate(cells, start)) for start in (0, 1))


def are_ids(cells: Sequence[str]) -> bool:
    """T100, T200, …: numbers after one prefix."""
    serials = [NUMBERED.fullmatch(cell) for cell in cells]
    return len(cells) > 1 and all(serials) and len({serial[1] for serial in serials if serial}) == 1


def is_series(cells: Sequence[str]) -> bool:
    """Names such as 1, 2, 3 or P1, P2, P3 or A, B, C."""
    if all(cell.isdecimal() for cell in cells):
        return counts_up(cells)
    letters = "".join(cells).lower()
    is_lettered = len(letters) == len(cells) and (
        ascii_lowercase.startswith(letters) or "甲乙丙丁戊己庚辛".startswith(letters)
    )
    return is_lettered or (are_ids(cells) and len(set(cells)) == len(cells))


def spellings(names: Iterable[str], raw: RawTable) -> dict[str, str]:
    """Each name's commonest spelling among those that differ from it only in case or spacing."""
    counts = Counter(names)
    if raw.options.exact:
        return {name: name for name in counts}
    groups: dict[str, list[str]] = {}
    for name in counts:
        groups.setdefault("".join(unicodedata.normalize("NFKC", name).casefold().split()), []).append(name)
    usual = {name: best for group in groups.values() for best in [max(group, key=counts.__getitem__)] for name in group}
    if merged := [f"“{excerpt(name)}” → “{excerpt(best)}”" for name, best in usual.items() if name != best]:
        raw.note("merged", pairs=merged)
    return usual
