"""How much data is taken in, and the sample that is offered beyond it."""

import heapq
import random
from collections.abc import Iterable
from itertools import chain, islice
from typing import TypeVar

from dm_viz.intake.raw import Kinds, RawTable, refusal
from dm_viz.text.words import InputError, Phrase

MAX_MEGABYTES = 20
MAX_BYTES = MAX_MEGABYTES * 2**20
MAX_LINES = 2_000_000
MAX_COLUMNS = 200
MAX_ITEM_COLUMNS = 1000
"""Where each column is an item, as in Weka's supermarket data."""
MAX_RECORDS = 50_000
"""Rows, baskets or links."""
SAMPLED_ROWS = 5_000
"""No run takes more, so a sample of a table need not be larger."""
MAX_NUMBER = 1e100
"""Squares and sums of squares stay finite."""
T = TypeVar("T")


def check_size(size: int, key: str = "too_big") -> None:
    if size > MAX_BYTES:
        raise refusal(key, limit=MAX_MEGABYTES)


def check_columns(count: int, kinds: Kinds = ()) -> None:
    limit = MAX_ITEM_COLUMNS if "baskets" in kinds else MAX_COLUMNS
    if count > limit:
        raise refusal("too_wide", limit=limit)


def check_count(count: int, what: str) -> None:
    if count > MAX_RECORDS:
        raise InputError(too_many(what).message)


def too_many(what: str) -> InputError:
    offer = Phrase("intake.fix.sample", size=_sample_size(what))
    return InputError(
        Phrase(f"intake.too_many.{what}", limit=MAX_RECORDS, run=SAMPLED_ROWS), [(offer, {"--sample": "0"})]
    )


def limited(records: Iterable[T], what: str, raw: RawTable) -> list[T]:
    """All the records or, when there are too many and the user has agreed, a sample in their order."""
    records = iter(records)
    first = list(islice(records, MAX_RECORDS + 1))
    if len(first) <= MAX_RECORDS:
        return first
    if raw.options.sample is None:
        raise too_many(what)
    draw = random.Random(raw.options.sample).random
    kept = heapq.nsmallest(_sample_size(what), enumerate(chain(first, records)), key=lambda _: draw())
    raw.note("sampled", size=len(kept), seed=raw.options.sample)
    return [record for _, record in sorted(kept, key=lambda pair: pair[0])]


def _sample_size(what: str) -> int:
    return SAMPLED_ROWS if what == "rows" else MAX_RECORDS
