"""The files of a release: their names and their sums."""

import hashlib
import platform
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VERSION = re.search(r'__version__ = "(.+)"', (ROOT / "src/splashdeck/__init__.py").read_text())[1]
ENDINGS = {
    "linux-x86_64": (".tar.gz", ".deb", ".AppImage"),
    "linux-aarch64": (".tar.gz", ".deb", ".AppImage"),
    # No Intel Macs: cryptography, which the MCP SDK needs, has no wheel for them.
    "macos-arm64": (".tar.gz", ".pkg"),
    "windows-x86_64": (".zip", "-setup.exe"),
}
WHEEL, SOURCE = f"splashdeck-{VERSION}-py3-none-any.whl", f"splashdeck-{VERSION}.tar.gz"
SYSTEM = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)
MACHINE = platform.machine().lower().replace("amd64", "x86_64")
HERE = f"{SYSTEM}-{MACHINE}"


def name_of(ending, target=HERE):
    return f"splashdeck-{VERSION}-{target}{ending}"


def all_names():
    return [WHEEL, SOURCE, *(name_of(ending, target) for target, endings in ENDINGS.items() for ending in endings)]


def digest(file):
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def sum_line(file):
    """As bytes, since `sha256sum -c` would take Windows's line end for a part of the name."""
    return f"{digest(file)}  {file.name}\n".encode()


def sum_file(file):
    return file.with_name(f"{file.name}.sha256")


def require_sum(file):
    if not sum_file(file).is_file() or sum_file(file).read_bytes() != sum_line(file):
        sys.exit(f"{file} does not match {sum_file(file).name}. Build it again.")


def run(*command, **options):
    """A failure names the program alone, since an argument may be a secret."""
    try:
        done = subprocess.run([str(part) for part in command], check=False, **options)
    except FileNotFoundError:
        sys.exit(f"This needs {command[0]}, which was not found.")
    if done.returncode:
        sys.exit(f"{command[0]} exited with {done.returncode}.")
    return done.stdout


def output(*command, **options):
    return run(*command, stdout=subprocess.PIPE, encoding="utf-8", **options)
