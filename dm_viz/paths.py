"""Where the lessons, the assets and the server's settings are: bundled in a wheel, at the top of a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parent
ROOT = PACKAGE / "_bundle" if (PACKAGE / "_bundle").is_dir() else PACKAGE.parent
PAGES = ROOT / "pages"
PAGES_PACKAGE = ".".join(PAGES.relative_to(PACKAGE.parent).parts)
"""A wheel has no top-level `pages`, since a user's own project may well have one."""
ASSETS = ROOT / "assets"
SERVER_SETTINGS = ROOT / ".streamlit" / "config.toml"
PLAYER = PACKAGE / "player"
