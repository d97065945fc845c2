"""Folders of dependencies made of links to the user's, for where those cannot be mounted.

Each is a real folder, so an installer that runs there replaces links and leaves the user's packages alone.
"""

import os
import re
import shlex
import shutil
from pathlib import Path

TOOL_CACHES = frozenset((".cache", ".tmp", ".vite", ".vite-temp", ".vitest", ".astro"))
_IGNORE_ALL = "# Splashdeck lends these from your own checkout.\n*\n"
_PATH_FILES = ("*.pth", "*.egg-link", "__editable__*.py", "_editable_*.py")
_PYTHON_SCRIPT = re.compile(rb"#!(.*\n'''exec')?.*python")


def link_modules(source: Path, seen: Path, target: Path, top: Path, original: Path) -> None:
    """`source` is `original`, in the checkout `top`, and will be found at `seen`."""
    _make_ignored(target)
    _link_entries(source, seen, target, top, original)


def _link_entries(source: Path, seen: Path, target: Path, top: Path, original: Path) -> None:
    for entry in source.iterdir():
        name = entry.name
        if name in TOOL_CACHES or name == ".gitignore":
            continue
        if entry.is_symlink():
            # A workspace's link, which stays relative and so leads to the new checkout's own package.
            goal = Path(os.path.normpath(original / entry.readlink()))
            (target / name).symlink_to(os.path.relpath(goal, original) if goal.is_relative_to(top) else entry.resolve())
        elif entry.is_file():
            shutil.copy(entry, target / name)
        elif name == ".bin" or name.startswith("@"):
            (target / name).mkdir()
            _link_entries(entry, seen / name, target / name, top, original / name)
        else:
            (target / name).symlink_to(seen / name)


def thin_environment(source: Path, target: Path, top: Path, root: Path) -> None:
    """A virtual environment with the packages of `source`, whose editable installs lead to `root` and not to `top`."""
    _make_ignored(target)
    if not (source / "pyvenv.cfg").is_file():
        # Conda's. Its programs cannot be moved, so the import path has to do.
        (target / "bin").symlink_to(source / "bin")
        return
    shutil.copyfile(source / "pyvenv.cfg", target / "pyvenv.cfg")
    in_top = re.compile(re.escape(bytes(top)) + rb"(?=[/'\"\r\n]|$)")
    for packages in source.glob("lib/*/site-packages"):
        (own := target / packages.relative_to(source)).mkdir(parents=True)
        # Python reads these in order of name, and reads none in a folder that one of them adds.
        (own / "00-lent.pth").write_bytes(bytes(packages) + b"\n")
        for file in (file for pattern in _PATH_FILES for file in packages.glob(pattern) if file.is_file()):
            (own / file.name).write_bytes(in_top.sub(lambda _: bytes(root), file.read_bytes()))
    (programs := target / "bin").mkdir()
    for program in source.glob("bin/*"):
        if _is_python_script(program):
            run = shlex.join(map(str, (programs / "python", program)))
            (programs / program.name).write_bytes(os.fsencode(f'#!/bin/sh\nexec {run} "$@"\n'))
            (programs / program.name).chmod(0o755)
        elif "activate" not in program.name.lower():
            (programs / program.name).symlink_to(program)
    activation = f'export VIRTUAL_ENV={shlex.quote(str(target))}\nexport PATH="$VIRTUAL_ENV/bin:$PATH"\n'
    (programs / "activate").write_bytes(os.fsencode(activation))


def _is_python_script(program: Path) -> bool:
    if not program.is_file():
        return False
    with program.open("rb") as file:
        return _PYTHON_SCRIPT.match(file.read(4096)) is not None


def _make_ignored(folder: Path) -> None:
    folder.mkdir(parents=True)
    (folder / ".gitignore").write_text(_IGNORE_ALL)


def is_of_links(folder: Path) -> bool:
    mark = folder / ".gitignore"
    return mark.is_file() and mark.stat().st_size == len(_IGNORE_ALL) and mark.read_bytes() == _IGNORE_ALL.encode()
