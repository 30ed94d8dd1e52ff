"""What turns one frame into the next. The player's patch.js applies it.

In a patch, a dictionary patches the dictionary in its place, null deletes a key, {"$": [length, positions, values]}
changes a few items of a list, and anything else replaces.
"""

from typing import Any

import numpy as np

from dm_viz.views.traces import Json

SHORT = 24
"""A list up to this long is sent whole when it changes."""


def diff(old: Json, new: Json) -> Json:
    patch: Json = {} if old.keys() <= new.keys() else {key: None for key in old if key not in new}
    for key, value in new.items():
        before: Any = old.get(key)
        if before is value:
            continue
        kind = type(value)
        if kind is not type(before):
            patch[key] = value
        elif kind is dict:
            if inner := diff(before, value):
                patch[key] = inner
        elif kind is np.ndarray:
            if not _same(before, value):
                patch[key] = _edits(before, value) if len(value) > SHORT else value
        elif before != value:
            patch[key] = value
    return patch


def _same(old: Any, new: Any) -> bool:
    return bool(old.tobytes() == new.tobytes() or (new.dtype.hasobject and old.tolist() == new.tolist()))


def _edits(old: Any, new: Any) -> Any:
    shared = min(len(old), len(new))
    before, after = old[:shared], new[:shared]
    differs = before != after
    if not new.dtype.hasobject:
        differs &= (before == before) | (after == after)
    if 2 * (np.count_nonzero(differs) + len(new) - shared) > len(new):
        return new
    at = np.concatenate([differs.nonzero()[0], np.arange(shared, len(new))])
    return {"$": [len(new), at, new[at]]}
