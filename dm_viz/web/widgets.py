"""A setting's widget. The session holds the value; a widget only shows it and reports changes."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from dm_viz.lesson.job import Job
from dm_viz.lesson.settings import AnySetting, Choice, Number, Pick, Ranged, Switch, Typed, Whole
from dm_viz.lesson.spelling import spell
from dm_viz.recording.controls import control, help_for
from dm_viz.web.session import Visit

_TYPED = "\0"
"""The option that opens a field to type in."""


def bound(key: str, value: object, changed: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments that make a widget show `value` and call `changed` with a new one."""
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: changed(st.session_state[key])}


def setting_widget(job: Job, visit: Visit, setting: AnySetting) -> None:
    name, say = setting.name, job.words
    label, key = say(f"setting.{name}"), f"set-{name}-{job.page.name}-{say.lang}"
    about: dict[str, Any] = {"help": help_for(job, setting) or None}

    value = job[setting]

    def change(new: object) -> None:
        visit.change({name: spell(new)})

    match setting:
        case Choice():
            shown = {option: say(f"setting.{name}.{option}") for option in setting.options}
            st.selectbox(label, shown, format_func=shown.__getitem__, **about, **bound(key, value, change))
        case Switch():
            st.toggle(label, **about, **bound(key, value, change))
        case Pick() if setting.most == 1:
            offered, chosen = setting.offered(job), bound(key, value[0], lambda new: change([new]))
            st.selectbox(label, offered, format_func=job.data.shown, **about, **chosen)
        case Pick():
            _several(job, visit, setting, label, key)
        case Typed():
            _typed(job, visit, setting, label, key)
        case Number() | Whole() if not setting.stops and not setting.span and setting.high - setting.low > 50:
            kind: Any = type(value)
            high = None if setting.high == float("inf") else kind(setting.high)
            form = "%g" if kind is float else "%d"
            st.number_input(label, kind(setting.low), high, format=form, **about, **bound(key, value, change))
        case Ranged():
            _slider(control(job, setting), label, about, key, change)


def _slider(
    slider: dict[str, Any], label: str, about: dict[str, Any], key: str, change: Callable[[object], None]
) -> None:
    """The same range as the setting would have in the player."""
    if "stops" in slider:
        stops = dict(slider["stops"])
        text = slider["stops"][int(slider["value"] - slider["min"])][0]
        st.select_slider(label, stops, format_func=stops.__getitem__, **about, **bound(key, text, change))
        return
    kind = type(slider["value"])
    low, high, step = (kind(slider[part]) for part in ("min", "max", "step"))
    chosen = bound(key, slider["value"], lambda value: change(kind(f"{value:.12g}")))
    st.slider(label, low, max(high, low + step), step=step, format="%g", **about, **chosen)


def _several(job: Job, visit: Visit, setting: Pick, label: str, key: str) -> None:
    """On the way to another choice there may be too few names or too many. The latest picks win."""
    unfinished = st.session_state.pop(f"{key}-unfinished", None)

    def change(names: list[str]) -> None:
        if len(names) < setting.least:
            st.session_state[f"{key}-unfinished"] = names
        else:
            visit.change({setting.name: spell(names[-setting.most :])})

    chosen = bound(key, job[setting] if unfinished is None else unfinished, change)
    st.multiselect(label, setting.offered(job), format_func=job.data.shown, placeholder="", **chosen)


def _typed(job: Job, visit: Visit, setting: Typed[Any], label: str, key: str) -> None:
    """The field keeps what was typed, even when the run had to use the default instead."""
    name, say = setting.name, job.words
    text = job.spec.settings.get(name, job.texts[name])
    is_typing = text not in setting.options or st.session_state.get("typing") == key
    if setting.options:

        def choose(option: str) -> None:
            st.session_state["typing"] = key if option == _TYPED else None
            if option != _TYPED:
                visit.change({name: option})

        shown = {option: say(f"setting.{name}.{option}") for option in setting.options} | {_TYPED: say("web.typed")}
        chosen = bound(key, _TYPED if is_typing else text, choose)
        st.selectbox(label, shown, format_func=shown.__getitem__, help=help_for(job, setting), **chosen)
    if is_typing:
        st.text_input(
            label,
            help=help_for(job, setting),
            placeholder=help_for(job, setting),
            label_visibility="collapsed" if setting.options else "visible",
            **bound(
                f"{key}-text",
                "" if text in setting.options else text,
                lambda typed: visit.change({name: typed.strip() or (None if setting.options else "")}),
            ),
        )
