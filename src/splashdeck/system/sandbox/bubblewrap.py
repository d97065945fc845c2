"""A confinement as bubblewrap's arguments: layers of mounts over a read-only view of the host."""

import contextlib
import hashlib
import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from splashdeck.system.files import set_mode
from splashdeck.system.paths import home_of
from splashdeck.system.sandbox.confinement import Confinement, Mount, real
from splashdeck.system.sandbox.credentials import without_secrets

ISOLATED = ("--unshare-pid", "--unshare-ipc", "--new-session", "--cap-drop", "ALL")
"""No --die-with-parent: the keeper ends them all, and that would take away their second after SIGTERM."""
BASE = ("--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc")
_SOCKET_FOLDERS = ("/run", "/var/run", "/mnt/wslg", "/var/snap/lxd", "/var/lib/incus", "/nix/var/nix/daemon-socket")
_NEEDED_IN_RUN = ("/run/current-system", "/run/opengl-driver", "/run/media")
_MOST_ENTRIES = 400
_SCRIPT_BYTES = 4096
_MOST_COPIED_BYTES = 64 << 20


@dataclass(frozen=True)
class _Layer:
    kind: Literal["read", "write", "overlay", "hide", "own"]
    """`own` is a folder of the private one, in place of the host's."""
    source: Path


def arguments(confinement: Confinement, argv: Sequence[str], cwd: Path, env: Mapping[str, str]) -> list[str]:
    view = _View(confinement.private)
    for path in real(confinement.writable):
        view.show(path, "write")
    for path in real(confinement.readable):
        view.show(path, "read")
    secrets = {Path(os.path.realpath(path)): path for path in confinement.hidden if os.access(path, os.F_OK)}
    for path in (*real(map(Path, _SOCKET_FOLDERS)), *secrets):
        view.show(path, "hide")
    for mount in confinement.mounts:
        view.mount(mount)
    named = [
        sys.prefix,
        sys.base_prefix,
        *argv,
        *env.values(),
        *map(str, (cwd, *confinement.readable, *confinement.writable)),
    ]
    programs = [Path(path) for path in (*argv[:1], *env.get("PATH", "").split(os.pathsep)) if path.startswith("/")]
    named += map(str, real((*programs, home_of(env))))
    with contextlib.suppress(OSError), Path(argv[0]).open("rb") as program:
        named += [os.fsdecode(start) for start in [program.read(_SCRIPT_BYTES)] if start.startswith(b"#!")]
    for folder in real(Path(path) for path in ("/tmp", "/var/tmp", env.get("TMPDIR", "")) if path.startswith("/")):
        view.replace_temporary(folder, named)
    view.layers.setdefault(Path("/dev/shm"), _Layer("own", view.own(Path("/dev/shm"))))
    copied = [Path(os.path.realpath(file.parent), file.name) for file in confinement.copied]
    home = home_of(env)
    for folder in real((*confinement.shadowed, home, Path(env.get("XDG_CACHE_HOME") or home / ".cache"))):
        view.shadow(folder, but=copied)
    for file in copied:
        view.copy(file)
    for path in (*map(Path, _NEEDED_IN_RUN), *real([Path("/etc/resolv.conf")]), *programs):
        if path.is_relative_to("/run") and path.exists() and view.above(path)[1].kind == "hide":
            view.layers.setdefault(path, _Layer("read", path))
    view.pin()
    network = () if confinement.network else ("--unshare-net",)
    return [*ISOLATED, *network, *BASE, *view.arguments(secrets), "--chdir", str(cwd)]


class _View:
    def __init__(self, private: Path) -> None:
        self._private = private
        self.layers: dict[Path, _Layer] = {}

    def show(self, path: Path, kind: Literal["read", "write", "hide"]) -> None:
        if os.access(path, os.F_OK):
            self.layers[path] = _Layer(kind, path)

    def mount(self, mount: Mount) -> None:
        kind: Literal["read", "write", "overlay"] = (
            "overlay" if mount.overlay else "write" if mount.writable else "read"
        )
        self.layers[mount.target] = _Layer(kind, mount.source)

    def above(self, path: Path) -> tuple[Path, _Layer]:
        root = Path(path.anchor)
        return next(((up, self.layers[up]) for up in path.parents if up in self.layers), (root, _Layer("read", root)))

    def own(self, target: Path, purpose: str = "") -> Path:
        folder = self._private / f"{hashlib.sha256(bytes(target)).hexdigest()[:12]}{purpose}"
        folder.mkdir(exist_ok=True)
        return folder

    def replace_temporary(self, folder: Path, named: Sequence[str]) -> None:
        """Repositories and toolchains may lie in it, so each entry that the program is told of stays readable."""
        if not folder.is_dir() or folder == folder.parent or folder in self.layers:
            return
        self.layers[folder] = _Layer("own", self.own(folder))
        entry = re.escape(f"{folder}/")
        for pattern in (rf"{entry}([^/\0]+)", rf"""{entry}([^/\0\s:;,'"()<>|&]+)"""):
            for name in set(re.findall(pattern, "\0".join(named))) - {".", ".."}:
                if os.access(folder / name, os.F_OK):
                    self._carry(folder / name, copy=True)

    def shadow(self, folder: Path, but: Sequence[Path]) -> None:
        """What is there stays read-only, and what is added is thrown away."""
        at, layer = (folder, self.layers[folder]) if folder in self.layers else self.above(folder)
        if layer != _Layer("read", at) or folder == folder.parent:
            return
        with contextlib.suppress(OSError):
            if len(entries := list(folder.iterdir())) <= _MOST_ENTRIES:
                self.layers[folder] = _Layer("own", self.own(folder))
                for entry in set(entries) - set(but):
                    self._carry(entry, copy=False)

    def copy(self, file: Path) -> None:
        at, layer = self.above(file)
        if layer.kind == "own" and at == file.parent:
            _copy(file, layer.source / file.name)  # no mount, so it can be replaced by renaming
        elif file.is_file() and _copy(file, copy := self.own(file) / "copy"):
            self.layers[file.resolve()] = _Layer("write", copy)

    def pin(self) -> None:
        """A folder around something guarded could be renamed and made anew, unless it is a mount itself."""
        for path, layer in list(self.layers.items()):
            at, outer = self.above(path)
            if outer == _Layer("write", at) and layer != _Layer("write", path):
                between = (up for up in path.parents if at in up.parents and up.is_dir())
                self.layers |= {up: _Layer("write", up) for up in between}

    def arguments(self, secrets: Mapping[Path, Path]) -> Iterator[str]:
        emptied = []
        for path in sorted(self.layers, key=lambda path: (len(path.parts), path)):
            layer, (at, outer) = self.layers[path], self.above(path)
            match layer.kind:
                case "hide" if outer.kind == "hide" or (outer.kind != "own" and outer.source != at):
                    continue  # out of sight already
                case "hide" if path.is_dir():
                    emptied.append(path)
                    yield from ("--tmpfs", str(path))
                case "hide":
                    yield from self._stand_in(path, secrets.get(path, path))
                case "overlay":
                    upper, work = self.own(path, "-upper"), self.own(path, "-work")
                    yield from ("--overlay-src", str(layer.source), "--overlay", str(upper), str(work), str(path))
                case _:
                    yield from ("--ro-bind-try" if layer.kind == "read" else "--bind", str(layer.source), str(path))
        for path in emptied:
            yield from ("--remount-ro", str(path))

    def _stand_in(self, path: Path, known_as: Path) -> tuple[str, ...]:
        (file := self.own(path) / "shown").write_bytes(without_secrets(known_as))
        return "--ro-bind", str(file), str(path)

    def _carry(self, entry: Path, *, copy: bool) -> None:
        """Bring an entry of the host's folder into the one that replaces it. A socket stays behind."""
        inside = self.layers[entry.parent].source / entry.name
        with contextlib.suppress(OSError):
            if entry.is_symlink():
                inside.symlink_to(entry.readlink())
            elif entry in self.layers or (copy and entry.is_file() and _copy(entry, inside)):
                return
            elif entry.is_dir() or entry.is_file():
                self.layers[entry] = _Layer("read", entry)


def _copy(source: Path, target: Path) -> bool:
    try:
        if (status := source.stat()).st_size > _MOST_COPIED_BYTES:
            return False
        # Never over what is there: an earlier program in this sandbox may have left a link.
        with contextlib.suppress(FileExistsError), target.open("xb") as file:
            set_mode(file.fileno(), status.st_mode & 0o777)
            file.write(source.read_bytes())
    except OSError:
        return False
    return True
