"""Where Splashdeck keeps things, and how it keeps them private."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from splashdeck.model.problems import usage
from splashdeck.system.files import has_link_at, make_private, open_for_owner, replace_file

_OF_ONE_DAEMON = ("children", "checkouts", "exams", "loans", "probe", "sandboxes")
"""Folders that a daemon clears as it starts, and so can share with no other."""
OWN_NAMES = (
    *_OF_ONE_DAEMON,
    *("agent-reports", "archives", "checkpoints", "handed", "passing-checkpoints", "qualifications", "reverts", "runs"),
    *("desktop", "edits", "evals", "grants", "memory", "setup", "unsent", "worktrees"),
    *("daemon.json", "daemon.lock", "daemon.log", "server.token", "trusted.json"),
    *("splashdeck.db", "splashdeck.db-journal", "splashdeck.db-shm", "splashdeck.db-wal"),
    *("splashdeck.db.backup", "splashdeck.db.partial"),
)
"""All that Splashdeck puts at the top of a data folder. A purge refuses to go on where it finds anything else."""
USUAL_PLACE = {"darwin": "Library/Application Support", "win32": "AppData/Local"}.get(sys.platform)
"""Where in the home both the data and the settings go. Linux has a place for each."""


def with_home(path: Path | str) -> Path:
    """As a shell reads `~`: one that names no user is a plain name, at which `Path.expanduser` would raise."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def full_path(path: Path) -> str:
    try:
        return str(with_home(path).absolute())
    except FileNotFoundError:
        raise usage("The present folder no longer exists.", "Change to one that does.") from None


def config_file(env: Mapping[str, str]) -> Path:
    if folder := env.get("SPLASHDECK_CONFIG_DIR"):
        return with_home(folder) / "config.toml"
    import platformdirs

    return platformdirs.user_config_path("splashdeck", appauthor=False) / "config.toml"


def with_full_paths(env: Mapping[str, str]) -> dict[str, str]:
    """Our variables that name folders, made to mean the same in a process that runs elsewhere."""

    def full(path: str) -> str:
        return full_path(Path(path)) if path else ""

    folders = {name: full(env[name]) for name in ("SPLASHDECK_CONFIG_DIR", "SPLASHDECK_DATA_DIR") if name in env}
    if "SPLASHDECK_PATH" in env:
        folders["SPLASHDECK_PATH"] = os.pathsep.join(map(full, env["SPLASHDECK_PATH"].split(os.pathsep)))
    return {**env, **folders}


@dataclass(frozen=True)
class DataFolder:
    root: Path
    run: str | None = None
    """Names a run with no history. Its daemon shares the user's worktrees and trust, and nothing else."""

    @classmethod
    def find(cls, given: Path | None = None) -> "DataFolder":
        if folder := given or os.environ.get("SPLASHDECK_DATA_DIR"):
            return cls(with_home(folder).resolve())
        import platformdirs

        return cls(platformdirs.user_data_path("splashdeck", appauthor=False).resolve())

    @property
    def runs(self) -> Path:
        return self.root / "runs"

    @property
    def own(self) -> Path:
        """Where the files of this one daemon go."""
        return self.runs / self.run if self.run else self.root

    @property
    def database(self) -> Path | None:
        return None if self.run else self.root / "splashdeck.db"

    @property
    def token(self) -> Path:
        return self.own / "server.token"

    @property
    def lock(self) -> Path:
        return self.own / "daemon.lock"

    @property
    def address(self) -> Path:
        return self.own / "daemon.json"

    @property
    def log(self) -> Path:
        return self.root / "daemon.log"

    @property
    def window(self) -> "DataFolder":
        """The desktop window's files, with a lock that makes it single, as a daemon's does."""
        return DataFolder(self.root / "desktop")

    def handed(self, session: str) -> Path:
        """Where attachments lie for its agent to read."""
        return self.own / "handed" / session

    def subfolder(self, name: str) -> Path:
        folder = (self.own if name in _OF_ONE_DAEMON else self.root) / name
        folder.mkdir(mode=0o700, exist_ok=True)
        return folder

    def prepare(self) -> None:
        try:
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            make_private(self.root)
            self.own.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            hint = "Set SPLASHDECK_DATA_DIR to a folder of your own."
            raise usage(f"Cannot use {self.root} as the data folder: {error.strerror}.", hint) from None


def open_private(path: Path, flags: int) -> int:
    """Open or create a file that only its owner can read. A link in its place is refused."""
    try:
        return open_for_owner(path, flags)
    except OSError as error:
        if has_link_at(path):
            raise usage(f"{path} is a symbolic link.", "Remove it; Splashdeck makes the file itself.") from None
        raise usage(f"Cannot open {path}: {error.strerror}.", "Check its owner, and the free disk space.") from None


def write_private(path: Path, data: bytes) -> None:
    """Replace a file's content at once, so that no reader sees part of it."""
    partial = path.with_name(f"{path.name}.new")
    try:
        with os.fdopen(open_private(partial, os.O_WRONLY | os.O_TRUNC), "wb") as file:
            file.write(data)
    except OSError:
        partial.unlink(missing_ok=True)
        raise
    replace_file(partial, path)


def existing_folder(text: str) -> Path:
    """Resolve a folder that a user named."""
    try:
        path = with_home(text)
        if not path.is_absolute():
            raise usage(f"{text!r} is not a full path.", "Give the folder from the root, or from ~.")
        if path.is_dir():
            return path.resolve()
    except (OSError, RuntimeError) as error:
        raise usage(f"Cannot open the folder {text}: {error}.", "Check the path and its permissions.") from None
    raise usage(f"{path} is not a folder.", "Check the path, or create the folder first.")


def home_of(env: Mapping[str, str]) -> Path:
    return Path(env["HOME"]) if Path(env.get("HOME", "")).is_absolute() else Path.home()
