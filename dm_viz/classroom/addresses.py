"""The forms in which a link is handed out."""

import ipaddress
from collections.abc import Sequence
from html import escape
from urllib.parse import urlsplit

import segno


def offered(link: str, room: Sequence[str]) -> list[str]:
    """The link; but first, if only this machine can open it, the same at each of its addresses in the `room`."""
    parts = urlsplit(link)
    port = f":{parts.port}" if parts.port else ""
    return [*(parts._replace(netloc=host + port).geturl() for host in room if is_private(link)), link]


def is_private(link: str) -> bool:
    host = urlsplit(link).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def frame(link: str, title: str) -> str:
    """HTML that shows the player alone on another page."""
    source = escape(f"{link}{'&' if '?' in link else '?'}embed=true")
    return f'<iframe src="{source}" title="{escape(title)}" width="100%" height="660" allow="fullscreen"></iframe>'


def qr_code(link: str) -> str:
    """SVG; or nothing for a link of more than 2,953 bytes, which no code holds."""
    try:
        code = segno.make_qr(link, error="l")
    except segno.DataOverflowError:
        return ""
    return code.svg_inline(omitsize=True, light="#fff", border=3, svgclass=None, lineclass=None)
