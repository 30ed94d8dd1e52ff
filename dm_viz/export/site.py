"""Every lesson as a static site, which needs only a file server or a disk.

index.html  LANG/index.html        the gallery
LANG/LESSON/index.html             the first example; the others are NAME.html, and the scenes try-NAME.html
shared/                            Plotly, the player and the styles, once
"""

import json
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from html import escape
from itertools import groupby, product, repeat
from pathlib import Path
from typing import NamedTuple

from dm_viz.export.document import document, stylesheet, tag
from dm_viz.export.formats import save
from dm_viz.export.offline import Clip, masthead, stage, styles, typeface
from dm_viz.export.outline import credit
from dm_viz.lesson import catalog
from dm_viz.lesson.catalog import Page
from dm_viz.lesson.lesson import Try
from dm_viz.lesson.loading import load_job
from dm_viz.lesson.tries import cover_spec, example_names, example_title, try_spec
from dm_viz.player import files
from dm_viz.recording.opening import try_place
from dm_viz.recording.record import notes, recording
from dm_viz.recording.solve import solve
from dm_viz.spec.job import Note
from dm_viz.spec.request import RunSpec
from dm_viz.text.words import LANGUAGES, Lang, Phrase, Words
from dm_viz.views.svg import svg

_TO_CHINESE = '<script>if (navigator.language.startsWith("zh")) location.replace("zh/index.html")</script>'


class Listed(NamedTuple):
    """One page of a lesson."""

    file: str
    title: str
    spec: RunSpec
    scene: Try | None = None


def write_site(folder: Path, lessons: Sequence[str] = ()) -> int:
    """These lessons, or all. Files of the same names are replaced, and none is removed. Returns how many pages."""
    chosen = {catalog.page(name).name for name in lessons}
    pages = [page for page in catalog.pages() if page.name in chosen or not chosen]
    save(folder / "shared/player.js", _loader())
    save(folder / "shared/site.css", styles() + stylesheet("site.css"))
    shutil.copyfile(files.plotly(), folder / "shared/plotly.min.js")
    save(folder / "index.html", _gallery(pages, "en", "", _TO_CHINESE))
    for lang in LANGUAGES:
        save(folder / lang / "index.html", _gallery(pages, lang, "../"))
    names, langs = zip(*product((page.name for page in pages), LANGUAGES), strict=True)
    with ProcessPoolExecutor() as pool:
        return 1 + len(LANGUAGES) + sum(pool.map(_write_lesson, repeat(folder), names, langs))


def _loader() -> str:
    """A page on disk can neither import a file nor read a style sheet, as the player must to capture its typeface."""
    return (
        "const add = (tag, more) => document.head.append(Object.assign(document.createElement(tag), more));\n"
        f'add("style", {{textContent: {json.dumps(typeface())}}});\n'
        f'add("script", {{type: "importmap", textContent: {json.dumps(files.import_map())}}});\n'
    )


def _page(title: str, lang: Lang, top: str, path: str, head: str, body: str) -> str:
    """`top` leads from the page to the top of the site, and `path` from a language's folder to the page."""
    languages = "".join(
        tag("a", name, href=f"{top}{other}/{path}", hreflang=other, lang=other)
        for other, name in LANGUAGES.items()
        if other != lang
    )
    home = tag("a", "DMViz", href=f"{top}{lang}/index.html", title=Words(lang)("site.lessons"))
    shared = f'<link rel="stylesheet" href="{top}shared/site.css"><script src="{top}shared/player.js"></script>'
    return document(title, lang, shared + head, f'<header class="dm-brand">{home}{languages}</header>{body}')


def _gallery(pages: Sequence[Page], lang: Lang, top: str, head: str = "") -> str:
    say = Words(lang)
    parts = [tag("h1", say("home.title")), tag("p", say("site.lead", count=len(pages)))]
    for family, members in groupby(pages, lambda page: page.family):
        cards = "".join(
            f'<a href="{top}{lang}/{page.name}/index.html#play">'
            f'<img src="{top}{lang}/{page.name}/cover.svg" alt="" loading="lazy">'
            f"{tag('b', page.words(lang)('title'))}{tag('span', page.words(lang)('summary'))}</a>"
            for page in members
        )
        parts.append(f'{tag("h2", say(f"family.{family}"))}<div class="dm-cards">{cards}</div>')
    return _page("DMViz", lang, top, "index.html", head, f'<main class="dm-gallery">{"".join(parts)}</main>')


def _entries(page: Page, lang: Lang) -> Iterator[Listed]:
    for at, name in enumerate(example_names(page)):
        yield Listed(
            f"{name if at else 'index'}.html", example_title(page, name, lang), RunSpec(page.name, name, {}, lang)
        )
    for scene in page.lesson.tries:
        yield Listed(
            f"try-{scene.name}.html", page.words(lang)(f"try.{scene.name}"), try_spec(page, scene, lang), scene
        )


def _write_lesson(site: Path, name: str, lang: Lang) -> int:
    page, folder = catalog.page(name), site / lang / name
    say, entries = page.words(lang), list(_entries(page, lang))
    head = '<script src="../../shared/plotly.min.js" defer></script>'
    head += '<script type="module">import "dmviz/standalone.js";</script>'
    for entry in entries:
        run = solve(load_job(entry.spec))
        recorded = recording(run)
        if entry.scene:
            recorded["notes"][:0] = notes([Note(Phrase(f"try.{entry.scene.name}.watch"), tone="hint")], say)
        scene = Clip(recorded, try_place(page, entry.scene) if entry.scene else 0)
        main = f"<main>{masthead(say('title'), say('summary'), _about(say))}{stage([scene])}</main>"
        body = _menu(entries, entry, say, credit(run.job)) + main
        title = f"{say('export.title', lesson=say('title'), data=entry.title)} · DMViz"
        save(folder / entry.file, _page(title, lang, "../../", f"{name}/{entry.file}", head, body))
    cover = solve(load_job(cover_spec(page, lang)))
    save(folder / "cover.svg", svg(cover.picture(cover.steps[-1])[:1], bare=True))
    return len(entries)


def _menu(entries: Sequence[Listed], current: Listed, say: Words, credited: str) -> str:
    def link(entry: Listed) -> str:
        href = f"{entry.file}#play" if entry.scene and entry.scene.play else entry.file
        return tag("a", entry.title, href=href, aria_current="page" if entry is current else "false")

    examples, scenes = ("".join(link(e) for e in entries if bool(e.scene) == kind) for kind in (False, True))
    lists = f"{tag('h2', say('site.examples'))}{examples}{tag('h2', say('web.try'))}{scenes}"
    return f'<nav class="dm-menu" aria-label="{escape(say("site.examples"))}">{lists}{tag("p", credited)}</nav>'


def _about(say: Words) -> str:
    parts = "".join(
        f"<section>{tag('h2', title)}{tag('p', say.raw(f'about.{part}'))}</section>"
        for part, title in say.under("web.about.").items()
    )
    return tag("button", say("web.about"), popovertarget="dm-about") + (
        f'<div id="dm-about" popover tabindex="0"><div>{parts}</div></div>'
    )
