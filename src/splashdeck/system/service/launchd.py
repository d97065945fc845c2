"""The service as a launchd agent."""

import plistlib
import re
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.parsers.expat import ExpatError

from splashdeck.model.problems import Problem, failed
from splashdeck.system.paths import DataFolder
from splashdeck.system.service.manager import STOP_SECONDS, Job, Manager, ask, tell


class Launchd(Manager):
    kind = "launchd"
    comment = "<!-- {} -->"

    def __init__(self, data: DataFolder) -> None:
        library = Path.home() / "Library"
        super().__init__(data, library / "Application Support/splashdeck")
        self.name = f"local.splashdeck{self.suffix}"
        self.file = library / "LaunchAgents" / f"{self.name}.plist"

    @property
    def _domain(self) -> str:
        return f"gui/{Path.home().stat().st_uid}"

    @property
    def _target(self) -> str:
        return f"{self._domain}/{self.name}"

    def render(self, command: Sequence[str], env: Mapping[str, str]) -> str:
        keys = {
            "Label": self.name,
            "ProgramArguments": list(command),
            "EnvironmentVariables": dict(env),
            "RunAtLoad": True,
            "KeepAlive": {"SuccessfulExit": False},
            "ExitTimeOut": STOP_SECONDS,
            # Any other kind has its processor time and its disk throttled, and the agents' with it.
            "ProcessType": "Interactive",
            "StandardErrorPath": str(self.data.log),
        }
        return self.sealed(plistlib.dumps(keys).decode())

    def runs(self, program: Sequence[str]) -> bool:
        try:
            return list(program) == list(plistlib.loads(self.file.read_bytes())["ProgramArguments"][: len(program)])
        except (ExpatError, ValueError, KeyError):
            return False

    def job(self) -> Job | Problem:
        if not (asked := ask("launchctl", "print", self._target)).returncode:
            # Deeper lines belong to other things, such as its environment.
            said = dict(re.findall(r"^\t(path|pid|last exit code) = (.*)$", asked.stdout, re.MULTILINE))
            pid = int(said["pid"]) if "pid" in said else None
            has_failed = not pid and bool(re.match("[1-9]", said.get("last exit code", "")))
            return Job(Path(said["path"]) if "path" in said else None, True, pid, has_failed)
        if ask("launchctl", "print", self._domain).returncode:
            hint = "Log in at the Mac's own screen first. Until then, every command starts the daemon when it needs it."
            return Problem("blocked", "launchd has no desktop session of this user.", hint)
        return Job()

    def enable(self) -> None:
        tell("launchctl", "enable", self._target)
        # launchd reads a file only as it loads it, and unloading ends the process.
        if not self._pid():
            ask("launchctl", "bootout", self._target)
            tell("launchctl", "bootstrap", self._domain, str(self.file))

    def disable(self) -> None:
        ask("launchctl", "bootout", self._target)
        tell("launchctl", "disable", self._target)

    def start(self) -> None:
        tell("launchctl", "kickstart", self._target)

    def stop(self) -> None:
        # The daemon then exits with 0, so KeepAlive leaves it. This fails only where it has gone already.
        ask("launchctl", "kill", "SIGTERM", self._target)
        deadline, first = time.monotonic() + STOP_SECONDS, self._pid()
        while first and self._pid() == first:
            if time.monotonic() > deadline:
                raise failed("The service did not stop.", f"Run: kill -9 {first}")
            time.sleep(0.1)

    def _pid(self) -> int | None:
        return job.pid if (job := self.own_job()) else None

    def forget(self) -> None:
        ask("launchctl", "enable", self._target)

    def lingers(self) -> bool | None:
        return None

    def inspection(self) -> str:
        return f"launchctl print {self._target}"
