"""Tool caches that a confined program can write, while the user's own stay as they are."""

import contextlib
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from splashdeck.system.paths import home_of
from splashdeck.system.sandbox.confinement import Confinement, Mount, real

_READ_IN_PLACE = ("GOMODCACHE", "CARGO_HOME", "COREPACK_HOME")
"""Builds read their dependencies from these, so an empty one is no use without the network."""
_ONLY_IF_PRESENT = ("npm_config_store_dir", "YARN_CACHE_FOLDER")
"""npm warns of the first, and the second would move a cache that a project commits."""


def with_caches(
    confinement: Confinement, env: Mapping[str, str], *, overlays: bool
) -> tuple[Confinement, dict[str, str]]:
    """Each cache gets an overlay, which keeps it warm, or else a variable that names an empty one."""
    own = confinement.private / "caches"
    own.mkdir(exist_ok=True)
    mounts, variables = [], {}
    ruled = real((*confinement.writable, *confinement.hidden, *(mount.target for mount in confinement.mounts)))
    for variable, usual in _caches(env).items():
        (cache,) = real([Path(env.get(variable) or env.get(variable.upper()) or usual)])
        if any(cache.is_relative_to(path) for path in ruled):
            continue
        if overlays and cache.is_dir() and not os.path.ismount(cache):
            mounts.append(Mount(cache, cache, overlay=True))
        elif confinement.network or variable not in _READ_IN_PLACE or not cache.is_dir() or _is_used(own / variable):
            if variable in _ONLY_IF_PRESENT and not cache.is_dir():
                continue
            variables[variable] = str(own / variable)
            if variable == "CARGO_HOME" and not (own / variable).is_symlink():
                with contextlib.suppress(OSError):
                    (own / variable).mkdir()
                    (own / variable / "config.toml").symlink_to(cache / "config.toml")
    return replace(confinement, writable=(*confinement.writable, own), mounts=(*mounts, *confinement.mounts)), variables


def _caches(env: Mapping[str, str]) -> dict[str, Path]:
    home = home_of(env)
    cache = Path(env.get("XDG_CACHE_HOME") or home / ".cache")
    return {
        "npm_config_cache": home / ".npm",
        "npm_config_store_dir": Path(env.get("XDG_DATA_HOME") or home / ".local/share", "pnpm/store"),
        "YARN_CACHE_FOLDER": cache / "yarn",
        "YARN_GLOBAL_FOLDER": home / ".yarn/berry",
        "COREPACK_HOME": cache / "node/corepack",
        "BUN_INSTALL_CACHE_DIR": home / ".bun/install/cache",
        "UV_CACHE_DIR": cache / "uv",
        "PIP_CACHE_DIR": cache / "pip",
        "GOCACHE": cache / "go-build",
        "GOMODCACHE": Path(env.get("GOPATH", "").partition(os.pathsep)[0] or home / "go", "pkg/mod"),
        "CARGO_HOME": home / ".cargo",
    }


def _is_used(cache: Path) -> bool:
    return any(entry.name != "config.toml" for entry in cache.glob("*"))
