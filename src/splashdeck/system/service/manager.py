"""What systemd and launchd have in common: a file that says who wrote it, and a program that is asked about it."""

import hashlib
import os
import re
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from splashdeck.model.problems import Problem, failed
from splashdeck.model.service import Authorship
from splashdeck.system.paths import DataFolder

STOP_SECONDS = 60
_SEAL = "Written by `splashdeck service install`, which never replaces an edited copy. Digest: "


@dataclass(frozen=True)
class Job:
    """What the manager says of the service's name."""

    file: Path | None = None
    """Where it has read that name from."""
    is_enabled: bool = False
    pid: int | None = None
    has_failed: bool = False


class Manager(ABC):
    kind: ClassVar[str]
    comment: ClassVar[str]
    """A line of comment in the file, with a place for its text."""
    name: str
    file: Path

    def __init__(self, data: DataFolder, usual: Path) -> None:
        self.data = data
        self.suffix = "" if data.root == usual.resolve() else "-" + _digest(os.fsencode(data.root))[:8]
        """Each data folder has a service of its own."""

    @abstractmethod
    def render(self, command: Sequence[str], env: Mapping[str, str]) -> str: ...

    @abstractmethod
    def runs(self, program: Sequence[str]) -> bool:
        """Whether the file's command begins so."""

    @abstractmethod
    def job(self) -> Job | Problem:
        """The problem, if the manager cannot be reached."""

    @abstractmethod
    def enable(self) -> None:
        """Take up the file as it now is. A daemon that runs is left running."""

    @abstractmethod
    def disable(self) -> None: ...

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def stop(self) -> None:
        """It stays enabled, and is not started again before the next login."""

    @abstractmethod
    def forget(self) -> None:
        """After the file is removed."""

    @abstractmethod
    def lingers(self) -> bool | None:
        """Whether it outlasts the user's last login. None where that is no choice."""

    @abstractmethod
    def inspection(self) -> str:
        """The command that shows the manager's own account."""

    def own_job(self) -> Job | None:
        """None if the manager cannot be reached, or knows this name from another file."""
        job = self.job()
        return job if isinstance(job, Job) and not self.is_anothers(job) else None

    def is_anothers(self, job: Job) -> bool:
        return job.file is not None and job.file.resolve() != self.file.resolve()

    def sealed(self, text: str) -> str:
        return text + self.comment.format(_SEAL + _digest(text.encode())) + "\n"

    def authorship(self) -> Authorship:
        if not os.path.lexists(self.file):
            return "absent"
        try:
            text = self.file.read_text(encoding="utf-8-sig")
        except (OSError, UnicodeDecodeError):
            return "foreign"
        if not (seal := re.search(f"^.*{re.escape(_SEAL)}", text, re.MULTILINE)):
            return "foreign"
        # A link leads into something that the user keeps, such as a repository of dotfiles.
        return "ours" if text == self.sealed(text[: seal.start()]) and not self.file.is_symlink() else "edited"


def ask(*command: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=STOP_SECONDS + 15,
            check=False,
        )
    except OSError as error:
        return subprocess.CompletedProcess(command, 127, "", f"{command[0]}: {error.strerror}")
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, 124, "", f"{command[0]} gave no answer")


def tell(*command: str) -> None:
    if (done := ask(*command)).returncode:
        raise failed(f"`{' '.join(command)}` failed: {done.stderr.strip()}", "Run: splashdeck service status")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
