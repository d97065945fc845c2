"""The other machine that `--host` has turned this command to, if any.

Its paths mean nothing here, and its word is no reason to run, open or write anything here.
"""

import os
import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from splashdeck.model.problems import usage
from splashdeck.system.paths import full_path


@dataclass
class _Choice:
    name: str | None = None
    home: str = "~"
    """Known once a connection is open."""


far = _Choice()


def daemons_path(path: Path, flag: str = "its path") -> str:
    """A folder that the user named, for the daemon. On a host, a relative one begins at the home there, as for scp."""
    if far.name is None:
        return full_path(path)
    if path == Path() or path.parts[0] == "..":
        hint = f"Name a folder there with {flag}, from its root or its home. Run: splashdeck projects list"
        raise usage(f"The present folder is on this machine, not on {far.name}.", hint)
    return str(PurePosixPath(far.home, *path.parts[path.parts[0] == "~" :]) if not path.root else path.as_posix())


def resolved(path: Path, flag: str = "its path") -> str:
    """To compare with what the daemon has stored. The links of a host cannot be followed from here."""
    return os.path.realpath(full_path(path)) if far.name is None else daemons_path(path, flag)


def require_here(what: str, hint: str) -> None:
    if far.name is not None:
        raise usage(f"{what} works only on this machine, not with --host {far.name}.", hint)


def file_name(given: str) -> str:
    """One that a daemon gave. A host's can be no path, and no name that a program here would take for its own."""
    return given if far.name is None else f"{far.name}-{re.sub(r'[^A-Za-z0-9_-]+', '-', given)[:100]}"


def with_host(text: str, *, sure: bool) -> str:
    """Advice to run a command must not lead to this machine. Unless `sure` that it is advice, it must look so."""
    if far.name is None:
        return text
    if sure:
        text = re.sub(r"\b([Rr]un): (?!splashdeck (?!stop))", rf"\1 on {far.name}: ", text)
    named = r"(?<![\w/.-])splashdeck (?!--host|hosts |stop|update|setup|serve)"
    shape = "(?=[a-z-])" if sure else r"(?:(?<=[Rr]un: splashdeck )|(?=(?:[a-z]+ |--resume ){1,2}[0-9a-f]{10}\b))"
    return re.sub(named + shape, f"splashdeck --host {far.name} ", text)
