"""Committing and pushing at the user's word."""

from splashdeck.api.commands.review import Commit, Push
from splashdeck.git.diffs import tree_changes
from splashdeck.git.publishing import branch_of, commit_changes, push
from splashdeck.git.repository import empty_tree, resolve
from splashdeck.git.snapshots import dangling_pointers
from splashdeck.model.problems import refused, usage
from splashdeck.model.review import LocalBranch
from splashdeck.services.changes.glances import glance, require_trees
from splashdeck.services.core import Core
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.workspace import Workspace, require_no_copy


class Publishing:
    def __init__(self, core: Core, sessions: Sessions) -> None:
        self._core = core
        self._sessions = sessions

    async def commit(self, command: Commit, caller: CallerEnv) -> str:
        if not (message := command.message.replace("\0", "").strip()):
            raise usage("The commit has no message.", "Say what it changes.")
        if not (chosen := set(command.paths)):
            raise usage("No file is chosen.", "Choose at least one.")
        require_no_copy(self._sessions.find(command.id))
        self._sessions.require_quiet_folder(command.id)
        workspace = await self._workspace(command.id, caller)
        git, present = workspace.git, await glance(workspace)
        await require_trees(git, command.tree)
        head = await resolve(git, "HEAD") or await empty_tree(git)
        changes = [
            change for change in await tree_changes(git, head, present, "--find-renames") if change.path in chosen
        ]
        since = {change.path for change in await tree_changes(git, command.tree, present)}
        if stale := (chosen & since) | (chosen - {change.path for change in changes}):
            raise usage(f"{min(stale)} has changed since you saw it.", "Nothing was committed. Look, then try again.")
        if nested := await dangling_pointers(git, present, changes):
            raise usage(f"{nested[0]} is a repository of its own.", "Leave it out, or add it as a submodule first.")
        return await commit_changes(git, self._core.supervisor, head, changes, message)

    async def push(self, command: Push, caller: CallerEnv) -> LocalBranch:
        require_no_copy(session := self._sessions.find(command.id))
        if session.is_strangers:
            message = "On a branch of yours, a stranger's commits would run in your workflows, with your secrets."
            raise refused(
                message, f"Push to their pull request: choose Update, or run: splashdeck pr open {session.id}"
            )
        git = (await self._workspace(command.id, caller)).git
        branch = await branch_of(git)
        if branch is None or (branch.name, branch.commit) != (command.branch, command.commit):
            raise usage("The branch has changed since you saw it.", "Nothing was pushed. Look, then try again.")
        if branch.remote is None:
            hint = "Add one named origin, or set remote.pushDefault."
            raise usage("The repository has no remote to push to, or no choice among several.", hint)
        await push(git, self._core.supervisor, branch.name, branch.remote)
        return await branch_of(git) or branch

    async def _workspace(self, id: str, caller: CallerEnv) -> Workspace:
        return await Workspace.of(self._core, self._sessions.find(id), caller)
