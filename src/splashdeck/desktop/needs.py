"""What the window needs of this machine, and what to do where that is lacking."""

import importlib.util
import re
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from splashdeck.model.problems import DeckError, blocked, failed
from splashdeck.system.desktop import has_display, window_engine
from splashdeck.system.executables import which
from splashdeck.system.program import Bundle

_OR_BROWSER = "The same workbench opens in a browser with: splashdeck web"
_DEBIAN = {
    "libasound.so.2": "libasound2",
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    **dict.fromkeys(("libnss3.so", "libnssutil3.so", "libsmime3.so"), "libnss3"),
    **dict.fromkeys(("libnspr4.so", "libplc4.so", "libplds4.so"), "libnspr4"),
}
"""The packages that are not named after their library by Debian's rule."""


def has_extra() -> bool:
    return all(map(importlib.util.find_spec, ("webview", "PySide6") if window_engine() == "qt" else ("webview",)))


def require_extra() -> None:
    if not has_extra():
        cause = "this package of Splashdeck leaves out" if Bundle.around(Path(sys.prefix)) else "is not installed"
        raise blocked(
            f"The window needs the extra `desktop`, which {cause}.",
            f'In a clone of Splashdeck, run: uv tool install --force ".[desktop]"\n{_OR_BROWSER}',
        )


def require_display(env: Mapping[str, str]) -> None:
    if not has_display(env):
        raise blocked(
            "There is no display for a window: neither DISPLAY nor WAYLAND_DISPLAY is set.",
            "Over SSH, run `splashdeck web --no-open` and open its link through a tunnel. Or run: splashdeck",
        )


def missing_libraries(env: Mapping[str, str]) -> list[str]:
    """Qt's own message blames libxcb-cursor, whichever is missing."""
    qt, ldd = importlib.util.find_spec("PySide6"), which("ldd")
    if not (qt and qt.origin and ldd):
        return []
    root = Path(qt.origin).with_name("Qt")
    parts = [root / "plugins/platforms/libqxcb.so", root / "lib/libQt6WebEngineCore.so.6"]
    listed = subprocess.run([ldd, *parts], env={**env, "LC_ALL": "C"}, capture_output=True, text=True, check=False)
    return sorted(set(re.findall(r"(\S+) => not found", listed.stdout)))


def _package(library: str) -> str:
    name, _, version = library.lower().partition(".so.")
    return _DEBIAN.get(library) or f"{name}{'-' * name[-1].isdigit()}{version}"


def explain(said: str, missing: list[str], log: Path) -> DeckError:
    """Why the window's process failed, from what it wrote."""
    if missing:
        packages = " ".join(dict.fromkeys(map(_package, missing)))
        return blocked(
            f"The window needs system libraries that are missing: {', '.join(missing)}.",
            f"On Debian or Ubuntu, run: sudo apt install {packages}\n{_OR_BROWSER}",
        )
    if re.search(r"could not connect to display|Failed to create wl_display", said):
        hint = f"Check DISPLAY or WAYLAND_DISPLAY, and that the display is this user's.\n{_OR_BROWSER}"
        return blocked("The display does not answer.", hint)
    if re.search(r"No usable sandbox|without --no-sandbox|FATAL.*(credentials|zygote_host_impl_linux)\.cc", said):
        return blocked(
            "Chromium's sandbox cannot start: it needs an ordinary user, and user namespaces.",
            f"To open the window without it, set QTWEBENGINE_DISABLE_SANDBOX=1.\n{_OR_BROWSER}",
        )
    if "WebView2 Runtime is missing" in said:
        return blocked("The window needs Microsoft's WebView2 Runtime.", f"Install that.\n{_OR_BROWSER}")
    return failed("The window has failed. The agents go on working.", f"See {log}\n{_OR_BROWSER}")
