"""The parts of a form, as player/app/form.js draws them. A part shows a value and proposes a change; it keeps nothing.

Labels and texts are plain text. Only `html` takes markup.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

from dm_viz.views.traces import Json

FormPart: TypeAlias = Json
Parts: TypeAlias = list[FormPart | None]


def box(style: str, *parts: FormPart | None) -> FormPart:
    """`style` is a CSS class, after dm-."""
    return {"kind": "box", "name": style, "parts": parts}


def fold(name: str, label: str, parts: Parts) -> FormPart | None:
    return {"kind": "fold", "name": name, "label": label, "parts": parts} if parts else None


def menu(name: str, label: str, parts: Parts) -> FormPart | None:
    """A button that opens more parts."""
    return {"kind": "menu", "name": name, "label": label, "parts": parts} if parts else None


def heading(label: str) -> FormPart:
    return {"kind": "heading", "name": label, "label": label}


def text(content: str, tone: str = "plain") -> FormPart:
    return {"kind": "text", "name": tone, "label": content}


def html(style: str, markup: str) -> FormPart:
    return {"kind": "html", "name": style, "html": markup}


def button(name: str, label: str, change: Json | None = None, **more: Any) -> FormPart:
    """By default it proposes the change that has its name. `more` may hold help, look, icon, disabled and once."""
    return {"kind": "button", "name": name, "label": label, "change": change or {"name": name}, **more}


def choice(
    name: str, label: str, options: Mapping[Any, str], value: object, kind: str = "select", **more: Any
) -> FormPart:
    """`kind` is select, tabs, several, or typed for a select that also takes any text."""
    return field(kind, name, label, value, options=list(options.items()), **more)


def field(kind: str, name: str, label: str, value: object, **more: Any) -> FormPart:
    """`kind` is line, area, number, switch or file. It proposes the change that has its name, with the new value."""
    return {"kind": kind, "name": name, "label": label, "value": value, **more}
