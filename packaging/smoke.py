"""Installs built files as an ordinary user would, each in an empty home, and tries the product there (trial.py).

Only the Windows installer leaves the scratch folder, and only the macOS one needs sudo; both are removed afterwards.
Run as root on Linux, it becomes `nobody`.
"""

import argparse
import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from assets import ROOT, SYSTEM, output, require_sum, run
from bundle import HOME

TRIAL = Path(__file__).with_name("trial.py")
_FOR_DOWNLOADS = ("SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "HTTPS_PROXY")


@contextlib.contextmanager
def with_uv(source, scratch):
    """With an empty cache, and the newest dependencies that the project allows, as a user gets them."""
    kept = {name: os.environ[name] for name in _FOR_DOWNLOADS if name in os.environ}
    env = (os.environ if SYSTEM == "windows" else kept) | {"PATH": os.environ["PATH"], "HOME": str(scratch)}
    env |= {f"UV_{name}_DIR": str(scratch / name.lower()) for name in ("TOOL", "TOOL_BIN", "CACHE")}
    (scratch / ".gitconfig").write_text(f"[safe]\ndirectory = {(ROOT / '.git').as_posix()}\n")  # root's, for nobody
    run("uv", "--quiet", "tool", "install", "--python", sys.executable, source, env=env, cwd=scratch)
    yield "uv", shutil.which("splashdeck", path=scratch / "tool_bin"), ()


@contextlib.contextmanager
def unpacked(file, scratch):
    if file.suffix == ".zip":
        shutil.unpack_archive(file, scratch)
        yield "archive", scratch / "splashdeck/bin/splashdeck.exe", ()
        return
    run("tar", "-xzf", file, "-C", scratch)
    (scratch / "link").symlink_to("splashdeck/bin/splashdeck")
    run("chmod", "-R", "a-w", scratch / "splashdeck")
    yield "archive", scratch / "link", ()


@contextlib.contextmanager
def deb(file, scratch):
    """dpkg installs it in a root of its own, whose /opt only the trial sees."""
    output("apt-get", "--simulate", "--no-install-recommends", "install", file)
    root = scratch / "root"
    (root / "var/lib/dpkg").mkdir(parents=True)
    dpkg = ("dpkg", f"--root={root}", f"--log={scratch / 'log'}", "--force-not-root,depends,bad-path")
    output(*dpkg, "--install", file, stderr=subprocess.DEVNULL)
    yield "deb", root / "usr/bin/splashdeck", ("--ro-bind", root / "opt", "/opt")
    output(*dpkg, "--purge", "splashdeck", stderr=subprocess.DEVNULL)
    assert not list(root.rglob("*splashdeck*")), "Removing the package left files."


@contextlib.contextmanager
def appimage(file, scratch):
    """Extracted, since not every machine has FUSE. The trial deletes it after its first run, as the mount would end."""
    if file.suffix == ".squashfs":
        output("unsquashfs", "-dest", "squashfs-root", file, cwd=scratch)
    else:
        Path(shutil.copy(file, scratch)).chmod(0o755)
        output(scratch / file.name, "--appimage-extract", cwd=scratch)
    yield "appimage", scratch / "squashfs-root/AppRun", ()


@contextlib.contextmanager
def pkg(file, scratch):
    link = Path("/usr/local/bin/splashdeck")
    if Path(HOME).exists() or link.exists():
        sys.exit("Splashdeck is installed on this machine, and this would remove it.")
    run("sudo", "installer", "-pkg", file, "-target", "/")
    try:
        yield "pkg", link, ()
    finally:
        run("sudo", "rm", "-r", HOME, link)
        run("sudo", "pkgutil", "--forget", "dev.splashdeck.cli")


@contextlib.contextmanager
def setup(file, scratch):
    folder = Path(os.environ["LOCALAPPDATA"], "Programs/Splashdeck")
    if folder.exists():
        sys.exit("Splashdeck is installed on this machine, and this would remove it.")
    run(file, "/S")
    try:
        yield "setup", folder / "bin/splashdeck.exe", ()
    finally:
        # With _?= it does not return before it is done. That takes no quotes.
        subprocess.run(f'"{shutil.copy(folder / "uninstall.exe", scratch)}" /S _?={folder}', check=True)
    assert not folder.exists(), "The uninstaller left files."


def installing(what, scratch):
    if what == "git":
        return with_uv(f"git+{ROOT.as_uri()}", scratch)
    require_sum(file := Path(what).resolve())
    ways = {".deb": deb, ".AppImage": appimage, ".squashfs": appimage, ".pkg": pkg, ".exe": setup, ".whl": with_uv}
    is_source = file.name.count("-") == 1
    return (with_uv if is_source else ways.get(file.suffix, unpacked))(file, scratch)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", help="files in dist/, or `git` for this checkout's git URL")
    parser.add_argument("--agent", default="builtin", help="or a vendor's, once scripts/test has installed them")
    arguments = parser.parse_args()
    if SYSTEM == "linux" and os.geteuid() == 0:
        nobody = ("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
        os.execvp(nobody[0], [*nobody, "/usr/bin/python3", "-B", *sys.argv])
    for what in (file for file in arguments.files if not file.endswith(".sha256")):
        with tempfile.TemporaryDirectory(prefix="smoke é ") as folder:
            started = time.monotonic(), sum(os.times()[2:4])
            with installing(what, Path(folder).resolve()) as (kind, command, mounts):
                wall, cpu = time.monotonic() - started[0], sum(os.times()[2:4]) - started[1]
                print(f"{what}: installed in {wall:.1f} s, with {cpu:.1f} s of CPU", flush=True)
                offline = (ROOT / "scripts/offline", *mounts) if SYSTEM == "linux" else ()
                run(*offline, sys.executable, "-B", TRIAL, kind, command, arguments.agent, cwd=folder)


if __name__ == "__main__":
    main()
