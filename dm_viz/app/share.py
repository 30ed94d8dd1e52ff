"""The Share dialog: the link and its QR code, the files, and the way into a lecture."""

from collections.abc import Sequence

from dm_viz.app import forms
from dm_viz.app.forms import Parts
from dm_viz.app.protocol import Reply, Request
from dm_viz.app.shown import Shown, read
from dm_viz.classroom import addresses
from dm_viz.classroom.lecture import LONGEST_CAPTION
from dm_viz.text.words import Words

EXPORTS = ("player", "print", "markdown")


def answer(request: Request) -> Reply:
    """Given `address`, the whole of it, and `scenes`, how many the lecture has."""
    shown = read(request)
    say = shown.job.words
    is_linkable = not shown.own or shown.own.fits_a_link
    links = offered(request.given["address"], request.room(), say) if is_linkable else []
    form = [] if shown.job.stopped else [*_files(shown), *_lecture(say, request.given["scenes"])]
    return Reply({"title": say("share"), "links": links, "form": form})


def offered(address: str, room: Sequence[str], say: Words) -> list[dict[str, str]]:
    links = []
    for link in addresses.offered(address, room):
        code = addresses.qr_code(link)
        is_shut = addresses.is_private(link) and not room
        note = say.sentences("" if code else say("share.long"), say("share.private") if is_shut else "")
        links.append({"link": link, "frame": addresses.frame(link, say("title")), "code": code, "note": note})
    return links


def _files(shown: Shown) -> Parts:
    say = shown.job.words
    keys = {"lesson": "share.save"} | {name: f"export.download.{name}" for name in EXPORTS}
    buttons = (
        forms.button(
            f"download-{name}", say(key), {"name": "download", "file": name}, help=say(f"{key}.help"), icon="download"
        )
        for name, key in keys.items()
    )
    return [
        forms.heading(say("share.files")),
        forms.text(say("share.first")) if shown.view == "compare" else None,
        forms.box("wrap", *buttons),
    ]


def _lecture(say: Words, scenes: int) -> Parts:
    hint = say("lecture.hint")
    caption = forms.field("line", "caption", say("lecture.caption"), "", placeholder=hint, longest=LONGEST_CAPTION)
    label = say("lecture.go", count=scenes) if scenes else say("lecture.open")
    return [
        forms.heading(say("lecture")),
        forms.box("inline", caption | {"look": "bare"}, forms.button("add-scene", say("lecture.add"), once=True)),
        forms.button("lecture", label, look="link", icon="forward"),
    ]
