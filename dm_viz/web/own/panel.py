"""The way in and out for a learner's data: the sidebar's buttons, and the dialog that they open."""

from functools import partial

import streamlit as st

from dm_viz.export.results import data_table, result_table
from dm_viz.intake import Options
from dm_viz.intake.limits import MAX_MEGABYTES
from dm_viz.lesson.job import Job
from dm_viz.text.words import Words
from dm_viz.web.answers import workers
from dm_viz.web.own import preview, sheet
from dm_viz.web.own.preview import Draft, say_text
from dm_viz.web.session import Own, Session, current
from dm_viz.web.widgets import bound

WAYS = ("upload", "paste", "table")


def buttons(session: Session, job: Job) -> None:
    say = job.words
    asked = st.button(say("own.open"), key="own-open", width="stretch")
    with st.container(horizontal=True, gap="xsmall", wrap=False, key="own-more"):
        editing = st.button(say("own.edit"), key="own-edit", width="stretch", disabled=not job.has_data)
        with st.popover(say("own.download"), width="stretch", disabled=not job.has_data):
            for name, make, off in (("data", data_csv, False), ("result", result_csv, bool(job.stopped))):
                file, label = f"{job.page.name}-{name}.csv", say(f"own.download.{name}")
                st.download_button(
                    label, partial(make, session), file, "text/csv", on_click="ignore", type="tertiary", disabled=off
                )
    if asked or editing:
        way = st.session_state.get("way", "table")
        st.session_state["way"] = "table" if editing else "upload" if way == "table" else way
        st.session_state["opened"] = st.session_state.get("opened", 0) + 1
        st.dialog(say("own.title"), width="large")(_dialog)()


def data_csv(session: Session) -> bytes:
    return data_table(session.job()).encode("utf-8-sig")


def result_csv(session: Session) -> bytes:
    return workers().call(result_table, session.job().spec).encode("utf-8-sig")


def _dialog() -> None:
    session = current()
    job, way = session.job(), st.session_state["way"]
    say, kinds = job.words, job.lesson.takes.kinds
    with st.container(horizontal=True, vertical_alignment="center"):
        st.segmented_control(
            say("own.way"),
            WAYS,
            required=True,
            format_func=lambda way: say(f"own.way.{way}"),
            label_visibility="collapsed",
            **bound("own-way", way, partial(st.session_state.__setitem__, "way")),
        )
        say_text(say.sentences(*(say(f"own.takes.{kind}") for kind in kinds)), "hint")
    if way == "table":
        sheet.show(session, job)
        return
    draft: Draft = st.session_state.setdefault(f"draft-{way}", Draft())
    source, shown = st.columns([3, 7], gap="medium")
    with source:
        _upload(draft, say) if way == "upload" else _paste(draft, say, say(f"own.form.{kinds[0]}"))
    reading = preview.show(draft, job.lesson.takes, say, source, shown)
    if st.button(say("own.use"), type="primary", disabled=reading is None, key="own-use") and reading:
        session.use_own(Own(reading.data, reading.notes))
        st.rerun()


def _upload(draft: Draft, say: Words) -> None:
    def chosen() -> None:
        file = st.session_state["own-file"]
        draft.content, draft.name, draft.options = file and file.getvalue(), file.name if file else "", Options()

    with st.container(key=f"own-drop-{say.lang}"):
        st.file_uploader(
            say("own.file", limit=MAX_MEGABYTES), key="own-file", on_change=chosen, max_upload_size=MAX_MEGABYTES
        )


def _paste(draft: Draft, say: Words, sample: str) -> None:
    def typed(text: str) -> None:
        draft.content, draft.options = text.encode(errors="replace") or None, Options(encoding="utf-8")

    text = bound("own-text", (draft.content or b"").decode(), typed)
    st.text_area(say("own.text"), height=170, placeholder=sample, **text)
    # The field reports when the focus leaves it, so this button need do nothing.
    st.button(say("own.read"), key="own-read")
