"""What the server does besides running the pages: it serves our files and carries the app's requests."""

import gzip
import hashlib
import mimetypes
from functools import cache
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from dm_viz.app import lectures
from dm_viz.lesson import catalog
from dm_viz.lesson.loading import load_job
from dm_viz.lesson.tries import cover_spec
from dm_viz.paths import PACKAGE, PAGES
from dm_viz.player import files
from dm_viz.recording.solve import solve
from dm_viz.text.words import LANGUAGES, Lang
from dm_viz.views.svg import svg
from dm_viz.web.answers import answer


@cache
def version() -> str:
    """Changes with anything that is served, so that browsers may keep it all for ever."""
    paths = sorted(
        path
        for folder in (PACKAGE, PAGES)
        for ending in ("py", "js", "css", "toml")
        for path in folder.rglob(f"*.{ending}")
    )
    return hashlib.blake2b(b"".join(map(Path.read_bytes, [*paths, files.plotly()])), digest_size=6).hexdigest()


def address(name: str) -> str:
    """Relative to a page, so that it holds under any path prefix."""
    return f"./_dmviz/{version()}/{name}"


def routes() -> list[Route]:
    names = (*catalog.names(), lectures.PAGE, "")
    pages = (Route(f"{prefix}/{name}", _page) for prefix in ("", "/{prefix:path}") for name in names)
    replies = Route("/{prefix:path}_dmviz/reply", answer, methods=["POST"])
    return [replies, Route("/{prefix:path}_dmviz/{version}/{name:path}", _file), *pages]


def _page(request: Request) -> Response:
    """Only the gallery's address ends in a slash."""
    path = request.url.path
    if path.endswith("/") and path.strip("/") not in ("", st.get_option("server.baseUrlPath").strip("/")):
        return RedirectResponse(request.url.replace(path=path.rstrip("/")))
    return HTMLResponse(_page_html(), headers={"Cache-Control": "no-cache"})


@cache
def _page_html() -> str:
    """Streamlit's page, told where its server is, which it otherwise finds by failing, and what to fetch early.

    Its dialog about a lost connection would cover a run that can still be played. The app has its own message.
    """
    page = (Path(st.__file__).parent / "static" / "index.html").read_text(encoding="utf-8")
    settings = 'BACKEND_BASE_URL: new URL(".", location).href, HOST_CONFIG: { blockErrorDialogs: true }'
    server = f"<script>window.__streamlit = {{ {settings} }}</script>"
    early = "".join(f'<link rel="modulepreload" href="{address(name)}">' for name in _static())
    return page.replace("</title>", f"</title>{server}", 1).replace("</head>", f"{early}</head>", 1)


@cache
def _static() -> dict[str, Path]:
    modules = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.rglob("*.js")}
    return modules | {"plotly.js": files.plotly()}


@cache
def _covers() -> dict[str, tuple[str, Lang]]:
    return {f"covers/{name}.{lang}.svg": (name, lang) for name in catalog.names() for lang in LANGUAGES}


@cache
def gzipped(name: str) -> bytes:
    if name in _covers():
        lesson, lang = _covers()[name]
        run = solve(load_job(cover_spec(catalog.page(lesson), lang)))
        return gzip.compress(svg(run.picture(run.steps[-1])[:1], bare=True).encode())
    return gzip.compress(_static()[name].read_bytes(), 6)


def _file(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _static() and name not in _covers():
        return Response(status_code=404)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    # Windows' registry can give JavaScript a type that browsers refuse for modules.
    kind = "text/javascript" if name.endswith(".js") else mimetypes.types_map[".svg"]
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(gzipped(name), headers=headers | {"Content-Encoding": "gzip"}, media_type=kind)
    return Response(gzip.decompress(gzipped(name)), headers=headers, media_type=kind)
