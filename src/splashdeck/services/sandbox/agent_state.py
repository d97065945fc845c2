"""A worker's own folders: what it may write there, and what would later run outside the sandbox and so is guarded."""

import contextlib
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from splashdeck.model.agents import Agent
from splashdeck.system.paths import write_private
from splashdeck.system.places import places
from splashdeck.system.sandbox.unheld import not_mountable

_STEERING = re.compile(r"(settings|config|mcp|hooks|plugins)([._-].*)?|.*\.(sh|py|js|mjs|cjs|ts)")
_MOST_ENTRIES = 200
_MOST_COPIED_BYTES = 16 << 20


@dataclass(frozen=True)
class AgentState:
    writable: tuple[Path, ...]
    guarded: tuple[Path, ...]
    throwaway: tuple[Path, ...]
    sockets: tuple[Path, ...]
    """Its other processes listen on them, outside the sandbox."""


def state_for(agent: Agent, env: Mapping[str, str]) -> AgentState:
    throwaway, guarded = places(agent.throwaway, env), places(agent.guarded, env)
    writable = tuple(path for path in places(agent.state_folders, env) if path not in (*throwaway, *guarded))
    entries = [entry for folder in writable for entry in _entries(folder)]
    found = [entry for entry in entries if _STEERING.fullmatch(entry.name) or _is_program(entry)]
    below = [inner for entry in entries for inner in _entries(entry)]
    sockets = tuple(entry for entry in (*entries, *below) if _is_socket(entry))
    steering = (path for path in dict.fromkeys((*guarded, *found)) if path not in throwaway)
    return AgentState(writable, tuple(steering), throwaway, sockets)


def make_missing(agent: Agent, env: Mapping[str, str], *, guarded_too: bool) -> None:
    """Only what exists can be mounted. Of files, only settings are made: another, though empty, may mask one."""
    own = places(agent.state_folders, env)
    for path in own:
        with contextlib.suppress(OSError):
            if not path.suffix:
                path.mkdir(mode=0o700, parents=True)
    kept = set(own) - set(places(agent.throwaway, env))
    for path in places((*agent.guarded, *agent.throwaway), env) if guarded_too else ():
        if any(folder in path.parents for folder in kept) and not os.path.lexists(path):
            with contextlib.suppress(OSError):
                if path.suffix and _STEERING.fullmatch(path.name):
                    write_private(path, b"{}\n" if path.suffix == ".json" else b"")
                elif not (path.suffix or path.name.startswith(".")):
                    path.mkdir(mode=0o700, parents=True)


def copy_folder(source: Path, target: Path) -> None:
    """In place of an overlay. A very large file is left out, for the agent to fetch again."""

    def too_large(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if Path(folder, name).lstat().st_size > _MOST_COPIED_BYTES]

    target.mkdir(parents=True)
    with contextlib.suppress(OSError):
        shutil.copytree(source, target, symlinks=True, ignore=too_large, dirs_exist_ok=True)


def unheld(agent: Agent, env: Mapping[str, str]) -> dict[Path, Path | None]:
    """What is guarded, but cannot be held by a mount: a link, with where it leads, or a file that is not there."""
    state = state_for(agent, env)
    inside = (path for path in (*state.guarded, *state.throwaway) if path.parent in state.writable)
    return not_mountable(inside)


def _entries(folder: Path) -> Iterator[Path]:
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        yield from (Path(entry.path) for entry, _ in zip(entries, range(_MOST_ENTRIES), strict=False))


def _is_program(path: Path) -> bool:
    with contextlib.suppress(OSError):
        if path.is_file() and os.access(path, os.X_OK):
            with path.open("rb") as file:
                return file.read(4).startswith((b"#!", b"\x7fELF"))
    return False


def _is_socket(path: Path) -> bool:
    with contextlib.suppress(OSError):
        return path.is_socket()
    return False
