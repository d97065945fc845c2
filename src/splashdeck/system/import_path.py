"""Makes Python import a checkout's own code, where an editable install points at the user's original."""

import os
from collections.abc import Mapping
from pathlib import Path

PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")


def import_root(folder: Path) -> Path | None:
    """Where a Python project keeps its packages. None for any other folder."""
    if not any((folder / name).is_file() for name in PROJECT_FILES):
        return None
    return folder / "src" if any(folder.glob("src/**/*.py")) and not (folder / "src/__init__.py").exists() else folder


def importing_from(env: Mapping[str, str], original: Path, checkout: Path, folder: Path) -> dict[str, str]:
    """`env` for an agent in `folder`, within `checkout`, a copy of `original`.

    Packages at the project's root are left out. There, any script of the project's could hide a module from an agent
    that is itself written in Python.
    """
    places = [Path(place) for place in env.get("PYTHONPATH", "").split(os.pathsep) if place]
    moved = [checkout / place.relative_to(original) for place in places if place.is_relative_to(original)]
    if import_root(folder) == folder / "src":
        moved.append(folder / "src")
    return {**env, "PYTHONPATH": os.pathsep.join(map(str, [*moved, *places]))} if moved else dict(env)
