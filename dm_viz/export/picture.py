"""One step's picture as an SVG file with plain light colours: slide and drawing programs know no CSS variables."""

import re
from functools import cache

from dm_viz.paths import PLAYER
from dm_viz.recording.solve import Solved
from dm_viz.spec.links import Place
from dm_viz.views.svg import svg

_HEX = "#([0-9a-f]{6})"


def picture(run: Solved, place: Place) -> str:
    drawn = svg(run.picture(run.steps[-1 if place == "end" else place]))
    return re.sub(r'(?<=<)([^<>]*style=")([^"]*)', _plain, re.sub("<style>.*?</style>", "", drawn, count=1))


def _plain(match: re.Match[str]) -> str:
    style = re.sub(r"var\(--(\w+)\)", lambda name: _light()[name[1]], match[2])
    style = re.sub(rf"color-mix\(in srgb,{_HEX} (\d+)%,{_HEX}\)", _mixed, style)
    return match[1] + re.sub(rf"(\w+):color-mix\(in srgb,{_HEX} (\d+)%,transparent\)", _seen_through, style)


def _mixed(match: re.Match[str]) -> str:
    share = int(match[2]) / 100
    pairs = zip(bytes.fromhex(match[1]), bytes.fromhex(match[3]), strict=True)
    return "#" + bytes(round(share * one + (1 - share) * other) for one, other in pairs).hex()


def _seen_through(match: re.Match[str]) -> str:
    return f"{match[1]}:#{match[2]};{match[1]}-opacity:{int(match[3]) / 100}"


@cache
def _light() -> dict[str, str]:
    return dict(re.findall(r"--(\w+): light-dark\((#\w+)", (PLAYER / "palette.css").read_text(encoding="utf-8")))
