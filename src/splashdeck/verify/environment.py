"""Which of the user's variables a check or its setup gets."""

import fnmatch
import functools
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from splashdeck.system.secret_shapes import holds_a_secret

_TOOLCHAINS = """
    PATH HOME USER LOGNAME SHELL TERM TZ TZDIR LANG LANGUAGE LC_* LOCALE_ARCHIVE CI NO_COLOR XDG_CONFIG_* XDG_DATA_*
    GIT_CONFIG_NOSYSTEM GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM GIT_EXEC_PATH SOURCE_DATE_EPOCH SPLASHDECK_DEPTH
    ASDF_* MISE_* NIX_* HOMEBREW_PREFIX HOMEBREW_CELLAR SDKMAN_* PROTO_* PIXI_*
    PYTHON* PYTEST_* PYENV_* VIRTUAL_ENV CONDA* MAMBA_* UV_* PIP_* PIPENV_* POETRY_* PDM_* HATCH_* TOX* WORKON_HOME
    MYPYPATH DJANGO_SETTINGS_MODULE SETUPTOOLS_SCM_* *_NUM_THREADS CUDA_*
    NODE_* NVM_* FNM_* VOLTA_* PNPM_HOME COREPACK_* BUN_INSTALL DENO_* PLAYWRIGHT_BROWSERS_PATH CYPRESS_CACHE_FOLDER
    PUPPETEER_* CHROME_BIN
    GOROOT GOPATH GOBIN GOFLAGS GOOS GOARCH GOAMD64 GOARM* GOENV* GOEXPERIMENT GODEBUG GOMAXPROCS GOTOOLCHAIN
    GO111MODULE GOCACHE GOMODCACHE GOPRIVATE GONO* GOWORK CGO_*
    CARGO_* RUSTUP_* RUST_* RUSTC RUSTFLAGS RUSTDOCFLAGS
    JAVA_* JDK_* JENV_* GRADLE_* MAVEN_* M2_HOME KOTLIN_HOME ANDROID_* CLASSPATH DOTNET_* NUGET_PACKAGES
    RBENV_* RUBY* GEM_HOME GEM_PATH BUNDLE_PATH BUNDLE_GEMFILE BUNDLE_APP_CONFIG PERL5LIB MIX_* OPAM* R_LIBS* JULIA_*
    CC CXX CPP FC AR LD CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CPATH *_INCLUDE_PATH *LIBRARY_PATH PKG_CONFIG_* CMAKE_*
    SDKROOT DEVELOPER_DIR MACOSX_DEPLOYMENT_TARGET
    SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERNAME USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA
    PROGRAMDATA PROGRAMFILES* PROGRAMW6432 COMMONPROGRAM* PROCESSOR_* NUMBER_OF_PROCESSORS PSMODULEPATH MSYSTEM
    VCINSTALLDIR VCTOOLS* VSINSTALLDIR VSCMD_* WINDOWSSDK* LIBPATH
    SSL_CERT_* *_CA_BUNDLE GIT_SSL_CAINFO
"""
_DOWNLOADS = """
    HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy
    PIP_* UV_INDEX* UV_DEFAULT_INDEX UV_EXTRA_INDEX_URL POETRY_HTTP_BASIC_* npm_config_* NPM_CONFIG_* YARN_*
    COREPACK_NPM_* GOPROXY GOSUMDB GOINSECURE CARGO_HTTP_* CARGO_REGISTRIES_*_INDEX
"""
_SHARED_BUILDS = ("CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR", "PYTHONPYCACHEPREFIX")
OFFLINE = {"GOPROXY": "off", "CARGO_NET_OFFLINE": "true", "UV_OFFLINE": "1", "npm_config_offline": "true"}
"""With these, a tool uses its cache at once, where it would first wait for the network."""


@functools.lru_cache
def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, patterns)) or "(?!)")


def filtered(env: Mapping[str, str], more: Sequence[str], *, network: bool, setup: bool = False) -> dict[str, str]:
    """`more` are the user's own patterns, which pass even secrets. So do a package index's settings, for setup."""
    wanted = _any_of(*more, *(_DOWNLOADS.split() if setup else ()))
    usual = _any_of(*_TOOLCHAINS.split(), *(_DOWNLOADS.split() if network else ()))
    return {
        name: value
        for name, value in env.items()
        if wanted.match(name) or (usual.match(name) and name not in _SHARED_BUILDS and not holds_a_secret(name, value))
    }


def relocated(env: Mapping[str, str], old: Path, new: Path | None) -> dict[str, str]:
    """With each path below `old` now below `new`, or else left out."""
    found = dict(env)
    for name, value in env.items():
        if str(old) in value and name not in ("HOME", "USERPROFILE"):
            parts = []
            for part in value.split(os.pathsep):
                if not Path(part).is_relative_to(old):
                    parts.append(part)
                elif new:
                    parts.append(str(new / Path(part).relative_to(old)))
            found[name] = os.pathsep.join(parts)
            if not parts:
                del found[name]
    return found


def leading(env: Mapping[str, str], name: str, folders: Iterable[Path]) -> dict[str, str]:
    """With `folders` at the start of a search path."""
    parts = [*map(str, folders), *filter(None, env.get(name, "").split(os.pathsep))]
    return {**env, name: os.pathsep.join(dict.fromkeys(parts))} if parts else dict(env)
