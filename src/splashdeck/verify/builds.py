"""Spares Cargo from compiling a project's dependencies again, where the user has compiled them."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from splashdeck.model.toml import parse_toml

_LOCK = "Cargo.lock"
_PROFILE = "target/debug"


def seed_cargo(top: Path, root: Path, files: Iterable[str]) -> list[Path]:
    """Gives the folders of `top` that must lie under a throw-away layer in `root`, at the same path.

    Cargo uses nothing there that has no fingerprint, and gets those of downloaded crates alone. So whatever is the
    project's own is compiled from the snapshot.
    """
    layers = []
    for folder in (Path(file).parent for file in files if file.rpartition("/")[2] == _LOCK):
        built, target = top / folder / _PROFILE, root / folder / _PROFILE
        places = [folder / _PROFILE / name for name in ("deps", "build")]
        if os.path.lexists(target.parent) or not all((top / place).is_dir() for place in places):
            continue
        try:
            crates = parse_toml((top / folder / _LOCK).read_text(encoding="utf-8")).get("package", [])
            own = {crate["name"] for crate in crates if "source" not in crate}
            downloaded = {crate["name"] for crate in crates} - own
            for entry in (built / ".fingerprint").iterdir():
                if entry.name.rpartition("-")[0] in downloaded:
                    shutil.copytree(entry, target / ".fingerprint" / entry.name)
        except (OSError, ValueError, KeyError):
            continue  # the user's own build is under way, or its lock file is in conflict
        layers += places if downloaded else []
    return layers
