"""The HTML document that every export is."""

from html import escape
from pathlib import Path
from urllib.parse import quote

from dm_viz.paths import ASSETS
from dm_viz.text.words import Lang


def document(title: str, lang: Lang, head: str, body: str) -> str:
    """`title` is plain text; `head` and `body` are markup."""
    icon = quote((ASSETS / "icon.svg").read_text(encoding="utf-8"))
    return (
        f'<!doctype html>\n<html lang="{lang}"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>{escape(title)}</title><link rel="icon" href="data:image/svg+xml,{icon}">'
        f'{head}</head>\n<body class="dm-palette">{body}</body></html>\n'
    )


def tag(name: str, text: str, **attributes: str) -> str:
    """An element that holds plain text. `class_` stands for class, and `aria_label` for aria-label."""
    pairs = "".join(f' {key.rstrip("_").replace("_", "-")}="{escape(value)}"' for key, value in attributes.items())
    return f"<{name}{pairs}>{escape(text)}</{name}>"


def stylesheet(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
