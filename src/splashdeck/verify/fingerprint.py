"""A digest of what a check's result depends on, beside its command and the tree."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from splashdeck.system import venvs
from splashdeck.system.files import has_link_at
from splashdeck.system.paths import home_of
from splashdeck.system.spellings import is_full
from splashdeck.verify.links import TOOL_CACHES

_CHOOSING_A_TOOLCHAIN = (".pyenv/version", ".tool-versions", ".config/mise/config.toml", ".rustup/settings.toml")
_TOOLCHAINS = (".pyenv/versions/*", ".rustup/toolchains/*", ".local")


def digest(facts: object, env: Mapping[str, str], installed: Iterable[Path], files: Iterable[Path]) -> str:
    """An installer adds or renames an entry near the top of its folder, so nothing deeper is looked at."""
    home, programs = home_of(env), [Path(part) for part in env.get("PATH", "").split(os.pathsep) if is_full(part)]
    prefixes = {*(folder.parent for folder in programs), *(p for pattern in _TOOLCHAINS for p in home.glob(pattern))}
    watched = {*files, *programs, *(home / name for name in _CHOOSING_A_TOOLCHAIN)}
    watched |= {folder for prefix in prefixes for folder in (*_python_packages(prefix), prefix / "lib/rustlib")}
    for folder in installed:
        holders = list(_python_packages(folder)) or [folder, *folder.glob("@*")]
        watched |= {entry for holder in holders for entry in holder.glob("*") if _tells_of_an_install(entry)}
    stamps = sorted((str(path), *_stamp(path)) for path in watched)
    return hashlib.sha256(ascii((facts, sorted(env.items()), stamps)).encode()).hexdigest()


def _python_packages(prefix: Path) -> Iterator[Path]:
    return prefix.glob(venvs.PACKAGES)


def _tells_of_an_install(entry: Path) -> bool:
    """A workspace's link leads to the user's own work, and a cache changes as tests run."""
    return entry.name not in (*TOOL_CACHES, "__pycache__") and not (has_link_at(entry) and entry.is_dir())


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        facts = path.stat()
    except OSError:
        return ()
    return facts.st_ino, facts.st_size, facts.st_mtime_ns
