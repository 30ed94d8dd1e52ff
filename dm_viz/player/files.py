"""The player's files, for the hosts that serve or embed them."""

import base64
import importlib.util
import json
import re
from functools import cache
from pathlib import Path

from dm_viz.paths import PLAYER


@cache
def plotly() -> Path:
    """Plotly's own copy of plotly.js, found without the cost of importing Plotly."""
    spec = importlib.util.find_spec("plotly")
    assert spec and spec.origin
    return Path(spec.origin).parent / "package_data" / "plotly.min.js"


def _paths(ending: str, of_app: bool = False) -> list[Path]:
    """What is under app/ needs Python to answer it, so an exported player leaves it out."""
    found = (path for path in PLAYER.rglob(f"*.{ending}") if path.is_relative_to(PLAYER / "app") == of_app)
    return sorted(found, key=lambda path: path.name)


def styles(of_app: bool = False) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in _paths("css", of_app))


def import_map() -> str:
    """JSON that names each module dmviz/NAME.js and holds its source, since a page on disk cannot import files."""
    sources = {
        path.name: re.sub(r'from "\.[\w./]*/', 'from "dmviz/', path.read_text(encoding="utf-8"))
        for path in _paths("js")
    }
    addresses = {
        f"dmviz/{name}": "data:text/javascript;base64," + base64.b64encode(source.encode()).decode()
        for name, source in sources.items()
    }
    return json.dumps({"imports": addresses})
