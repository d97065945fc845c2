"""Makes Python import a checkout's own code, where an editable install points at the user's original."""

import os
from collections.abc import Mapping
from pathlib import Path


def importing_from(
    env: Mapping[str, str], original: Path, checkout: Path, folder: Path, *, flat: bool
) -> dict[str, str]:
    """`env` for work in `folder`, within `checkout`, a copy of `original`.

    `flat` covers packages at the project's root too. There, any script of the project's could hide a module from an
    agent that is itself written in Python.
    """
    places = [Path(place) for place in env.get("PYTHONPATH", "").split(os.pathsep) if place]
    moved = [checkout / place.relative_to(original) for place in places if place.is_relative_to(original)]
    if any((folder / name).is_file() for name in ("pyproject.toml", "setup.py", "setup.cfg")):
        if any(folder.glob("src/**/*.py")) and not (folder / "src/__init__.py").exists():
            moved.append(folder / "src")
        elif flat:
            moved.append(folder)
    return {**env, "PYTHONPATH": os.pathsep.join(map(str, [*moved, *places]))} if moved else dict(env)
