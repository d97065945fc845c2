"""Reads a suite: a folder for each task, with `task.toml`, `repo/`, and perhaps `hidden/` and `solution/`."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from splashdeck.model.base import Record
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.task_rules import written_commands
from splashdeck.system.config import TomlFile
from splashdeck.system.files import has_link_at
from splashdeck.system.paths import existing_folder

SHIPPED = Path(__file__).with_name("starter-suite")
TASK_FILE = "task.toml"
MAX_TASKS, MAX_FILES, MAX_BYTES = 1000, 50_000, 1024**3
_PARTS = ("repo", "hidden", "solution")
_NOT_CONTENT = (".git", "__pycache__", ".DS_Store")
_LAYOUT = f"Each task is a folder with {TASK_FILE} and repo/, and perhaps hidden/ and solution/."


class _Written(Record, frozen=True):
    prompt: str = ""
    verify: str | tuple[str, ...] = ()
    hidden: str | tuple[str, ...] = ()
    solution_removes: tuple[str, ...] = ()


@dataclass(frozen=True)
class SuiteTask:
    folder: Path
    prompt: str
    verify: tuple[str, ...]
    hidden: tuple[str, ...]
    solution_removes: tuple[str, ...]

    @property
    def has_solution(self) -> bool:
        return bool(self.solution_removes) or (self.folder / "solution").is_dir()

    @property
    def secret_places(self) -> tuple[Path, ...]:
        """Any of them may be a link to somewhere else."""
        return tuple(path.resolve() for path in (self.folder / part for part in ("", TASK_FILE, "hidden", "solution")))

    def files(self, part: str) -> list[str]:
        """Of `repo`, `hidden` or `solution`. A link inside one is a file, as it is to git."""
        top, found, size = self.folder / part, list[str](), 0
        for path in _walk(top) if top.is_dir() else ():
            found.append(path.relative_to(top).as_posix())
            if len(found) > MAX_FILES or (size := size + path.lstat().st_size) > MAX_BYTES:
                message = f"{top} holds more than {MAX_FILES:,} files, or {MAX_BYTES >> 30} GiB."
                raise usage(message, "Leave out installed dependencies and build output.")
            if part != "repo" and has_link_at(path) and not path.resolve().is_relative_to(self.folder.resolve()):
                raise usage(f"{path} links to a place that cannot be hidden.", "Put the file itself there.")
        return found


def read_suite(folder: str | None) -> tuple[Path, dict[str, SuiteTask]]:
    """With the tasks by name. A task's own folder is a suite of one."""
    top = existing_folder(folder) if folder else SHIPPED
    try:
        if (top / TASK_FILE).exists():
            return top, {top.name: _read_task(top)}
        folders = [path for path in sorted(top.iterdir()) if path.is_dir() and _is_meant_as_task(path)]
        if not folders:
            raise usage(f"{top} holds no task.", _LAYOUT)
        if len(folders) > MAX_TASKS:
            raise usage(f"{top} holds more than {MAX_TASKS:,} tasks.", "Split the suite.")
        return top, {path.name: _read_task(path) for path in folders}
    except OSError as error:
        raise _unreadable(error) from None


def _is_meant_as_task(folder: Path) -> bool:
    """One that was passed over in silence would change the rate."""
    names = () if folder.name.startswith(".") else (path.name.lower() for path in folder.iterdir())
    return any(name in _PARTS or name.startswith("task.") for name in names)


def _read_task(folder: Path) -> SuiteTask:
    if not (folder / TASK_FILE).exists():
        raise usage(f"{folder} has no {TASK_FILE}.", _LAYOUT)
    if not (folder / "repo").is_dir():
        raise usage(f"{folder} has no folder repo/, with the files that the agent starts from.", _LAYOUT)
    file = TomlFile(folder / TASK_FILE, _Written, {"checks": "Name it verify, or hidden."})
    written = file.settings
    if not written.prompt.strip():
        raise usage(f"{file.path} has no prompt.", 'Say what the agent should do, as prompt = "…".')
    verify, hidden = (_commands(file, key) for key in ("verify", "hidden"))
    if not hidden:
        hint = 'Name the commands that grade the work, as hidden = ["python3 -m unittest"].'
        raise usage(f"{file.path} has no hidden check.", hint)
    for name in written.solution_removes:
        path = PurePosixPath(name)
        if path.is_absolute() or ".." in path.parts or "\0" in name or not (folder / "repo" / name).is_file():
            raise file.error(("solution_removes",), f"{name!r} is no file of repo/.", "Name files from its top.")
    return SuiteTask(folder, written.prompt.strip(), verify, hidden, written.solution_removes)


def _commands(file: TomlFile[_Written], key: str) -> tuple[str, ...]:
    given = getattr(file.settings, key)
    try:
        return written_commands((given,) if isinstance(given, str) else given)
    except DeckError as error:
        raise file.error((key,), error.problem.message, error.problem.hint) from None


def _walk(folder: Path) -> Iterator[Path]:
    try:
        paths = [path for path in sorted(folder.iterdir()) if path.name not in _NOT_CONTENT]
    except OSError as error:
        raise _unreadable(error) from None
    for path in paths:
        if has_link_at(path) or (path.is_file() and os.access(path, os.R_OK)):
            yield path
        elif path.is_dir():
            yield from _walk(path)
        else:
            raise usage(f"{path} is not a file that can be read.", "Remove it, or check its permissions.")


def _unreadable(error: OSError) -> DeckError:
    return usage(f"Cannot read {error.filename}: {error.strerror}.", "Check its permissions.")
