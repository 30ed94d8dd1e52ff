"""The settings that the tree lessons share."""

from dm_viz.spec.job import Job
from dm_viz.spec.settings import Limit, Typed, find
from dm_viz.spec.spelling import items


def overruled(text: str, job: Job) -> dict[int, int]:
    """windy, or 1:windy,2:outlook: the feature to use at each numbered node."""
    names = [feature.name for feature in job.samples.features]
    wishes = (("1", "", part) if part in names else part.replace("：", ":").rpartition(":") for part in items(text))
    return {int(node or 1): find(name.strip(), names, job) for node, _, name in wishes}


def named_wishes(wishes: dict[int, int], job: Job) -> list[str]:
    names = {node: job.samples.features[feature].name for node, feature in sorted(wishes.items())}
    return [names[1]] if list(names) == [1] else [f"{node}:{name}" for node, name in names.items()]


MAX_DEPTH = Limit("max_depth", "none", 0, 100, where="headline", span=(1, 10, 1), means="depth")
OVERRULE = Typed("overrule", "", overruled, writer=named_wishes, where="folded")
