"""Folders of dependencies made of links to the user's, for where those cannot be mounted.

Each is a real folder, so an installer that runs there replaces links and leaves the user's packages alone.
"""

import os
import shlex
import shutil
from pathlib import Path

from splashdeck.system import venvs
from splashdeck.system.files import has_link_at, link_to
from splashdeck.system.spellings import slashed

TOOL_CACHES = frozenset((".cache", ".tmp", ".vite", ".vite-temp", ".vitest", ".astro"))
_IGNORE_ALL = "# Splashdeck lends these from your own checkout.\n*\n"
_LONG_PATH = "\\\\?\\"
"""How the target of a junction begins."""
_PATH_FILES = ("*.pth", "*.egg-link", "__editable__*.py", "_editable_*.py")


def link_modules(source: Path, seen: Path, target: Path, top: Path, original: Path) -> None:
    """`source` is `original`, in the checkout `top`, and will be found at `seen`."""
    _make_ignored(target)
    _link_entries(source, seen, target, top, original)


def _link_entries(source: Path, seen: Path, target: Path, top: Path, original: Path) -> None:
    for entry in source.iterdir():
        name = entry.name
        if name in TOOL_CACHES or name == ".gitignore":
            continue
        if has_link_at(entry):
            # A workspace's link, which stays relative and so leads to the new checkout's own package.
            goal = Path(os.path.normpath(original / str(entry.readlink()).removeprefix(_LONG_PATH)))
            link_to(
                target / name, Path(os.path.relpath(goal, original)) if goal.is_relative_to(top) else entry.resolve()
            )
        elif entry.is_file():
            shutil.copy(entry, target / name)
        elif name == ".bin" or name.startswith("@"):
            (target / name).mkdir()
            _link_entries(entry, seen / name, target / name, top, original / name)
        else:
            link_to(target / name, seen / name)


def thin_environment(source: Path, target: Path, top: Path, root: Path) -> None:
    """A virtual environment with the packages of `source`, whose editable installs lead to `root` and not to `top`."""
    _make_ignored(target)
    if not (source / "pyvenv.cfg").is_file():
        # Conda's. Its programs cannot be moved, so the import path has to do.
        link_to(target / venvs.PROGRAMS, source / venvs.PROGRAMS)
        return
    shutil.copyfile(source / "pyvenv.cfg", target / "pyvenv.cfg")
    for packages in source.glob(venvs.PACKAGES):
        (own := target / packages.relative_to(source)).mkdir(parents=True)
        # Python reads these in order of name, and reads none in a folder that one of them adds.
        (own / "00-lent.pth").write_bytes(bytes(packages) + b"\n")
        for file in (file for pattern in _PATH_FILES for file in packages.glob(pattern) if file.is_file()):
            (own / file.name).write_bytes(venvs.moved(file.read_bytes(), top, root))
    (programs := target / venvs.PROGRAMS).mkdir()
    for program in (source / venvs.PROGRAMS).glob("*"):
        if name := venvs.script_name(program):
            run = shlex.join(map(slashed, (programs / venvs.PYTHON_NAME, program)))
            (programs / name).write_bytes(os.fsencode(f'#!/bin/sh\nexec {run} "$@"\n'))
            (programs / name).chmod(0o755)
        elif "activate" not in program.name.lower():
            link_to(programs / program.name, program)
    # The shell's own spelling of the folder has no drive, whose colon would split the PATH.
    own_programs = f'$(cd "$VIRTUAL_ENV" && pwd)/{venvs.PROGRAMS}'
    activation = f'export VIRTUAL_ENV={shlex.quote(str(target))}\nexport PATH="{own_programs}:$PATH"\n'
    (programs / "activate").write_bytes(os.fsencode(activation))


def _make_ignored(folder: Path) -> None:
    folder.mkdir(parents=True)
    (folder / ".gitignore").write_bytes(_IGNORE_ALL.encode())


def is_of_links(folder: Path) -> bool:
    mark = folder / ".gitignore"
    return mark.is_file() and mark.stat().st_size == len(_IGNORE_ALL) and mark.read_bytes() == _IGNORE_ALL.encode()
