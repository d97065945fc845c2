"""Removing the data folder, only where that loses no work and nothing of anyone else's."""

import contextlib
import tempfile
from pathlib import Path

from splashdeck.installation.machine import Machine
from splashdeck.installation.receipts import ReceiptBook
from splashdeck.installation.stored import active_work, daemons_of_runs, read_stored
from splashdeck.installation.workspaces import drop_pins, git_in, workspaces
from splashdeck.model.problems import failed, refused
from splashdeck.services.loans import is_alive
from splashdeck.system import instance
from splashdeck.system.files import has_link_at, remove_tree
from splashdeck.system.ledger import Ledger
from splashdeck.system.paths import OWN_NAMES, config_file
from splashdeck.system.processes import Supervisor
from splashdeck.verify.bench import Bench

_NAMED = 8


async def require_purgeable(machine: Machine, *, is_locked_by_us: bool = False) -> None:
    """Names every cause at once."""
    data, causes = machine.data, []
    if not is_locked_by_us:
        causes += active_work(data)
        if instance.is_claimed(data):
            causes.append("The daemon is running. Close the agents that delegate to it, and run: splashdeck stop")
    if instance.is_claimed(data.window):
        causes.append("The desktop window is open. Close it.")
    if strangers := _strangers(machine):
        names = ", ".join(strangers[:_NAMED]) + ", …" * bool(strangers[_NAMED:])
        causes.append(f"{data.root} has files that are not Splashdeck's: {names}. Move them out.")
    homes = {claim.home for claim in ReceiptBook(data).read().claims} - {machine.home}
    causes += [
        f"The agents of {home} are set up to use it. Run: splashdeck uninstall --home {home} --data-dir {data.root}"
        for home in sorted(homes)
        if Path(home).exists()
    ]
    stored = read_stored(data)
    # Its refs and branches would be those of the folder that it was copied from.
    if origins := {Path(one.worktree.root).parents[1] for one in stored.sessions if one.worktree} - {data.root}:
        causes.append(f"It was copied or moved from {min(origins)}. Purge it there, or delete this folder yourself.")
    causes += [
        f"{session.id} is open in {session.agent_name}'s own interface. Leave that first."
        for session in stored.sessions
        if session.lent and is_alive(session.lent.holder)
    ]
    causes += [cause for held in await workspaces(data, stored, machine.env) if (cause := await held.at_stake())]
    if causes:
        hint = "\n".join(f"- {cause}" for cause in causes) + machine.aim
        raise refused(f"{data.root} cannot be purged yet, so it is untouched.", hint)


async def purge(machine: Machine) -> list[str]:
    """Gives what it has kept. The database goes last, so a purge that is cut off can be run again."""
    data, config = machine.data, config_file(machine.env)
    kept = [f"{config}, which is yours"] if config.exists() else []
    if not data.root.is_dir():
        return kept
    # From here on no daemon can start, so what is checked now stays true.
    await require_purgeable(machine, is_locked_by_us=instance.claim(data))
    stored = read_stored(data)
    with tempfile.TemporaryDirectory() as ledger:
        for daemon in (data, *daemons_of_runs(data)):
            Ledger(daemon.subfolder("children")).reap_all()
            await Bench(Supervisor(Ledger(Path(ledger))), daemon.subfolder("checkouts")).tidy(
                git_in("", machine.env).env
            )
    for held in await workspaces(data, stored, machine.env):
        await held.discard()
    kept += [
        f"refs/splashdeck/ in {folder}, for commits that a landing superseded, or for another data folder"
        for folder in await drop_pins(stored, machine.env)
    ]
    for path in sorted(filter(_is_ours, data.root.iterdir()), key=lambda path: (path.is_file(), path == data.lock)):
        if path == data.lock:
            instance.make_lock_removable(data)
        with contextlib.suppress(OSError):
            remove_tree(path) if path.is_dir() else path.unlink()
        if path.exists():
            raise failed(f"Some of {path} could not be deleted.", "Check who owns its files, then run this again.")
    with contextlib.suppress(OSError):
        data.root.rmdir()
    return kept


def _is_ours(path: Path) -> bool:
    return not has_link_at(path) and path.name.removesuffix(".new") in (*OWN_NAMES, ".DS_Store")


def _strangers(machine: Machine) -> list[str]:
    data, config = machine.data, config_file(machine.env).resolve()
    # A folder that was never ours may well have a `runs` or an `archives`.
    was_used = data.lock.exists() or (ReceiptBook(data).folder / "lock").exists()
    found = [path for path in data.root.glob("*") if not (was_used and _is_ours(path)) and path.resolve() != config]
    for parent in ("worktrees", "archives"):
        found += [path for path in (data.root / parent).glob("*") if has_link_at(path) or not path.is_dir()]
    return sorted(str(path.relative_to(data.root)) for path in found if path.name != ".DS_Store")
