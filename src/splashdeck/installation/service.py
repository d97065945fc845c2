"""Installs the daemon as a service and removes it, cutting no work short and replacing no file of the user's."""

import contextlib
import os
import re
from collections.abc import Mapping
from pathlib import Path

import psutil
from msgspec.structs import replace

from splashdeck.api.client import open_client
from splashdeck.api.commands.daemon import IsAtWork
from splashdeck.api.launcher import stop_daemon
from splashdeck.api.service import start_and_wait
from splashdeck.installation.files import Content, read_file, replace_file
from splashdeck.installation.server import FOLDER_VARIABLES
from splashdeck.model.problems import DeckError, Problem, blocked, failed, refused, usage
from splashdeck.model.service import Service, State
from splashdeck.system import instance
from splashdeck.system.paths import DataFolder, with_full_paths
from splashdeck.system.program import lasting_command
from splashdeck.system.service import installed_for, manager_for
from splashdeck.system.service.manager import Job, Manager

_KEPT = ("SHELL", "LANG", "LC_ALL", "SPLASHDECK_PATH", "SPLASHDECK_SHELL", *FOLDER_VARIABLES)
"""Places and languages alone. Any other value, even a proxy's address, may hold a secret."""
_NONE = Problem(
    "blocked",
    "Splashdeck has no service on this platform.",
    "Every command starts the daemon when it needs it. To keep one running, have the Task Scheduler or your init "
    "system run `splashdeck serve` at login.",
)
_LINGER = "loginctl enable-linger"


def environment_for(env: Mapping[str, str]) -> dict[str, str]:
    """The daemon asks the login shell for its PATH too, so an agent that is installed later is found."""
    # A project's virtual environment that happens to be active must not serve every other project.
    active = env.get("VIRTUAL_ENV")
    folders = [
        folder
        for folder in env.get("PATH", os.defpath).split(os.pathsep)
        if Path(folder).is_absolute() and not (active and Path(folder).is_relative_to(active))
    ]
    kept = with_full_paths({name: env[name] for name in _KEPT if name in env and name != "SPLASHDECK_DATA_DIR"})
    return {"PATH": os.pathsep.join(dict.fromkeys(folders)), **kept}


def status(data: DataFolder) -> Service:
    if not (manager := manager_for(data)):
        return Service("absent", notes=(_NONE.message, _NONE.hint))
    job, authorship = manager.job(), manager.authorship()
    known = Service("absent", manager.kind, manager.name, str(manager.file), authorship)
    if isinstance(job, Problem):
        return replace(known, state="absent" if authorship == "absent" else "unknown", notes=(job.message, job.hint))
    if manager.is_anothers(job):
        known = replace(known, file=str(job.file), authorship="foreign")
    if known.authorship == "absent":
        return known
    address, lingers = instance.running(data), manager.lingers()
    state = _state(job, data)
    is_own = known.authorship != "foreign"
    notes = {
        "Its file was not written by Splashdeck, which leaves it alone.": not is_own,
        "You have edited its file, so `service install` leaves it alone.": known.authorship == "edited",
        "Another daemon has the data folder, and its work goes on. The service takes over when that one leaves. "
        "To switch now, run `splashdeck stop`, then any command.": state == "waiting",
        f"See {data.log}, and run: {manager.inspection()}": state == "failed",
        "It does not start at login. Run: splashdeck service install": is_own and not job.is_enabled,
        "It runs another installation of Splashdeck. For this one, run: splashdeck service install": is_own
        and not manager.runs(lasting_command()),
        "It stops, with its agents, when your last login ends. "
        f"To keep it running, and to start it at boot, run: {_LINGER}": lingers is False,
    }
    url = address.url if address and state == "running" else None
    told = tuple(note for note, applies in notes.items() if applies)
    return replace(known, state=state, enabled=job.is_enabled, lingers=lingers, pid=job.pid, url=url, notes=told)


async def install(data: DataFolder, options: list[str], env: Mapping[str, str], *, until_logout: bool) -> Service:
    """`options` are those of `serve`."""
    if not (manager := manager_for(data)):
        raise DeckError(_NONE)
    if isinstance(job := manager.job(), Problem):
        raise DeckError(job)
    _require_replaceable(manager, job)
    if "SSH_CONNECTION" in env and manager.lingers() is False and not until_logout:
        raise blocked(
            "The service would stop, with its agents, when your last SSH connection ends.",
            f"Run `{_LINGER}` first, or accept that with --until-logout.",
        )
    command = [*lasting_command(), "serve", f"--service={manager.kind}", f"--data-dir={data.root}", *options]
    variables = environment_for(env)
    for word in (*command, *variables.values()):
        if re.search("[\x00-\x1f\x7f\ud800-\udfff]", word):
            raise usage(f"{word!r} has a character that a service's file cannot hold.", "Rename it, or leave it out.")
    old, new = read_file(manager.file), Content(manager.render(command, variables).encode())
    data.prepare()
    if old != new:
        replace_file(manager.file, old, new)
    is_serving = _holds_folder(job, data)
    if job.pid and not is_serving:
        manager.stop()
    has_made_way = (is_serving and old == new) or await make_way(data)
    manager.enable()
    if not start_and_wait(manager):
        # Left enabled, it would fail again at each login and before each command.
        manager.stop()
        manager.disable()
        said = data.log.read_text(encoding="utf-8", errors="replace").splitlines()[-2:] if data.log.exists() else []
        hint = [*said, f"See {data.log}. Then run this again, or run: splashdeck service uninstall"]
        raise failed("The service did not start, and is turned off.", "\n".join(hint))
    now = status(data)
    if is_serving and not has_made_way:
        note = "The daemon is at work, so it keeps its old settings. Later, run this again after: splashdeck stop"
        return replace(now, notes=(note, *now.notes))
    return now


async def require_removable(manager: Manager) -> None:
    if (job := manager.own_job()) and _holds_folder(job, manager.data) and await _is_at_work(manager.data):
        hint = "Wait for the work to end, or run `splashdeck stop`, which keeps what has been done."
        raise blocked("The service is at work, so it was not removed.", hint)


async def uninstall(data: DataFolder) -> Service:
    """An edited file is turned off, and stays."""
    if not (manager := installed_for(data)):
        return status(data)
    await require_removable(manager)
    if job := manager.own_job():
        if job.pid or job.has_failed:
            manager.stop()
        if job.file:
            manager.disable()
    if manager.authorship() == "edited":
        done = "It is turned off" if job else "Its manager did not answer, so it is as it was"
        return replace(status(data), notes=(f"{done}. You have edited {manager.file}, so that is kept.",))
    replace_file(manager.file, read_file(manager.file), Content(None))
    manager.forget()
    return replace(status(data), notes=())


async def pause(data: DataFolder) -> Manager | None:
    """For an update: stop this installation's service if it is at rest. Gives what starts it again."""
    manager = installed_for(data)
    if not (manager and manager.runs(lasting_command()) and (job := manager.own_job()) and job.pid):
        return None
    if not _holds_folder(job, data):
        manager.stop()
    elif not await make_way(data):
        return None
    return manager


async def make_way(data: DataFolder) -> bool:
    """Stop the daemon, unless it is at work."""
    if await _is_at_work(data):
        return False
    stop_daemon(data)
    return True


async def _is_at_work(data: DataFolder) -> bool:
    if not instance.is_claimed(data):
        return False
    try:
        async with open_client(data, {}) as client:
            return await client.call(IsAtWork())
    except DeckError:
        # One of another version cannot be asked.
        return True


def _require_replaceable(manager: Manager, job: Job) -> None:
    if manager.is_anothers(job) or manager.authorship() == "foreign":
        where = job.file if manager.is_anothers(job) else manager.file
        message = f"{manager.name} is defined by {where}, which Splashdeck did not write."
        raise refused(message, "Keep using it, or turn it off, remove it and run this again.")
    if manager.authorship() == "edited":
        hint = "Keep using it, or move it away and run this again."
        if manager.kind == "systemd":
            hint += f" Changes made with `systemctl --user edit {manager.name}` are kept apart, and last."
        raise refused(f"You have edited {manager.file}, so it was not replaced.", hint)


def _holds_folder(job: Job, data: DataFolder) -> bool:
    """The user may have put a wrapper around the command, as to fetch secrets."""
    if not (address := instance.running(data)):
        return False
    with contextlib.suppress(psutil.Error):
        return job.pid in (address.pid, *(parent.pid for parent in psutil.Process(address.pid).parents()))
    return False


def _state(job: Job, data: DataFolder) -> State:
    if job.pid:
        return "running" if _holds_folder(job, data) else "waiting" if instance.running(data) else "starting"
    return "failed" if job.has_failed else "stopped"
