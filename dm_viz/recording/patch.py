"""What turns one scene into the next. The player's patch.js applies it.

In a patch, a dictionary patches the dictionary in its place, null deletes a key, {"$": [length, positions, values]}
changes a few items of a list, and anything else replaces.
"""

from typing import Any

import numpy as np

from dm_viz.views.traces import Json

_SAME = object()


def diff(old: Json, new: Json) -> Json:
    patch: Json = dict.fromkeys(key for key in old if key not in new)
    for key, value in new.items():
        before = old.get(key)
        if before is not value and (change := _change(before, value)) is not _SAME:
            patch[key] = change
    return patch


def _change(old: Any, new: Any) -> Any:
    kind = type(new)
    if kind is not type(old):
        return new
    if kind is dict:
        return diff(old, new) or _SAME
    if kind is not np.ndarray:
        return _SAME if old == new else new
    shared = min(len(old), len(new))
    differs = old[:shared] != new[:shared]
    if new.dtype != object:
        differs &= ~(np.isnan(old[:shared]) & np.isnan(new[:shared]))
    count = np.count_nonzero(differs) + len(new) - shared
    if not count and len(old) == len(new):
        return _SAME
    if 2 * count + 4 > len(new):
        return new
    at = np.concatenate([differs.nonzero()[0], np.arange(shared, len(new))])
    return {"$": [len(new), at, new[at]]}
