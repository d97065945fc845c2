"""The sandbox's part in a contract."""

from pathlib import Path

from msgspec.structs import replace

from splashdeck.model.problems import blocked, usage
from splashdeck.model.sandbox import Isolation
from splashdeck.model.sessions import Worktree
from splashdeck.model.tasks import Contract
from splashdeck.services.sandbox.walls import sandbox_for, settings_for
from splashdeck.services.surroundings import DEPTH_VARIABLE, Surroundings
from splashdeck.system.paths import DataFolder
from splashdeck.system.sandbox.sandbox import NoSandbox
from splashdeck.verify.walls import files_of_hidden


async def settled_isolation(asked: Isolation, around: Surroundings, data: DataFolder) -> Isolation:
    """Raises if the caller may not ask for that, or it cannot be had."""
    enabled = settings_for(around).enabled
    if enabled and not asked.sandbox and DEPTH_VARIABLE in around.env:
        raise usage("An agent cannot turn the sandbox off.", "Leave out --no-sandbox, or run it in your own terminal.")
    isolation = replace(asked, sandbox=asked.sandbox and enabled)
    if isolation.no_network and isinstance(missing := await sandbox_for(isolation, around, data), NoSandbox):
        raise blocked(f"Nothing can keep the checks off the network. {missing.why}", missing.hint)
    return isolation


def for_worker(tree: Worktree, contract: Contract, around: Surroundings) -> Worktree:
    """The files that only hidden checks name are hidden too."""
    top, env = Path(tree.repository), around.env
    unseen = set(files_of_hidden(contract.hidden, top, env)) - set(files_of_hidden(contract.checks, top, env))
    return replace(tree, sandboxed=contract.isolation.sandbox, unseen=tuple(sorted(map(str, unseen))))
