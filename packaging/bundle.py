"""Lays out a bundle: conda-forge's Python with the wheel installed in it, which runs from any folder.

bin/            the two commands and nothing else, so that it can go on the PATH
python/         the interpreter, with `splashdeck-bundle`, which tells the product how it was installed
licences/
"""

import io
import json
import os
import shutil
import zipfile
from pathlib import Path

from assets import MACHINE, ROOT, SYSTEM, run

PYTHON = "3.13"
GLIBC, MACOS = "2.28", "14.0"
FILES = Path(__file__).with_name("files")
COMMANDS = {"splashdeck": "splashdeck", "splashdeck-agent": "splashdeck.agent"}
HOME = "/opt/splashdeck"
"""OpenSSL looks for its settings and certificates under the folder that it was installed for, wherever it then runs.
So that must be one where only root can write. Finding none there, our HTTP client takes the system's certificates."""

_UNUSED_PACKAGES = (
    *("pip", "setuptools", "wheel", "tk", "readline", "ncurses", "ld_impl", "zstd", "ca-certificates"),
    *("libgcc", "libgomp", "_openmp_mutex"),  # every Linux has its own libgcc_s
)
_UNUSED = (
    *("conda-meta", "etc", "include", "libs", "man", "share", "ssl", "Scripts", "Tools", "*-conda-*", "**/*.pdb"),
    *("lib/*.a", "lib/libpython*.so*", "lib/cmake", "lib/pkgconfig"),
    *("Library/include", "Library/lib", "Library/share", "Library/ssl", "Library/bin/*.exe"),
)
_UNUSED_MODULES = (
    *("test", "idlelib", "tkinter", "turtledemo", "ensurepip", "curses", "config-*", "*.orig", "site-packages/*"),
    *(f"lib-dynload/{name}*" for name in ("_tkinter", "readline", "_curses", "_test", "xx")),
)


def python_of(bundle):
    return bundle / ("python/python.exe" if SYSTEM == "windows" else "python/bin/python3")


def mark(bundle, kind):
    (bundle / "python/splashdeck-bundle").write_text(f"{kind}\n")


def remove(*paths):
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def lay_out(bundle, wheel):
    remove(bundle)
    prefix = bundle / "python"
    library = prefix / ("Lib" if SYSTEM == "windows" else f"lib/python{PYTHON}")
    run(
        *("micromamba", "create", "--quiet", "--yes", "--always-copy", "--no-pyc", "--prefix", prefix),
        *(() if SYSTEM == "windows" else ("--relocate-prefix", HOME)),
        *("--override-channels", "--channel", "conda-forge", f"python={PYTHON}"),
        env=os.environ | {"CONDA_OVERRIDE_GLIBC": GLIBC, "CONDA_OVERRIDE_OSX": MACOS} if SYSTEM != "windows" else None,
    )
    _write_commands(bundle, library)
    _trim(prefix, library, bundle / "licences")
    _install(bundle, library, wheel)
    mark(bundle, "archive")
    # Unchecked, since archives and installers do not all keep a file's time. Nothing else compiles a read-only copy.
    compiling = ("-qf", "--invalidation-mode", "unchecked-hash", "-x", "starter-suite", "-s", bundle)
    run(python_of(bundle), "-I", "-B", "-m", "compileall", *compiling, library)
    for path in (bundle, *bundle.rglob("*")):
        if not path.is_symlink():
            path.chmod(0o755 if path.is_dir() or path.stat().st_mode & 0o100 else 0o644)


def _write_commands(bundle, library):
    (bundle / "bin").mkdir()
    for name, module in COMMANDS.items():
        if SYSTEM == "windows":
            # The launcher that pip gives each script. A .cmd file would let cmd.exe read the arguments again.
            launcher, code = (library / "site-packages/pip/_vendor/distlib/t64.exe").read_bytes(), io.BytesIO()
            with zipfile.ZipFile(code, "w") as archive:
                archive.writestr("__main__.py", f"from {module}.__main__ import main\nmain()\n")
            line = b"#!<launcher_dir>\\..\\python\\python.exe -I\n"
            (bundle / f"bin/{name}.exe").write_bytes(launcher + line + code.getvalue())
        else:
            (command := bundle / "bin" / name).write_text((FILES / "command").read_text().replace("@MODULE@", module))
            command.chmod(0o755)


def _trim(prefix, library, licences):
    """Keeps what runs the product, with the licences of that."""
    licences.mkdir()
    shutil.copy(ROOT / "LICENSE", licences / "splashdeck")
    lines = []
    for package in (json.loads(file.read_bytes()) for file in sorted(prefix.glob("conda-meta/*.json"))):
        is_unused = package["name"].startswith(_UNUSED_PACKAGES)
        if not is_unused or (SYSTEM, package["name"]) == ("windows", "pip"):
            lines.append(f"{package['name']} {package['version']}: {package['license']}\n")
            for texts in (
                Path(package["link"]["source"], "info/licenses"),
                prefix / "share/licenses" / package["name"],
            ):
                if texts.is_dir():
                    shutil.copytree(texts, licences / package["name"], dirs_exist_ok=True)
        if is_unused:
            remove(*(prefix / file for file in package["files"]))
    (licences / "README").write_text((FILES / "licences.txt").read_text() + "".join(lines))
    remove(*(path for pattern in _UNUSED for path in prefix.glob(pattern)))
    remove(*(path for pattern in _UNUSED_MODULES for path in library.glob(pattern)))
    remove(*(path for path in prefix.glob("bin/*") if path.name not in ("python3", f"python{PYTHON}")))
    remove(*prefix.rglob("__pycache__"))
    for path in sorted(prefix.rglob("*"), reverse=True):
        if not path.exists() or (path.is_dir() and not any(path.iterdir())):
            remove(path)
    if SYSTEM == "linux":
        run("strip", "--strip-debug", prefix / f"bin/python{PYTHON}", *library.glob("lib-dynload/*.so"))


def _install(bundle, library, wheel):
    # Elsewhere the window is the system's own web view. On Linux it is Qt, several times the size of all the rest.
    wanted = f"splashdeck{'' if SYSTEM == 'linux' else '[desktop]'} @ {wheel.as_uri()}"
    oldest = {
        "linux": f"{MACHINE}-manylinux_{GLIBC.replace('.', '_')}",
        "macos": "aarch64-apple-darwin",
        "windows": "x86_64-pc-windows-msvc",
    }
    packages = library / "site-packages"
    run(
        *("uv", "pip", "install", "--quiet", "--python", python_of(bundle), "--target", packages, "--link-mode=copy"),
        *("--python-platform", oldest[SYSTEM], "--constraints", "constraints.txt", wanted),
        cwd=ROOT,
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": MACOS},
    )
    # Each of these names a folder of the machine that built it.
    remove(packages / "bin", packages / ".lock", *packages.glob("splashdeck-*.dist-info/direct_url.json"))
