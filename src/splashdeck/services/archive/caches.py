"""The only files that archiving discards: ignored folders that a tool made, marked as its own, and will make again."""

import asyncio
import os
from pathlib import Path

from splashdeck.git.command import Git

_TAG = b"Signature: 8a477f597d28d172789f06886806bc55"
_INSTALLERS_MARKS = (".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml")
_IN_A_VENV = ("pyvenv.cfg", "bin", "lib", "lib64", "include", "share", "etc", ".gitignore", ".lock", "CACHEDIR.TAG")


async def caches_in(git: Git) -> list[str]:
    """As paths from the top, where `git` is. If git cannot say what it ignores, there are none."""
    reply = await git.attempt("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    folders = [] if reply.code else [path[:-1] for path in os.fsdecode(reply.output).split("\0") if path.endswith("/")]
    return await asyncio.to_thread(lambda: [path for path in folders if _is_cache(git.folder / path)])


def _is_cache(folder: Path) -> bool:
    try:
        # A package that is being worked on may have been cloned into it.
        return _is_marked(folder) and not any(".git" in (*inner, *names) for _, inner, names in os.walk(folder))
    except OSError:
        return False


def _is_marked(folder: Path) -> bool:
    match folder.name:
        case "node_modules":
            return (folder.parent / "package.json").is_file() and any((folder / m).exists() for m in _INSTALLERS_MARKS)
        case ".venv" | "venv":
            return (folder / "pyvenv.cfg").is_file() and all(entry.name in _IN_A_VENV for entry in folder.iterdir())
        case "__pycache__":
            return all(file.suffix == ".pyc" and file.is_file() for file in folder.iterdir())
        case "target":
            return (folder.parent / "Cargo.toml").is_file() and _is_tagged(folder)
        case ".pytest_cache" | ".mypy_cache" | ".ruff_cache":
            return _is_tagged(folder)
        case _:
            return False


def _is_tagged(folder: Path) -> bool:
    if not (tag := folder / "CACHEDIR.TAG").is_file():
        return False
    with tag.open("rb") as file:
        return file.read(len(_TAG)) == _TAG
