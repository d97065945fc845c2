"""How this Splashdeck is installed, and how to start it again."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

PYTHON = (sys.executable, "-I" if sys.flags.isolated else "-P")
"""Runs our own code. No module of the present folder stands in for one of ours, nor, in a bundle, any of the user's."""


@dataclass(frozen=True)
class Bundle:
    """A release that brings its own Python. `packaging/` makes them."""

    kind: str
    """archive, appimage, deb, pkg or setup"""
    folder: Path

    @classmethod
    def around(cls, prefix: Path) -> "Bundle | None":
        marker = prefix / "splashdeck-bundle"
        return cls(marker.read_text(encoding="utf-8").strip(), prefix.parent) if marker.is_file() else None

    @property
    def command(self) -> Path:
        # An AppImage unpacks each of its versions beside the last.
        folder = self.folder.with_name("current") if self.kind == "appimage" else self.folder
        return folder / "bin" / ("splashdeck.exe" if os.name == "nt" else "splashdeck")


def lasting_command() -> tuple[str, ...]:
    """`splashdeck`, for another program's settings: it needs no PATH, and still holds after an update."""
    if bundle := Bundle.around(Path(sys.prefix)):
        return (str(bundle.command),)
    # Not resolved: a virtual environment's Python is a link to one that lacks its packages.
    script = Path(sys.executable).with_name("splashdeck")
    return (str(script),) if os.access(script, os.X_OK) else (*PYTHON, "-m", "splashdeck")
