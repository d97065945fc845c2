"""The service as a systemd user unit."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from splashdeck.model.problems import Problem
from splashdeck.system.paths import DataFolder
from splashdeck.system.service.manager import STOP_SECONDS, Job, Manager, ask, tell

_CONTROL = ("systemctl", "--user", "--no-ask-password")
_UNIT = """\
[Unit]
Description=Splashdeck, one deck for all your coding agents
StartLimitIntervalSec=120
StartLimitBurst=5

[Service]
Type=exec
ExecStart={command}
{environment}SyslogIdentifier=splashdeck
Restart=on-failure
RestartSec=2
# A wrong configuration would only fail again.
RestartPreventExitStatus=2 3
# The daemon stops its agents itself, and stores what they have done.
KillMode=mixed
TimeoutStopSec={seconds}
# A check that runs out of memory must not take every session with it.
OOMPolicy=continue

[Install]
WantedBy=default.target
"""
_ELSE = "Every command starts the daemon when it needs it. To keep one running, run `splashdeck serve`"


class Systemd(Manager):
    kind = "systemd"
    comment = "# {}"

    def __init__(self, data: DataFolder) -> None:
        super().__init__(data, Path.home() / ".local/share/splashdeck")
        self.name = f"splashdeck{self.suffix}.service"
        # The shell's XDG_CONFIG_HOME need not be the manager's. One that looks elsewhere gets a link from `enable`.
        self.file = Path.home() / ".config/systemd/user" / self.name

    def render(self, command: Sequence[str], env: Mapping[str, str]) -> str:
        environment = "".join(f"Environment={_quoted(f'{name}={value}')}\n" for name, value in env.items())
        return self.sealed(_UNIT.format(command=_command_line(command), environment=environment, seconds=STOP_SECONDS))

    def runs(self, program: Sequence[str]) -> bool:
        return f"\nExecStart={_command_line(program)} " in self.file.read_text(encoding="utf-8")

    def job(self) -> Job | Problem:
        asked = ask(*_CONTROL, "show", "--property=FragmentPath,UnitFileState,MainPID,Result", self.name)
        if asked.returncode:
            return Problem("blocked", f"No systemd user manager answers here. {asked.stderr.strip()}", _way_out())
        said = dict(line.split("=", 1) for line in asked.stdout.split("\n") if "=" in line)
        return Job(
            file=Path(said["FragmentPath"]) if said.get("FragmentPath") else None,
            is_enabled=said.get("UnitFileState") == "enabled",
            pid=int(said.get("MainPID", 0)) or None,
            has_failed=said.get("Result", "success") != "success",
        )

    def enable(self) -> None:
        tell(*_CONTROL, "enable", str(self.file))

    def disable(self) -> None:
        tell(*_CONTROL, "disable", self.name)

    def start(self) -> None:
        # Starts that the user asked for count towards the limit too.
        ask(*_CONTROL, "reset-failed", self.name)
        tell(*_CONTROL, "start", self.name)

    def stop(self) -> None:
        tell(*_CONTROL, "stop", self.name)

    def forget(self) -> None:
        (self.file.parent / "default.target.wants" / self.name).unlink(missing_ok=True)
        if self.own_job():
            ask(*_CONTROL, "reset-failed", self.name)
            tell(*_CONTROL, "daemon-reload")

    def lingers(self) -> bool | None:
        user = ask("id", "-un").stdout.strip()
        return bool(user) and Path("/var/lib/systemd/linger", user).exists()

    def inspection(self) -> str:
        return f"systemctl --user status {self.name}"


def _quoted(text: str) -> str:
    escaped = re.sub(r'["\\]', r"\\\g<0>", text).replace("%", "%%")
    return f'"{escaped}"'


def _command_line(command: Sequence[str]) -> str:
    # systemd refuses a program with a quote or a backslash in its path, and does not undo `$$` there.
    through = ("/bin/sh", "-c", 'exec "$@"', "sh") if re.search(r"""["'\\$]""", command[0]) else ()
    return " ".join(_quoted(word).replace("$", "$$") for word in (*through, *command))


def _way_out() -> str:
    if Path("/run/systemd/system").is_dir():
        return (
            "Log in as this user, directly or over SSH: su and sudo give no user manager. "
            'Or run `loginctl enable-linger`, and then `export XDG_RUNTIME_DIR="/run/user/$(id -u)"`.'
        )
    if "WSL_DISTRO_NAME" in os.environ:
        return f"Put `systemd=true` under `[boot]` in /etc/wsl.conf, and run `wsl.exe --shutdown`. {_ELSE}."
    return f"{_ELSE} as the container's command, or under your own init system."
