"""The user's own editor and browser."""

import subprocess
import sys
from collections.abc import Mapping

from splashdeck.system.executables import APART, EDITOR, SHELL
from splashdeck.system.far import far


def editor_of(env: Mapping[str, str]) -> str:
    return env.get("VISUAL") or env.get("EDITOR") or EDITOR


def editing(editor: str, path: str) -> list[str]:
    """An editor is a shell command, as for git."""
    return [SHELL, "-c", f'{editor} "$1"', "sh", path]


def has_display(env: Mapping[str, str]) -> bool:
    return sys.platform != "linux" or any(map(env.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def window_engine() -> str:
    """pywebview's name for what draws the desktop window here."""
    return {"darwin": "cocoa", "win32": "edgechromium"}.get(sys.platform, "qt")


def has_browser(env: Mapping[str, str]) -> bool:
    """With no display, `webbrowser` would take the terminal over with a text browser."""
    return has_display(env) or bool(env.get("BROWSER"))


def opens_links(env: Mapping[str, str]) -> bool:
    """For a link that the daemon gave. A host's is only shown: it may name a program or a port of this machine."""
    return far.name is None and has_browser(env)


def open_aside(link: str, env: Mapping[str, str]) -> subprocess.Popen[bytes]:
    """In a process with no terminal, since browsers write to theirs. It exits with 1 if none could be opened."""
    script = "import sys, webbrowser; sys.exit(not webbrowser.open(sys.argv[1]))"
    nowhere = subprocess.DEVNULL
    command = (sys.executable, "-I", "-c", script, link)
    return subprocess.Popen(command, env=env, stdin=nowhere, stdout=nowhere, stderr=nowhere, **APART)
