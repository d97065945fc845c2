"""A daemon for one run with no history: its tie to the command, and what it leaves when it goes."""

import contextlib
import sys
from pathlib import Path

from splashdeck.daemon.deck import Deck
from splashdeck.services.evaluation.throwaway import clear_exams
from splashdeck.system import instance
from splashdeck.system.display import exact
from splashdeck.system.files import remove_tree
from splashdeck.system.ledger import Ledger
from splashdeck.system.paths import DataFolder
from splashdeck.verify.bench import Bench


def tell_what_is_kept(deck: Deck) -> None:
    """No record of these worktrees outlives the daemon."""
    trees = {session.worktree.root: session.worktree for session in deck.sessions.all() if session.worktree}
    with contextlib.suppress(OSError):  # whoever read this may have gone
        for tree in (tree for root, tree in trees.items() if Path(root).is_dir()):
            line = f"No history was saved. The work is kept in {tree.root}, on the branch {tree.branch}"
            print(exact(line), file=sys.stderr, flush=True)


async def clear_killed_runs(deck: Deck) -> None:
    """A run that is only starting has no address yet, and one that leaves in order removes its own folder."""
    core = deck.core
    for address in list(core.data.runs.glob(f"*/{core.data.address.name}")):
        run = DataFolder(core.data.root, address.parent.name)
        with contextlib.suppress(FileNotFoundError):  # another daemon is clearing it too
            if not instance.is_claimed(run):
                Ledger(run.subfolder("children")).reap_all()
                await Bench(core.supervisor, run.subfolder("checkouts")).tidy(core.environments.own)
                clear_exams(run)
                remove_tree(run.own)
