"""Graphs as running text prints them: with arrows or verbs, or as "A: B C", (A, B), "from A to B" or A - B."""

import re
from collections.abc import Iterator

from dm_viz.intake.names import IN_LINKS, SOURCE, TARGET
from dm_viz.intake.raw import Doubt, RawTable, doubt
from dm_viz.intake.typed.arrows import NOTHING, WEIGHT, bare, statements
from dm_viz.intake.typed.lists import bracketed, headed, in_a_row
from dm_viz.intake.typed.pieces import NOUNS, Found, Piece, split_list, without_asked
from dm_viz.text.words import Phrase

_NODE = r"(?:[A-Za-z]?\d{1,3}+|[A-Za-z甲乙丙丁戊])(?![A-Za-z0-9])"
_NODES = re.compile(rf"(?<![A-Za-z0-9]){_NODE}(?:(?: ?[,、] ?(?:and )?| and |[和与]){_NODE})++")
_HEAD = re.compile(r"(?m)(?:^|(?<=;))[ \t]*+(\w[\w. -]{0,40}+):(?!/)")
_FROM_TO = re.compile(
    rf"(?:(?:an? |one )?(?:link |edge )?from |从|(?<![A-Za-z0-9]))(?:(?:{NOUNS}) ?)?({_NODE})"
    rf"(?: to |到)(?:(?:{NOUNS}) ?)?({_NODE})"
)
_DASH = re.compile(rf"(?<![A-Za-z0-9-])({_NODE}) ?-{{1,2}} ?({_NODE})(?!-)")
_NETWORKX = re.compile(r"(?m)^(\S++) (\S++) \{('.*)?\}$")
_UNDIRECTED = re.compile(r"(?i)undirected|无向")
_ARTICLE = r"A (?:\w++ )?(?:graph|web|network|site)|a "
_JOINS = r"(?i:link|point|edge|connect|refer)|指向|链|连"


def notations(text: str, raw: RawTable) -> Iterator[Found]:
    pieces = without_asked(text, list(statements(text)))
    found = _graph(text, pieces)
    if any(WEIGHT.search(text, piece.start, piece.end) for piece in pieces):
        found.notes.append("weights")
    yield found
    lines = list(_NETWORKX.finditer(text))
    found = _graph(text, [Piece(*line.span(), line[1], [line[2]]) for line in lines])
    if any(line[3] for line in lines):
        found.notes.append("weights")
    yield found
    for pieces in (bracketed(text, named=True), headed(text, _HEAD)):
        yield _lists(text, without_asked(text, pieces))
    groups = bracketed(text, named=False)
    groups = [group for group in groups if len(group.cells) > 1 and not _is_formal(text, group)]
    for pieces in (without_asked(text, groups), in_a_row(text)):
        yield _tuples(text, pieces)
    for pattern in (_FROM_TO, _DASH):
        pieces = [Piece(*link.span(), link[1], [link[2]]) for link in pattern.finditer(text)]
        found = _graph(text, without_asked(text, pieces) if len(pieces) > 1 else [])
        if pattern is _DASH and not found.undirected:
            found.undirected = None
        yield found


def which_way(found: Found) -> Doubt:
    one_way = Phrase("intake.fix.one_way"), {"--layout": "edges"}
    both_ways = Phrase("intake.fix.both_ways"), {"--undirected": "true"}
    return doubt("dashes", one_way, both_ways, link=" - ".join(found.rows[0][1]))


def _is_formal(text: str, group: Piece) -> bool:
    """G = (V, E), or "edges (source, target):", says what the data is and is no part of it."""
    is_named = bool(SOURCE.fullmatch(group.cells[0]) and TARGET.fullmatch(group.cells[1]))
    return (
        is_named or group.cells == ["V", "E"] or re.match(r":\s*+[(<\[{]", text[group.end : group.end + 9]) is not None
    )


def _lists(text: str, pieces: list[Piece]) -> Found:
    """A name and a list each: a node's targets, or its row of a matrix. "Links:" alone is a lead-in."""
    pieces = [piece for piece in pieces if piece.cells or len(piece.name) < 5]
    if len(pieces) < 2 or {"V", "E"} >= {piece.name for piece in pieces}:
        return Found([], [])
    if all(len(piece.cells) == len(pieces) > 2 and set(piece.cells) <= {"0", "1"} for piece in pieces):
        return Found(pieces, [(piece.start, [piece.name, *piece.cells]) for piece in pieces], "adjacency")
    found = _graph(text, [_node(piece, piece.name, piece.cells) for piece in pieces])
    if IN_LINKS.search(text[: pieces[0].start].rstrip().rpartition("\n")[2].rpartition(". ")[2]):
        found.layout = "in-links"
    return found


def _tuples(text: str, pieces: list[Piece]) -> Found:
    """Pairs are links. Longer lists are left to the layouts: links with weights, or a matrix."""
    if len(pieces) < 2:
        return Found([], [])
    if all(len(piece.cells) == 2 and not re.search(r"\d[./]\d", " ".join(piece.cells)) for piece in pieces):
        return _graph(text, [_node(piece, piece.cells[0], piece.cells[1:]) for piece in pieces])
    return Found(pieces, [(piece.end - 1, piece.cells) for piece in pieces])


def _node(piece: Piece, name: str, targets: list[str]) -> Piece:
    return piece._replace(name=bare(name), cells=[bare(target) for target in targets if not NOTHING.fullmatch(target)])


def _graph(text: str, pieces: list[Piece]) -> Found:
    """A list of the nodes above the links may name some that have none."""
    if not pieces:
        return Found([], [])
    rows = [(piece.start, [piece.name, target]) for piece in pieces for target in piece.cells or [""]]
    known = {name for _, link in rows for name in link if name}
    found = Found(pieces, rows, "neighbours", undirected=bool(_UNDIRECTED.search(text)))
    for listed in _NODES.finditer(text, 0, pieces[0].start):
        if known <= set(nodes := split_list(listed[0], sentence=True)):
            found.preface.append(Piece(*listed.span(), "", nodes))
            rows += [(listed.start(), [node]) for node in nodes if node not in known]
    # A remark that joins a node to anything holds a link.
    names = "|".join(map(re.escape, sorted(known)[:50]))
    node = rf"(?<![A-Za-z0-9])(?!{_ARTICLE})(?:{names})(?![A-Za-z0-9]| (?:web ?)?pages| nodes|个)"
    joined = rf"{node}.{{0,40}}?(?:{_JOINS})|(?:{_JOINS}).{{0,12}}?(?:to|from|向|到|与).{{0,12}}?{node}"
    found.residue = re.compile(joined)
    return found
