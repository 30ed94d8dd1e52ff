"""The check on a reading of text: syntax that is left in a name shows that the text was cut in the wrong places."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from dm_viz.data.kinds import Baskets, Dataset, Graph, Table
from dm_viz.intake.numerals import is_fraction
from dm_viz.intake.raw import AS_WRITTEN, excerpt, refusal
from dm_viz.intake.typed.prose import is_prose
from dm_viz.intake.typed.sets import AMOUNT, JOINER

_SYNTAX = re.compile(
    r"""(?x)
    ^[,;:，；：、] | [,;，；、]$                    # a separator at either end
    | ^[•·│|&=:\\/]$ | ^[•·]                      # a bullet, or a separator alone
    | (^|[\s=:])\{ | ^\[['"\d].*,                 # a set or a list
    | ^=\s | \s=$ | \s=\s*[-\d(\[] | =[(\[]\d+,\s # an equation
    | -> | => | <-(?![\d.]) | [→←↔⇒]              # an arrow
    | \\[a-z]+\{ | \\\\$                          # LaTeX
    | ^\D{1,12}\d+\s*([:：]$|：|:\s)              # an id with what follows it
    """
)
_NOT_A_NAME = re.compile(
    r"""(?x)
    ^[\W_]+$(?<![^\x00-\x7f]) | ^[-*]\s           # punctuation alone, or a bullet
    | ^\(?\d+[.)](\s|$) | [①-⑳]                   # a list number
    | [:。]$ | [：；,] | :\s | \s[/+]\s | \t        # the end of a lead-in, or a separator
    | ^<[A-Za-z]\w*$ | ^\w+>$                     # half of <a, b>
    | (?<![A-Za-z])[A-Z][一-鿿]+[A-Z][一-鿿]      # lettered things in a Chinese sentence
    | ^(the|and|of|to|is|are|with|links?|bought)$ # a sentence cut at its spaces
    """
)
_AND = re.compile(r"^and | and |(?<=.)[和与及](?=.)")
_OPENING, _CLOSING = re.compile(r"[(\[{（【]"), re.compile(r"[)\]}）】]")
_LOOKED_AT = 300


def check(data: Dataset, layout: str | None, text: str) -> None:
    """A few odd names among very many are just names, and so is anything in quotation marks."""
    for names, is_odd in _names(data, layout):
        names = names[:: max(1, len(names) // _LOOKED_AT)]
        odd = [name for name in names if is_odd(name[:200]) and f'"{name}"' not in text[:100_000]]
        if 20 * len(odd) > min(len(names), len(data.names)):
            raise refusal("leftover", AS_WRITTEN, text=excerpt(odd[0]))


def _names(data: Dataset, layout: str | None) -> list[tuple[Sequence[str], Callable[[str], bool]]]:
    """Each list of names in the data, with the test that suits it."""
    if isinstance(data, Table):
        # A column may hold sentences, but then there is more to the table than a column or a couple of rows.
        is_odd = _is_odd_value if len(data.names) > 2 and len(data.columns) > 1 else _is_odd_or_prose
        lists = [[column.name for column in data.columns], *(column.levels or () for column in data.columns)]
        return [(names, is_odd) for names in lists]
    if isinstance(data, Baskets) and layout in ("attributes", "flags", "item-rows", "visits"):
        # These items are a table's cells or the names of its columns.
        return [(data.items, _is_odd_value)]
    if isinstance(data, Baskets):
        items, uncut = set(data.items), _uncut(data)
        return [
            (data.items, lambda item: _is_odd_name(item) or _hides(item, items) or item in uncut),
            (data.names, _is_odd_value),
        ]
    if isinstance(data, Graph):
        nodes = set(data.names)
        return [(data.names, lambda node: _is_odd_name(node) or _hides(node, nodes) or _is_weight(node))]
    return [(data.names, _is_odd_or_prose)]


def _is_odd_value(name: str) -> bool:
    return bool(_SYNTAX.search(name)) or len(_OPENING.findall(name)) != len(_CLOSING.findall(name))


def _is_odd_or_prose(name: str) -> bool:
    return _is_odd_value(name) or is_prose(name)


def _is_odd_name(name: str) -> bool:
    return _is_odd_or_prose(name) or bool(_NOT_A_NAME.search(name))


def _hides(name: str, others: set[str]) -> bool:
    """Whether it is another name with a full stop or with "and" and one more, or holds a short one such as B."""
    parts = [*_AND.split(name.rstrip(".;")), *(word for word in name.split() if len(word) < 3)]
    return any(part != name and part in others for part in parts)


def _uncut(data: Baskets) -> set[str]:
    """Items that share a part once an amount is taken off, or once baskets of one item are cut further."""
    items = data.items[:_LOOKED_AT]
    if all(len(basket) < 2 for basket in data.baskets):
        parts = {item: JOINER.split(item[:200]) for item in items}
    else:
        parts = {item: [AMOUNT.sub("", item[:200])] for item in items}
    uses = Counter(part for some in parts.values() for part in set(some))
    return {item for item, some in parts.items() if some != [item[:200]] and any(uses[part] > 1 for part in some)}


def _is_weight(name: str) -> bool:
    return is_fraction(name) or re.fullmatch(r"[0-9]+/[0-9]+", name) is not None
