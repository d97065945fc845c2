"""What a failed check may have lacked for being run apart from the user's checkout."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from splashdeck.model.dependencies import NOT_INSTALLED, USE_SETUP, WAY_ON
from splashdeck.model.preparation import PROJECT_FILE
from splashdeck.model.verdicts import NOT_FOUND
from splashdeck.model.words import some_of

_NO_NETWORK = re.compile(
    r"Network is unreachable|name resolution|Name or service not known|nodename nor servname|Could not resolve host"
    r"|\bENOTFOUND\b|EAI_AGAIN|ENETUNREACH|ECONNREFUSED|Connection refused|dial tcp|dns error"
    r"|Couldn't connect to server",
    re.IGNORECASE,
)
_NO_WRITE = re.compile(r"Read-only file system|\bEROFS\b|Operation not permitted", re.IGNORECASE)
_NO_FILE = re.compile(r"No such file|cannot open|ENOENT|Cannot find module|not found", re.IGNORECASE)
_FULL_PATH = re.compile(r"(?<![\w.:/~-])/[^\s'\"`:,()]{1,1000}")
_MOST_PATHS = 50
_NO_DOWNLOAD = re.compile(r"ENOTCACHED|GOPROXY=off|--offline|offline mode|[Nn]etwork (connectivity is|was) disabled")
_NO_DEPENDENCY = re.compile(
    r"No module named|Cannot find (module|package) ['\"][^./]|Failed to resolve import \"[^./]|Failed to spawn"
    rf"|: (command )?not found|{_NO_DOWNLOAD.pattern}"
)
_DEPENDENCY_LIST = re.compile(
    r"(^|/)(pyproject\.toml|setup\.(py|cfg)|requirements[^/]*\.(txt|in)|Pipfile|package(-lock)?\.json|pnpm-lock\.yaml"
    r"|go\.mod|Cargo\.toml|[^/]+\.lock)$"
)
# Every shell has these, and many messages speak of them.
_UNREMARKABLE = {"PWD", "OLDPWD", "SHLVL", "DEBUG", "ERROR", "INFO", "NAME", "HOST", "COLUMNS", "LINES"}
_IN_CHECKS = "under [checks] in config.toml"


@dataclass(frozen=True)
class Lacks:
    variables: Collection[str] = ()
    """The user's, which the check did not get."""
    network: bool = False
    writing: bool = False
    is_setup: bool = False
    has_setup: bool = False
    changed: Sequence[str] = ()
    """The files in which the tree differs from the base."""
    withheld: Sequence[str] = ()
    """Folders of dependencies that the agent may have edited."""
    is_out_of_sight: Callable[[Path], bool] = lambda path: False
    """Whether a file that it missed is there, outside the sandbox."""


def hint_for(command: str, code: int, output: str, lacks: Lacks) -> str:
    if not code:
        return ""
    hints = []
    named = {*re.findall(r"\$\{?(\w+)", command), *re.findall(r"\b[A-Z][A-Z0-9_]{3,}\b", output)} - _UNREMARKABLE
    # It did get what it lists with a value, from the shell or the sandbox if not from the user.
    named -= set(re.findall(r"^(\w+)=.", output, re.MULTILINE))
    if variables := sorted(named.intersection(lacks.variables)):
        key = "setup_env" if lacks.is_setup else "env"
        hints.append(f"It did not get {some_of(tuple(variables))}: to pass a variable, add it to `{key}` {_IN_CHECKS}.")
    missed = [path for line in output.splitlines() if _NO_FILE.search(line) for path in _FULL_PATH.findall(line)]
    if unseen := next((path for path in missed[:_MOST_PATHS] if lacks.is_out_of_sight(Path(path))), None):
        hints.append(f"The sandbox hides {unseen}: to show it, add it to `readable` under [sandbox] in config.toml.")
    elif not lacks.is_setup and (code == NOT_FOUND or _NO_DEPENDENCY.search(output)):
        hints.append(_about_dependencies(code, output, lacks))
    if lacks.network and _NO_NETWORK.search(output):
        hints.append(
            "Checks have no network, and cannot reach this machine's servers: download in `setup`, or set"
            f" `network = true` {_IN_CHECKS}."
        )
    if lacks.writing and _NO_WRITE.search(output):
        hints.append(
            "It can write only to its checkout and $TMPDIR: to allow a folder, add it to `writable` under"
            " [sandbox] in config.toml."
        )
    return " ".join(filter(None, hints))


def _about_dependencies(code: int, output: str, lacks: Lacks) -> str:
    if lacks.withheld:
        folders = some_of(tuple(lacks.withheld))
        return f"Your {folders} changed while the agent could write there, so checks need their own: {USE_SETUP}."
    if not lacks.has_setup and (lists := tuple(filter(_DEPENDENCY_LIST.search, lacks.changed))):
        return f"This work changes {some_of(lists)}, but {NOT_INSTALLED}. {WAY_ON}"
    if lacks.has_setup and not (lacks.network and _NO_DOWNLOAD.search(output)):
        return f"Checks have what `setup` in {PROJECT_FILE} installs, and borrow no dependencies from your checkout."
    if lacks.network and _NO_DOWNLOAD.search(output):
        return f"Checks cannot download dependencies. Install them in your own checkout, or {USE_SETUP}."
    if code == NOT_FOUND:
        return (
            "Check its name, and the PATH that Splashdeck was started with. Of your ignored files, checks see only"
            " virtual environments and node_modules."
        )
    return ""
