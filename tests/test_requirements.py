"""requirements.txt says the same as pyproject.toml."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent


def by_name(lines):
    return {need.name: need.specifier for need in map(Requirement, lines)}


PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
DECLARED = by_name(PROJECT["dependencies"])
LINES = (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
PINNED = by_name(line for line in LINES if line and not line.startswith("#"))


def test_both_files_name_the_same_packages():
    assert PINNED.keys() == DECLARED.keys()


def test_each_pin_is_one_version_within_the_declared_range():
    for name, (pin,) in PINNED.items():
        assert pin.operator == "==", name
        assert pin.version in DECLARED[name], name
