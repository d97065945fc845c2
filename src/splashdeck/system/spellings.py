"""The many ways to write one path, on Windows and macOS most of all."""

import os
import re
import sys
import unicodedata
from collections.abc import Iterable
from pathlib import Path, PurePath, PureWindowsPath

_DEVICE = re.compile(r"(?i)(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[1-9¹²³]) *(\..*)?")
_DATA_VOLUME = re.compile(r"^/system/volumes/data(?=/)")
"""On macOS all of the user's files are here too, by no link that could be resolved."""
SEPARATORS = tuple({"/", os.sep})
GIT_OPTIONS = ("-c", "core.longpaths=true") if sys.platform == "win32" else ()
"""A worktree's paths are longer than the user's own, and may pass Windows' 260 characters."""
GIT_CORE = {"win32": "filemode = false\nsymlinks = false\n", "darwin": "precomposeunicode = true\n"}.get(
    sys.platform, ""
)
"""What `git init` finds out about the usual disk, for a repository that we write ourselves."""


def why_unfit(given: str, folders: Iterable[PurePath]) -> str | None:
    """Why a path from outside must not even be looked up. It may lead to the network shares that `folders` are on."""
    return why_unfit_on_windows(given, folders) if sys.platform == "win32" else None


def why_unfit_on_windows(given: str, folders: Iterable[PurePath]) -> str | None:
    path = PureWindowsPath(given)
    if given.replace("/", "\\").startswith(("\\\\", "\\??\\")):
        # To look at a share is to sign in to its host.
        if not path.drive or path.drive.casefold() not in {folder.drive.casefold() for folder in folders}:
            return "it names a device or another machine"
    elif path.drive and not path.root:
        return f"it depends on the present folder of drive {path.drive}"
    for name in path.parts[bool(path.anchor) :]:
        if ":" in name:
            return "a colon names a stream within a file"
        if _DEVICE.fullmatch(name):
            return f"{name} is the name of a device"
        if name != ".." and name.endswith((".", " ")):
            return "Windows drops a dot or a space at the end of a name"
    return None


def is_full(text: str) -> bool:
    return os.path.isabs(text) and (sys.platform != "win32" or bool(Path(text).drive))  # noqa: PTH117 - for speed


def slashed(path: PurePath | str) -> str:
    """As git, the API and the pages write a path within a folder."""
    return str(path).replace(os.sep, "/")


def git_bytes(path: PurePath | str) -> bytes:
    return os.fsencode(slashed(path))


def below(path: str, folder: PurePath | str) -> str:
    """For showing: from the folder if it lies there, and else as it is."""
    lead = f"{slashed(folder)}/"
    return slashed(path)[len(lead) :] if slashed(path).startswith(lead) else path


def folded(path: PurePath | str) -> str:
    """The same for all spellings that some disk takes for one: of case, of accents and of separators."""
    return _DATA_VOLUME.sub("", unicodedata.normalize("NFD", slashed(path).casefold()))


def path_of_url(url: str) -> str:
    """What a `file:` URL names on this machine, whichever host it gives."""
    from urllib.parse import unquote, urlsplit

    path = unquote(urlsplit(url).path)
    return str(Path(re.sub(r"^/(?=[A-Za-z]:)", "", path))) if sys.platform == "win32" else path
