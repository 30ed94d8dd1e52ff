"""From the bytes of a file to data of a kind that the lesson takes: the candidates for each format."""

from collections.abc import Callable, Iterator
from functools import partial

from dm_viz.data.kinds import Dataset, Kind
from dm_viz.intake import foreign, leftovers
from dm_viz.intake.baskets import read_baskets
from dm_viz.intake.choosing import Attempt, Candidate, Reading, choose
from dm_viz.intake.declared import ARFF, SPMF, apply_orange_header, read_arff, read_spmf
from dm_viz.intake.decoding import decode
from dm_viz.intake.distances import looks_like_distances, read_distances, refuse_matrix
from dm_viz.intake.excel import XLS, XLSX, read_excel
from dm_viz.intake.graphs import read_graph
from dm_viz.intake.limits import check_size
from dm_viz.intake.options import GUESS, LAYOUTS, Options
from dm_viz.intake.plain import read_text
from dm_viz.intake.raw import Kinds, RawTable, refusal
from dm_viz.intake.shape import drop_margin
from dm_viz.intake.tables import read_table
from dm_viz.intake.typed import notations
from dm_viz.intake.typed.markup import unmarked
from dm_viz.text.words import InputError, Phrase

_READERS: dict[Kind, Callable[[RawTable], Dataset]] = {
    "table": read_table,
    "distances": read_distances,
    "baskets": read_baskets,
    "graph": read_graph,
}


def read(content: bytes, filename: str, kinds: Kinds, options: Options = GUESS, needs_class: bool = False) -> Reading:
    """`kinds` are those that the lesson takes, the preferred one first."""
    return attempt(content, filename, RawTable(options, kinds, needs_class)).reading()


def attempt(content: bytes, filename: str, blank: RawTable) -> Attempt:
    try:
        candidates = _candidates(content, filename, blank)
    except InputError as error:
        return Attempt(blank, error)
    return choose(candidates, blank)


def _candidates(content: bytes, filename: str, blank: RawTable) -> Iterator[Candidate]:
    """The format is told from the content, since files are often renamed."""
    check_size(len(content))
    if content.startswith((XLSX, XLS)):
        return iter([partial(_from_workbook, content)])
    foreign.refuse_binary(content)
    if filename.lower().endswith((".pdf", ".png", ".jpg", ".jpeg", ".gz")):
        raise refusal("binary")
    text = decode(content, blank)
    if not blank.options.literal:
        foreign.refuse_text(text)
    if ARFF.match(text):
        return iter([lambda raw: interpret(read_arff(text, raw))])
    if SPMF.match(text):
        return iter([lambda raw: interpret(read_spmf(text, raw))])
    return _text_candidates(text, blank)


def _from_workbook(content: bytes, raw: RawTable) -> Dataset:
    read_excel(content, raw)
    if raw.kinds[0] in ("baskets", "graph") and all(len(row.cells) == 1 for row in raw.head):
        # Lines that were typed down one column.
        lines = {line: cells[0].replace("\n", " ") for line, cells in raw.rows()}
        text = "\n".join(lines.get(line, "") for line in range(1, max(lines, default=0) + 1))
        reading = choose(_text_candidates(text, raw), raw).reading()
        raw.options = reading.options
        raw.notes += reading.notes
        return reading.data
    return interpret(raw)


def _text_candidates(text: str, blank: RawTable) -> Iterator[Candidate]:
    """A notation such as A(2, 10) explains more of a text than a separator does, unless the user has named one."""

    def checked(fill: Callable[[RawTable], RawTable], raw: RawTable) -> Dataset:
        data = interpret(fill(raw))
        leftovers.check(data, raw.options.layout, text)
        return data

    if blank.options.literal:
        yield lambda raw: interpret(read_text(text, raw))
        return
    bare = unmarked(text)
    separated: list[notations.Fill] = [partial(read_text, version) for version in dict.fromkeys((bare, text))]
    typed = notations.particular(bare, blank)
    fills = [*separated, *typed] if blank.options.separator else [*typed, *separated]
    yield from (partial(checked, fill) for fill in fills)
    yield from (partial(checked, fill) for fill in notations.loose(bare, blank))


def interpret(raw: RawTable) -> Dataset:
    if not raw.head:
        raise refusal("empty")
    drop_margin(raw)
    apply_orange_header(raw)
    kind = raw.kinds[0]
    if layout := raw.options.layout:
        kind = LAYOUTS[layout]
        if kind not in raw.kinds:
            raise unsuited(kind, raw.kinds)
    elif "table" in raw.kinds:
        refuse_matrix(raw)
        kind = "distances" if "distances" in raw.kinds and looks_like_distances(raw) else "table"
    if kind == "distances":
        raw.settle(layout=kind)
    return _READERS[kind](raw)


def unsuited(kind: Kind, kinds: Kinds) -> Exception:
    return refusal("unsuited", kind=Phrase(f"intake.kind.{kind}"), wanted=Phrase(f"intake.kind.{kinds[0]}"))
