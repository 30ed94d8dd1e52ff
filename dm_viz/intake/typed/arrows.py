"""Links written with an arrow or a verb: A → B, "A links to B and C" or "A指向B、C"."""

import re
from collections.abc import Iterator, Set
from itertools import permutations, zip_longest

from dm_viz.intake.typed.pieces import NOUNS, PROSE_WORD, Piece, end_of_list, split_list
from dm_viz.intake.typed.prose import HAN, STOP

_ADVERB = r"(?:(?:also|only|both|each|all|just)\ )?"
_ARROW = re.compile(
    rf"""(?ix)
    (?P<both> <-*+> | <=> | [↔⇄⇔] )
    | (?P<mutual> \s{_ADVERB}(?:link|point)\ to\ (?:each\ other|one\ another) | (?:互相|相互)(?:链接|指向) )
    | (?P<back> <-++ | ← | \sis\ (?:linked|pointed)\ (?:to\ )?(?:from|by)\b
        | \s(?:has|receives|gets)\ (?:an?\ )?(?:in-?|incoming\ )?links?\ from\b )
    | (?P<nowhere> \s(?:has|have)\ no\ (?:out\w*+[-\ ]?)?(?:links?|edges?|(?<=links))
        | \sis\ a\ (?:dead[-\ ]end|sink|dangling\ \w++) | \slinks\ nowhere
        | \s(?:does\ not|doesn't)\ (?:link|point)\ (?:to\ any\w*+(?:\ other)?(?:\ \w++)?|anywhere)
        | (?:没有|无)(?:任何)?(?:出链|出边|外链|链接|链出) | 不(?:指向|链接到?)任何(?:其他)?(?:{NOUNS}) )
    | (?P<symbol> -{{1,3}}> | => | [→⟶⇒➔] )
    | (?P<one> \s{_ADVERB}(?:(?:links|points|goes)(?:\ only|\ back)?\ to | cites | follows
        | has\ (?:an?\ )?(?:out\w*+[-\ ]?)?(?:links?|edges?)?\ ?to)(?:\ both|\ only)?\b:? )
    | (?P<many> \s{_ADVERB}(?:link|point)\ to\b
        | (?:分别|同时|[都均只仅也又还])?(?:有(?:一[条个])?(?:链接)?)?(?:指向|链接到|连接到|链向|链接至|引用)了? )
    """
)
_NOUN = re.compile(
    rf"(?i)(?<![A-Za-z])(?:web ?)?(?:{NOUNS})(?:(?<={HAN}) ?| )(?=[A-Z0-9甲乙丙丁戊](?![a-z]))"
    rf"|[两二三四五]个(?:{NOUNS})$"
)
_LEAD = re.compile(
    rf"(?i).*(?::|=|(?<![\w-])(?:{PROSE_WORD}|(?:edges|links|graph)\b)|其中|假设|已知|[有为是](?=[A-Z0-9网页节]))"
)
_NO_NAME = re.compile(rf"(?i)(?<![\w-]){PROSE_WORD}|[=(){{}}\[\]<>]|{HAN}{{3}}[A-Z]|[A-Z]{HAN}|所有|其他|被")
_FILLER = re.compile(r"(?i)(?:(?<=and )|(?<=, ))to |\b(?:while|whereas) |,? but not to \w++|的超?链接|而")
_STATEMENT_END = re.compile(rf"{STOP}|;(?! ?[A-Za-z0-9]++ ?(?:[;\n]|$))")
_BARE = re.compile(r"(?a)\s*+(?:\w++://[^\s,]++|[\w.-]++)\s*+")
_ITSELF = ("itself", "自己", "自身", "它自己")
NOTHING = re.compile(r"(?i)\(?(?:none|nothing|no one|nowhere|no (?:other )?\w++|[∅—–-]|无|空)\)?")
WEIGHT = re.compile(r"\((?:[a-z]++ ?[=:]? ?)?[\d./]++\)|(?:(?<=\w) ?[:=] ?|(?<=\b[A-Za-z]) )\.?\d[\d./]*+(?=,| ?$)")


def bare(name: str) -> str:
    """Page A is A."""
    return _NOUN.sub("", name).strip(" '\"")


def statements(text: str) -> Iterator[Piece]:
    """The links in each sentence that has an arrow. Among such sentences, a name alone on a line is a node."""
    edges = [0, *(edge for stop in _STATEMENT_END.finditer(text) for edge in stop.span()), len(text)]
    spans = list(zip(edges[::2], edges[1::2], strict=True))
    arrows = {start: list(_ARROW.finditer(text, start, end)) for start, end in spans}
    sources = {bare(text[start : found[0].start()]) for start, found in arrows.items() if found}
    begun = False
    for start, end in spans if sources else ():
        if arrows[start]:
            begun = True
            yield from _links(text, start, end, arrows[start], sources)
        elif text[end : end + 1] in ("\n", ""):
            name = text[start:end].strip()
            if name.isalnum() and (len(name) < 3 or (begun and not _NO_NAME.search(name))):
                yield Piece(start, end, name, [])


def _links(text: str, start: int, end: int, arrows: list[re.Match[str]], known: Set[str]) -> list[Piece]:
    """A sentence may hold several statements, as in A→B, B→C, or a chain, as in A→B→C. None, if it is not clear."""
    first = text[start : arrows[0].start()]
    # In start → end, or between addresses, a lone word is a name whatever it means.
    is_bare = bool(arrows[0]["symbol"] and _BARE.fullmatch(first))
    lead = None if is_bare else _LEAD.match(first)
    cut = _last_statement(first, arrows[0]) if lead or not arrows[0]["symbol"] else 0
    cut = max(cut, lead.end() if lead else 0)
    sources = _names(first[cut:], known)
    if arrows[0]["one"] or (arrows[0]["symbol"] and lead):
        sources = sources[-1:]
    start += cut
    pieces = []
    for arrow, following in zip_longest(arrows, arrows[1:]):
        takes_none = arrow["nowhere"] or arrow["mutual"]
        stop = following.start() if following else end_of_list(text, arrow.end(), end)
        targets, next_sources = _parted(text[arrow.end() : stop], following, known)
        if following and not targets and not takes_none:
            targets = next_sources
        doubtful = [name for name in sources + targets if not (is_bare and _BARE.fullmatch(name))]
        if not sources or (takes_none and targets) or any(map(_NO_NAME.search, doubtful)):
            return []
        if arrow["mutual"]:
            pieces += [Piece(start, stop, source, [target]) for source, target in permutations(sources[:20], 2)]
        for source in sources:
            ends = [source if target.lower() in _ITSELF else target for target in targets]
            if not arrow["back"]:
                pieces.append(Piece(start, stop, source, ends))
            if arrow["back"] or arrow["both"]:
                pieces += [Piece(start, stop, target, [source]) for target in ends]
        start, sources = stop, next_sources
    return pieces


def _parted(part: str, following: re.Match[str] | None, known: Set[str]) -> tuple[list[str], list[str]]:
    """What stands after an arrow: its targets, and the sources of the arrow that follows."""
    if not following:
        return _names(part, known), []
    if (following["many"] or following["mutual"]) and (cut := _last_statement(part, following)):
        return _names(part[:cut], known), _names(part[cut:], known)
    names = _names(part, known, spaced="," not in part)
    return names[:-1], names[-1:]


def _last_statement(part: str, arrow: re.Match[str]) -> int:
    """Where the sources of a verb start, in "B, and C and D" or "B、C，D和E". 0 if there is no comma to tell by."""
    if not arrow[0].isascii() or not (arrow["many"] or arrow["mutual"]):
        return part.rfind(",") + 1
    if ", and " in part:
        return part.rfind(", and ") + 1
    # In "A, B and C link to D" the comma is inside the list.
    return 0 if re.fullmatch(r"[\w ]{1,12}(?:, \w++)++ and \w++", part.strip()) else part.rfind(",") + 1


def _names(part: str, known: Set[str], spaced: bool = False) -> list[str]:
    """Spaces separate "B C" and known names, but not the words of "New York"."""
    items = split_list(_FILLER.sub("", WEIGHT.sub("", part)).strip(" {}[]"))
    names = [bare(name) for item in items for name in split_list(item, sentence=True) if name != "and"]
    apart = []
    for name in names:
        words = name.split()
        if NOTHING.fullmatch(name):
            continue
        is_several = name not in known and len(names) == 1 and (spaced or not known.isdisjoint(words))
        if is_several or all(len(word) < 4 for word in words):
            apart += words
        else:
            apart.append(name)
    return apart
