"""One HTML file that plays a run, or a lecture of several scenes, with no server and no network."""

import base64
import gzip
import importlib.util
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from dm_viz.export.document import document, stylesheet, tag
from dm_viz.export.outline import credit, source
from dm_viz.player import files
from dm_viz.recording.encode import encode
from dm_viz.recording.record import recording
from dm_viz.recording.solve import Solved
from dm_viz.spec.links import Place
from dm_viz.views.traces import Json


@dataclass(frozen=True)
class Clip:
    """A whole recording, the step at which it opens, and plain text to show above it in a lecture."""

    recording: Json
    place: Place = 0
    caption: str = ""


def playable(scenes: Sequence[Clip], title: str = "", lead: str = "") -> str:
    """The document, headed by `title` (by default the first scene's lesson) and a line of `lead`, both plain text.

    Several scenes, or one with a caption, are played as a lecture. Scenes of one run share its recording.
    """
    first = scenes[0].recording
    title = title or first["title"]
    head = (
        f'<style>{typeface()}{styles()}</style><script type="importmap">{files.import_map()}</script>'
        f'<script type="application/gzip" id="dm-plotly">{_plotly()}</script>'
        '<script type="module">import "dmviz/standalone.js";</script>'
    )
    return document(title, first["lang"], head, f"<main>{masthead(title, lead)}{stage(scenes)}</main>")


def playable_run(run: Solved, place: Place = 0) -> str:
    say = run.job.words
    lead = " · ".join(filter(None, (source(run.job), credit(run.job))))
    return playable([Clip(recording(run), place)], say("title"), lead)


def masthead(title: str, lead: str, more: str = "") -> str:
    """`more` is markup."""
    return f'<header class="dm-masthead">{tag("h1", title)}{tag("p", lead)}{more}</header>'


def stage(scenes: Sequence[Clip]) -> str:
    """The element in which standalone.js makes the player, and the scenes that it reads. Base64 cannot end a script."""
    runs: dict[bytes, int] = {}
    listed = [
        {"run": runs.setdefault(encode(scene.recording), len(runs)), "place": scene.place, "caption": scene.caption}
        for scene in scenes
    ]
    show = _packed(encode({"scenes": listed, "runs": list(map(_packed, runs))}))
    return f'<div id="dm-host"></div><script type="application/gzip" id="dm-show">{show}</script>'


def styles() -> str:
    return files.styles() + stylesheet("offline.css")


@cache
def typeface() -> str:
    """CSS that holds the app's typeface, since labels and tables are laid out for its widths."""
    streamlit = importlib.util.find_spec("streamlit")
    assert streamlit and streamlit.origin
    font = next(Path(streamlit.origin).parent.glob("static/static/media/SourceSansVF-Upright*.woff2"))
    address = f"data:font/woff2;base64,{base64.b64encode(font.read_bytes()).decode()}"
    return f'@font-face{{font-family:"Source Sans";font-weight:200 900;src:url("{address}")}}'


@cache
def _plotly() -> str:
    return _packed(files.plotly().read_bytes())


def _packed(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()
