"""A session's folder as git sees it: whether it can be worked in, its base and its snapshot."""

from collections.abc import Mapping
from pathlib import Path

from splashdeck.git import repository
from splashdeck.git.command import Git
from splashdeck.git.landing.journal import settle_all
from splashdeck.git.landing.merging import Merge, carried, merge
from splashdeck.git.landing.worktree import rest_on, take_in
from splashdeck.git.registrations import is_registered
from splashdeck.git.snapshots import beyond_snapshots, snapshot
from splashdeck.git.strangers import for_strangers_tree
from splashdeck.model.landing_rules import conflict
from splashdeck.model.problems import DeckError, Problem, blocked, usage
from splashdeck.model.sessions import Session, Worktree
from splashdeck.services.core import Core
from splashdeck.services.surroundings import CallerEnv
from splashdeck.system.ports import with_port


async def git_for(worktree: Worktree | None, git: Git) -> Git:
    """What may read and write that worktree's files."""
    return await for_strangers_tree(git) if worktree and worktree.pull and worktree.pull.stranger else git


async def base_of(core: Core, session: Session, caller: CallerEnv) -> str | None:
    """None wherever git cannot tell."""
    try:
        return await (await Workspace.of(core, session, caller)).base()
    except DeckError:
        return None


def session_env(session: Session, env: Mapping[str, str]) -> dict[str, str]:
    """The environment of what runs in a session's folder: its agent, its setup and its shells."""
    return with_port(env, session.worktree.port if session.worktree else None)


def require_active(session: Session) -> None:
    if session.archived:
        raise blocked("This session is archived.", _way_back(session), remedy="restore")


def require_no_copy(session: Session) -> None:
    if session.is_design:
        hint = "Crystallize its plan, and approve that."
        raise usage("A design session only reads, so nothing of it can be checked, committed or landed.", hint)
    if session.worktree and session.worktree.purpose == "review":
        raise usage("This session reviews a throwaway copy, so nothing of it can be checked, committed or landed.")


def damage_of(session: Session) -> Problem | None:
    """What is wrong with its worktree that restoring would mend."""
    if not session.worktree or is_registered(root := Path(session.worktree.root)):
        return None
    if root.is_dir() and any(root.iterdir()):
        hint = f"Its files are untouched. {_way_back(session)}"
        return Problem("blocked", f"git no longer knows the worktree at {root}.", hint, remedy="restore")
    hint = f"Its commits are on the branch {session.worktree.branch}. {_way_back(session)}"
    return Problem("blocked", f"The session's folder, {session.folder}, is gone.", hint, remedy="restore")


def require_folder(session: Session) -> Path:
    """Work never moves to another folder by itself."""
    require_active(session)
    if damage := damage_of(session):
        raise DeckError(damage)
    if not Path(session.folder).is_dir():
        raise blocked(f"The session's folder, {session.folder}, is gone.", "Put it back, or start a new session.")
    return Path(session.folder)


def _way_back(session: Session) -> str:
    return f"To go on, run: splashdeck sessions restore {session.id}"


class Workspace:
    def __init__(self, core: Core, session: Session, git: Git, top: Path) -> None:
        self._core = core
        self._session = session
        self.subfolder = git.folder.relative_to(top)
        self.git = git.at(top)
        """At the top of the session's checkout."""
        self.original = git.at(session.worktree.repository if session.worktree else top)
        """At the top of the user's own."""
        # The rest of the user's repository is no business of a session's, but a task's checks need it.
        self._scope = self.git if session.place else git

    @classmethod
    async def of(cls, core: Core, session: Session, caller: CallerEnv) -> "Workspace":
        git = (await core.environments.of(caller, session.id, session.project)).git(require_folder(session))
        top = await repository.top_of(git)
        if session.worktree and top != Path(session.worktree.root):
            root = session.worktree.root
            hint = f"Its files are untouched. In {session.worktree.repository}, run: git worktree repair {root}"
            raise blocked(f"git no longer knows the worktree at {root}.", hint)
        if top and session.in_place and top != Path(session.in_place.root):
            message = f"{session.folder} is no longer a part of the checkout at {session.in_place.root}."
            raise blocked(message, f"If the agent made {top / '.git'}, remove that.")
        if top is None:
            raise usage(
                f"{session.folder} is not in a git repository.", "Run `git init` there to see and check changes."
            )
        return cls(core, session, await git_for(session.worktree, git), top)

    def follow(self, session: Session) -> None:
        """Take note of a base that has moved."""
        self._session = session

    async def snapshot(self, *, capped: bool = False) -> str:
        return await snapshot(self._scope, self._core.data.root, capped=capped)

    async def left_out(self) -> list[str]:
        """Folders with work that no snapshot holds. In place, a nested repository is the user's own affair."""
        return await beyond_snapshots(self.git, nested=self._session.worktree is not None)

    async def rest_on(self, commit: str) -> None:
        if self._session.worktree:
            await rest_on(self.git, self._session.worktree.branch, commit)

    async def target_tip(self) -> str | None:
        target = self._session.worktree.target if self._session.worktree else None
        return await repository.resolve(self.git, f"refs/heads/{target}") if target else None

    async def base(self) -> str | None:
        """The commit that the session began at, or a later one of its target branch that it has taken in."""
        base, tip = self._session.base, await self.target_tip()
        if base is None:
            # The repository has been made, or had its first commit, since.
            return await self.git.ask("rev-list", "--max-parents=0", "-1", "--ignore-missing", "HEAD") or None
        if tip and tip != base and (shared := await self.git.ask("merge-base", tip, "HEAD")):
            footing = await self.footing(base)
            if shared != footing and await repository.is_ancestor(self.git, footing, shared):
                return (footing != base and await self._carried_to(shared)) or shared
        return base

    async def footing(self, base: str) -> str:
        """The commit of the target branch that work on `base` is built on.

        That is `base` itself, unless it is a commit of the user's uncommitted changes.
        """
        included = self._session.worktree and self._session.worktree.included
        parent = included and await repository.resolve(self.git, f"{base}^")
        return parent if parent and base in (included, await self._carried_to(parent)) else base

    async def tip_ahead(self) -> str | None:
        """The target branch's tip, if that has gained commits which this work lacks."""
        base, tip = await self.base(), await self.target_tip()
        base = base and await self.footing(base)
        return tip if base and tip and tip != base and await repository.is_ancestor(self.git, base, tip) else None

    async def catch_up(self, tip: str, *, with_markers: bool = False) -> tuple[str, Merge]:
        """Merge what the target branch has gained, since only a tree built on its tip can land.

        Gives the snapshot before, and the merge. One that conflicts is refused, unless markers are wanted.
        """
        worktree, base = self._session.worktree, await self.base()
        assert worktree
        assert base
        await settle_all(self.git)
        work, theirs = await self.snapshot(), tip
        if (footing := await self.footing(base)) != base:
            # The user's changes stay a commit of their own, or they would be judged as the agent's.
            theirs = await carried(self.git, footing, base, tip)
        merged = await merge(self.git, base, work, theirs)
        if merged.conflicts and not with_markers:
            raise conflict(self._session, merged.names, merged.told)
        if theirs != tip:
            await repository.pin(self.git, f"included/{self.git.folder.name}/{tip}", theirs)
        await take_in(self.git, worktree.branch, work, theirs, merged)
        return work, merged

    async def _carried_to(self, commit: str) -> str | None:
        return await repository.resolve(self.git, f"refs/splashdeck/included/{self.git.folder.name}/{commit}")
