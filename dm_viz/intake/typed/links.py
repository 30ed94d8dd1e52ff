"""Graphs as running text prints them: A → B, "A links to B and C", "A: B C", (A, B) or A - B."""

import re
from collections.abc import Iterator
from itertools import pairwise

from dm_viz.intake.grid import Doubt, Grid, doubt
from dm_viz.intake.typed.lists import bracketed, headed, in_a_row
from dm_viz.intake.typed.pieces import NOUNS, PROSE_WORD, Found, Piece, end_of_list, split_list, without_asked
from dm_viz.intake.typed.prose import HAN, STOP
from dm_viz.text.words import Phrase

_ADVERB = r"(?:(?:also|only|both|each|all|just) )?"
_ADVERB_ZH = r"(?:分别|同时|[都均只仅也又还])?"
_ARROW = re.compile(
    rf"""(?ix)
    (?P<both> <-*+> | <=> | [↔⇄⇔] )
    | (?P<back> <-++ | ← | \s(?:is\ (?:linked|pointed)\ (?:to\ )?(?:from|by)
        | (?:has|receives|gets)\ (?:an?\ )?(?:in-?|incoming\ )?links?\ from)\s )
    | (?P<nowhere> \s(?:(?:has|have)\ no\ (?:out\w*+[-\ ]?)?(?:links?|edges?|(?<=links))|is\ a\ (?:dead[-\ ]end|sink|dangling\ \w++)
        | (?:does\ not|doesn't)\ (?:link|point)\ (?:to\ any\w*+(?:\ other)?(?:\ \w++)?|anywhere)|links\ nowhere)
        | (?:没有|无)(?:任何)?(?:出链|出边|外链|链接|链出) | 不(?:指向|链接到?)任何(?:其他)?(?:{NOUNS}) )
    | (?P<symbol> -{{1,3}}> | => | [→⟶⇒➔] )
    | (?P<one> \s{_ADVERB.replace(" ", "[ ]")}(?:(?:links|points|goes)(?:\ only|\ back)?\ to|cites|follows
        | has\ (?:an?\ )?(?:out\w*+[-\ ]?)?(?:links?|edges?)?\ ?to)(?:\ both|\ only)?\b:? )
    | (?P<many> \s{_ADVERB.replace(" ", "[ ]")}(?:link|point)\ to\b
        | {_ADVERB_ZH}(?:有链接)?(?:指向|链接到|连接到|链向|链接至|引用)了? )
    """
)
_NOUN = re.compile(rf"(?i)(?<![A-Za-z])(?:web ?)?(?:{NOUNS})(?:(?<={HAN}) ?| )(?=\w)|[两二三四五\d]个(?:{NOUNS})$")
_LEAD = re.compile(
    rf"(?i).*(?::|(?<![\w-])(?:{PROSE_WORD}|edges|links|graph)|其中|假设|已知|[有为是](?=[A-Za-z0-9网页节]))"
)
_NO_NAME = re.compile(
    rf"(?i)(?:.*\s)?{PROSE_WORD}.*|.*[=(){{}}\[\]<>].*|.*(?:{HAN}{{2}}[A-Z]|[A-Z]{HAN}{{2}}|所有|其他).*"
)
_NOTHING = re.compile(r"(?i)\(?(?:none|nothing|no one|nowhere|no (?:other )?\w++|∅|-|无|空)\)?")
_WEIGHT = re.compile(r" ?\((?:\w++ ?[=:]? ?)??[\d./]++\)|(?<=\w) ?[:=] ?[\d./]++|(?<=\b[A-Za-z]) [\d./]++(?=,|\s*+$)")
_HEAD = re.compile(r"(?m)(?:^|(?<=;))[ \t]*+(\w[\w. -]{0,40}+):(?!/)")
_DASH = re.compile(r"(?<![\w-])([A-Za-z]?\d{1,3}+|[^\W\d])(?: ?-{1,2} ?)([A-Za-z]?\d{1,3}+|[^\W\d])(?![\w-])")
_NODE = r"(?:[A-Za-z]?\d{1,3}+|[A-Za-z])(?![A-Za-z0-9])"
_NODES = re.compile(rf"(?<![A-Za-z0-9]){_NODE}(?:(?: ?[,、] ?(?:and )?| and |[和与]){_NODE})++")
_UNDIRECTED = re.compile(r"(?i)undirected|无向")


def notations(text: str, grid: Grid) -> Iterator[Found]:
    pieces = without_asked(text, list(_statements(text)))
    weighted = any(_WEIGHT.search(text, piece.start, piece.end) for piece in pieces)
    yield _graph(text, pieces, ["weights"] if weighted else [])
    for pieces in (bracketed(text, named=True), headed(text, _HEAD)):
        if pieces and all(len(piece.cells) == len(pieces) > 2 and set(piece.cells) <= {"0", "1"} for piece in pieces):
            yield Found(pieces, [(piece.start, [piece.name, *piece.cells]) for piece in pieces], "adjacency")
        lists = [
            _node(piece, piece.name, piece.cells)
            for piece in without_asked(text, pieces)
            if len(piece.name) < 5 or piece.cells
        ]
        if len(lists) > 1:
            yield _graph(text, lists, [])
    pairs = bracketed(text.replace("<", "(").replace(">", ")"), named=False)
    for pieces in (
        without_asked(text, [piece for piece in pairs if len(piece.cells) > 1 and piece.cells != ["V", "E"]]),
        in_a_row(text),
    ):
        if len(pieces) > 1 and all(len(piece.cells) == 2 for piece in pieces) and "/" not in "".join(pieces[0].cells):
            yield _graph(text, [_node(piece, piece.cells[0], piece.cells[1:]) for piece in pieces], [])
        elif len(pieces) > 1:
            yield Found(pieces, [(piece.end - 1, piece.cells) for piece in pieces])
    dashes = [Piece(*dash.span(), dash[1], [dash[2]]) for dash in _DASH.finditer(text)]
    if len(dashes) > 1:
        found = _graph(text, without_asked(text, dashes), [])
        found.undirected = found.undirected or None
        yield found


def which_way(found: Found) -> Doubt:
    one_way = Phrase("intake.fix.one_way"), {"--layout": "edges"}
    both_ways = Phrase("intake.fix.both_ways"), {"--undirected": "true"}
    return doubt("dashes", one_way, both_ways, link=" - ".join(found.rows[0][1]))


def _node(piece: Piece, name: str, targets: list[str]) -> Piece:
    return piece._replace(
        name=_bare(name), cells=[_bare(target) for target in targets if not _NOTHING.fullmatch(target)]
    )


def _bare(name: str) -> str:
    return _NOUN.sub("", name).strip(" '\"")


def _graph(text: str, pieces: list[Piece], notes: list[str]) -> Found:
    """A list of the nodes above the links may name some that have none."""
    if not pieces:
        return Found([], [])
    rows = [(piece.start, [piece.name, target]) for piece in pieces for target in piece.cells or [""]]
    known = {name for _, link in rows for name in link if name}
    preface = []
    for listed in _NODES.finditer(text, 0, pieces[0].start):
        if known <= set(nodes := split_list(listed[0], sentence=True)):
            preface.append(Piece(*listed.span(), "", nodes))
            rows += [(listed.start(), [node]) for node in nodes if node not in known]
    node = rf"(?<![A-Za-z0-9])(?!A [a-z]{{4,}}+(?<!links)(?<!points)|a )(?:{'|'.join(map(re.escape, sorted(known)[:50]))})(?![A-Za-z0-9])"
    joins = r"(?i:link|point|edge|connect|refer)|指向|链|连"
    residue = re.compile(rf"{node}.{{0,40}}?(?:{joins})|(?:{joins}).{{0,12}}?(?:to|from|向|到|与).{{0,12}}?{node}")
    return Found(
        pieces,
        rows,
        "neighbours",
        preface=preface,
        undirected=bool(_UNDIRECTED.search(text)),
        notes=notes,
        residue=residue,
    )


def _statements(text: str) -> Iterator[Piece]:
    """The links in each sentence that has an arrow or a verb for one. Among them, a name alone is a node."""
    edges = [0, *(edge for stop in re.finditer(f"{STOP}|;", text) for edge in stop.span()), len(text)]
    sentences = [
        (start, end, list(_ARROW.finditer(text, start, end)))
        for start, end in zip(edges[::2], edges[1::2], strict=True)
    ]
    if not any(arrows for _, _, arrows in sentences):
        return
    sources = [_bare(text[start : arrows[0].start()]) for start, _, arrows in sentences if arrows]
    # Where sources such as "New York" have spaces in them, spaces do not separate.
    by_spaces = (
        3 * sum(" " in source and not _LEAD.match(source) and "," not in source for source in sources)
        < len(sources) + 1
    )
    begun = False
    for start, end, arrows in sentences:
        if arrows:
            begun = True
            yield from _links(text, start, end, arrows, by_spaces)
        elif (
            re.fullmatch(r"\s*+\w++\s*+", text[start:end])
            and text[end : end + 1] in "\n"
            and (begun or end - start < 3)
        ):
            yield Piece(start, end, text[start:end].strip(), [])


def _links(text: str, start: int, end: int, arrows: list[re.Match[str]], by_spaces: bool) -> list[Piece]:
    """A sentence may hold several statements, as in A→B, B→C, or a chain, as in A→B→C. None, if it is not clear."""

    def names(part: str) -> list[str]:
        listed = [
            name
            for item in split_list(_WEIGHT.sub("", part).strip(" {}[]"))
            for name in split_list(item, sentence=True)
        ]
        listed = [_bare(name) for name in listed if name != "and" and not _NOTHING.fullmatch(name)]
        return [word for name in listed for word in name.split()] if by_spaces else list(filter(None, listed))

    first = text[start : arrows[0].start()]
    lead = _LEAD.match(first) if len(first.split()) > 1 or not first.isascii() or ":" in first else None
    cut = _last_statement(first, arrows[0]) if lead or not arrows[0]["symbol"] else 0
    cut = max(cut, lead.end() if lead else 0)
    sources = names(first[cut:])
    if arrows[0]["one"] or (arrows[0]["symbol"] and lead):
        sources = sources[-1:]
    start += cut
    pieces = []
    for arrow, following in pairwise([*arrows, None]):
        assert arrow
        stop = following.start() if following else end_of_list(text, arrow.end(), end)
        part = text[arrow.end() : stop]
        if not following:
            targets, next_sources = names(part), []
        elif following["many"] and (cut := _last_statement(part, following)):
            targets, next_sources = names(part[:cut]), names(part[cut:])
        else:
            listed = names(part)
            targets, next_sources = listed[:-1] or listed[: not arrow["nowhere"]], listed[-1:]
        if not sources or (arrow["nowhere"] and targets) or any(map(_NO_NAME.fullmatch, sources + targets)):
            return []
        for source in sources:
            ends = [source if target.lower() in ("itself", "自己", "自身", "它自己") else target for target in targets]
            if not arrow["back"]:
                pieces.append(Piece(start, stop, source, ends))
            if arrow["back"] or arrow["both"]:
                pieces += [Piece(start, stop, target, [source]) for target in ends]
        start, sources = stop, next_sources
    return pieces


def _last_statement(part: str, arrow: re.Match[str]) -> int:
    """Where the sources of a verb start, in "B, and C and D" or "B、C，D和E". 0 if there is no comma to tell by."""
    mark = ", and " if arrow[0].isascii() and ", and " in part else ","
    return part.rfind(mark) + len(mark) if mark in part else 0
