"""What goes between the browser and the app."""

from collections.abc import Callable, Iterable, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias
from urllib.parse import parse_qsl

from dm_viz.app.lazy import lazy
from dm_viz.app.own import Own
from dm_viz.recording.record import notes
from dm_viz.spec.job import Note
from dm_viz.spec.links import KEPT, LARGEST_KEPT, inflated, language_of, unpacked
from dm_viz.text.words import InputError, Lang, Phrase, Words
from dm_viz.views.traces import Json

Given: TypeAlias = Mapping[str, Any]
OnProgress: TypeAlias = Callable[[int], None]
"""Hears how far a piece of work has got. It may raise an error to call the work off."""


class Missing(Exception):
    """The browser has to send these things, and ask again."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names


@dataclass(frozen=True, eq=False)
class Thing:
    """A file or a data set that the browser has sent. A data set that the browser does not have either is empty."""

    content: bytes

    @lazy
    def own(self) -> Own:
        return Own(unpacked(self._text, LARGEST_KEPT), self._text)

    @lazy
    def json_size(self) -> int:
        return len(inflated(self._text, LARGEST_KEPT))

    @property
    def _text(self) -> str:
        return self.content.decode(errors="replace") or KEPT


@dataclass(frozen=True)
class Request:
    page: str
    """A lesson's name, "lecture", or "" for the gallery."""
    query: str = ""
    lang: Lang = "en"
    """For an address that names no language."""
    ask: str = "screen"
    given: Given = field(default_factory=dict)
    things: MutableMapping[str, Thing] = field(default_factory=dict)
    """What this learner has sent, by name. It is a cache: anything in it may be gone by the next request."""
    room: Callable[[], Sequence[str]] = tuple
    """The addresses at which others in the room can reach the host."""

    @property
    def parameters(self) -> dict[str, str]:
        return dict(parse_qsl(self.query, keep_blank_values=True))

    @property
    def say(self) -> Words:
        return Words(language_of(self.parameters, self.lang) or self.lang)

    def need(self, names: Iterable[str]) -> None:
        if lacking := [name for name in dict.fromkeys(names) if name not in self.things]:
            raise Missing(lacking)

    def thing(self, name: str) -> Thing:
        self.need([name])
        return self.things[name]

    def keep(self, own: Own) -> Json:
        """For the browser to store. Keeping it here too spares sending it straight back."""
        self.things[own.digest] = Thing(own.text.encode())
        return {"digest": own.digest, "kind": own.data.kind, "text": own.text}


@dataclass(frozen=True)
class Work:
    """A recording or a file. It may take long, so the host chooses where and when it is made."""

    key: str
    """Work with the same key has the same result."""
    make: Callable[[OnProgress], bytes]
    """Can be pickled. Raises an InputError if there is no result."""
    say: Words
    is_public: bool = False
    """It holds nothing of the learner's, so its result may be kept for others."""
    preview: Callable[[], Json | None] | None = None
    """The frame on display, if that can be drawn quickly."""
    progress: Callable[[int], Phrase] = lambda count: Phrase("web.working", round=Phrase("round", n=count))
    notes: Sequence[Note] = ()
    """To be told with a refusal."""
    stopped: InputError | None = None
    """Why there is no need to try."""

    def refusal(self, error: InputError) -> list[Json]:
        return notes([*self.notes, Note(error.message, error.fixes, "problem")], self.say)


@dataclass(frozen=True)
class Reply:
    head: Json
    works: Sequence[Work] = ()
    """Their results follow the head, the first ones first."""
