"""The variables that checks run with."""

import os
from collections.abc import Mapping
from pathlib import Path


def check_environment(env: Mapping[str, str], original: Path, checkout: Path, subfolder: Path) -> dict[str, str]:
    """The caller's, but Python must import the snapshot's code, where an editable install points at the user's."""
    places = [Path(place) for place in env.get("PYTHONPATH", "").split(os.pathsep) if place]
    moved = [checkout / place.relative_to(original) for place in places if place.is_relative_to(original)]
    folder = checkout / subfolder
    if any((folder / name).is_file() for name in ("pyproject.toml", "setup.py", "setup.cfg")):
        holds_packages = any(folder.glob("src/**/*.py")) and not (folder / "src/__init__.py").exists()
        moved.append(folder / "src" if holds_packages else folder)
    return {**env, "PYTHONPATH": os.pathsep.join(map(str, [*moved, *places]))} if moved else dict(env)
