"""The entry in the user's menu of applications. Packages take its text from here too."""

import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from splashdeck import __version__
from splashdeck.desktop import NAME, icon
from splashdeck.installation.machine import Machine
from splashdeck.installation.server import this_server
from splashdeck.model.problems import failed, refused, usage

ARGUMENTS = ("desktop", "--from-menu")
SUMMARY = "One deck for all your coding agents"
_MARK = "Made by splashdeck desktop --install-launcher"
_SHORTCUT = (
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK_FILE); "
    "$link.TargetPath = $env:LINK_TARGET; $link.Arguments = $env:LINK_ARGUMENTS; $link.IconLocation = $env:LINK_ICON; "
    "$link.Description = $env:LINK_MARK; $link.WindowStyle = 7; $link.Save()"
)


def _exec_word(word: str) -> str:
    """Quoted for the Exec key, then escaped as any value is."""
    if not re.fullmatch(r"[\w/.=+-]+", word):
        word = '"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"'
    return word.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")


def desktop_entry(command: Sequence[str]) -> str:
    return (
        "[Desktop Entry]\n"
        "Type=Application\n"
        f"Name={NAME}\n"
        f"Comment={SUMMARY}\n"
        f"Exec={' '.join(map(_exec_word, (*command, *ARGUMENTS)))}\n"
        "Icon=splashdeck\n"
        "Terminal=false\n"
        "Categories=Development;\n"
        "Keywords=agent;Claude;Codex;Gemini;\n"
        "StartupWMClass=splashdeck\n"
    )


def info_plist() -> bytes:
    return plistlib.dumps(
        {
            "CFBundleName": NAME,
            "CFBundleIdentifier": "splashdeck.desktop",
            "CFBundleExecutable": NAME,
            "CFBundleIconFile": "splashdeck.icns",
            "CFBundlePackageType": "APPL",
            "CFBundleShortVersionString": __version__,
            "NSHighResolutionCapable": True,
        }
    )


def _places(env: Mapping[str, str], platform: str) -> list[Path]:
    """The entry, which bears the mark, and then what goes with it."""
    if platform == "win32":
        roaming = Path(env.get("APPDATA") or Path(env["HOME"], "AppData/Roaming"))
        return [roaming / f"Microsoft/Windows/Start Menu/Programs/{NAME}.lnk"]
    if platform == "darwin":
        app = Path(env["HOME"], f"Applications/{NAME}.app/Contents")
        return [app / "MacOS" / NAME, app / "Info.plist", app / "Resources/splashdeck.icns"]
    share = given if (given := Path(env.get("XDG_DATA_HOME", ""))).is_absolute() else Path(env["HOME"], ".local/share")
    return [share / "applications/splashdeck.desktop", share / "icons/hicolor/scalable/apps/splashdeck.svg"]


def installed(env: Mapping[str, str], platform: str = sys.platform) -> Path | None:
    """The entry, if `install` made it: not a package's, nor the user's own."""
    entry = _places(env, platform)[0]
    mark = _MARK.encode("utf-16-le" if platform == "win32" else "utf-8")
    return entry if entry.is_file() and mark in entry.read_bytes() else None


def install(machine: Machine, platform: str = sys.platform) -> Path:
    places, server = _places(machine.env, platform), this_server(machine.data, machine.env)
    entry, program = places[0], server.command[:-1]
    if not installed(machine.env, platform) and os.path.lexists(entry):
        raise refused(f"{entry} is there already, and this command did not make it.", "Move it away first.")
    # A menu has none of the shell's variables.
    settings = [f"{name}={value}" for name, value in server.env.items()]
    command = ["/usr/bin/env", *settings, *program] if settings else list(program)
    try:
        for place in places:
            place.parent.mkdir(parents=True, exist_ok=True)
        if platform == "win32":
            _make_shortcut(entry, program, machine.env)
        elif platform == "darwin":
            entry.write_text(f"#!/bin/sh\n# {_MARK}\nexec {shlex.join([*command, *ARGUMENTS])}\n", encoding="utf-8")
            entry.chmod(0o755)
            places[1].write_bytes(info_plist())
            shutil.copyfile(icon("icns"), places[2])
        else:
            entry.write_text(f"# {_MARK}\n{desktop_entry(command)}", encoding="utf-8")
            shutil.copyfile(icon("svg"), places[1])
    except OSError as error:
        raise usage(f"Cannot write {error.filename}: {error.strerror}.", "Check its folder's permissions.") from None
    return entry


def _make_shortcut(entry: Path, program: Sequence[str], env: Mapping[str, str]) -> None:
    given = {
        "LINK_FILE": str(entry),
        "LINK_TARGET": program[0],
        "LINK_ARGUMENTS": subprocess.list2cmdline([*program[1:], *ARGUMENTS]),
        "LINK_ICON": str(icon("ico")),
        "LINK_MARK": _MARK,
    }
    shell = Path(env.get("SYSTEMROOT", "C:/Windows"), "System32/WindowsPowerShell/v1.0/powershell.exe")
    made = subprocess.run([shell, "-NoProfile", "-Command", _SHORTCUT], env={**env, **given}, capture_output=True)
    if made.returncode:
        raise failed(f"PowerShell could not make {entry}.", detail=made.stderr.decode(errors="replace"))


def remove(env: Mapping[str, str], platform: str = sys.platform) -> Path | None:
    if not (entry := installed(env, platform)):
        return None
    try:
        if platform == "darwin":
            shutil.rmtree(entry.parents[2])
        for place in reversed(_places(env, platform)):
            place.unlink(missing_ok=True)
    except OSError as error:
        raise usage(f"Cannot remove {error.filename}: {error.strerror}.", "Check its folder's permissions.") from None
    return entry
