"""Works out what opening or updating a pull request would do, and changes nothing."""

import hashlib
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from splashdeck.git.publishing import branch_of
from splashdeck.git.repository import has_uncommitted, is_ancestor, require_no_merge, resolve
from splashdeck.git.snapshots import dangling_pointers
from splashdeck.git.strangers import is_for_stranger
from splashdeck.github.client import GitHub
from splashdeck.github.pull_opening import place_of
from splashdeck.model.github.outside import own_words
from splashdeck.model.github.pulls import PullProposal, PullRequest
from splashdeck.model.landing_rules import require_not_running
from splashdeck.model.problems import Problem, refused, usage
from splashdeck.model.review import LocalBranch
from splashdeck.model.sessions import Session
from splashdeck.model.task_rules import why_incomplete
from splashdeck.model.tasks import Task
from splashdeck.model.words import some_of
from splashdeck.services.core import Core
from splashdeck.services.pulls import wording
from splashdeck.services.pulls.outgoing import LISTED, Outgoing, known, outgoing, parent_for_task, secrets_of
from splashdeck.services.pulls.tracking import Tracking
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.book import TaskBook
from splashdeck.services.tasks.runs import require_own_work
from splashdeck.services.workspace import Workspace


class Route(NamedTuple):
    github: GitHub
    remote: str
    source: str
    branch: str
    tip: str | None
    """Of that branch on GitHub."""
    repositories: tuple[str, ...]
    repository: str
    into: str
    into_tip: str | None


class Prepared(NamedTuple):
    proposal: PullProposal
    workspace: Workspace
    github: GitHub
    local: LocalBranch
    onto: str
    task: Task | None
    """Set if its checks ran on exactly this tree."""


def has_loop(task: Task | None) -> bool:
    """A session that was only checked has a task too, but is led by its user."""
    return task is not None and bool(task.contract.limits.passes or task.plan) and not task.landing


class Proposing:
    def __init__(self, core: Core, sessions: Sessions, book: TaskBook, tracking: Tracking) -> None:
        self._core = core
        self._sessions = sessions
        self._book = book
        self._tracking = tracking

    async def prepare(self, id: str, repository: str | None, into: str | None, caller: CallerEnv) -> Prepared:
        session, task = self._book.find(self._book.find(id)[0].id)
        self._require_ready(session, task)
        workspace = await Workspace.of(self._core, session, caller)
        git, local = workspace.git, await _branch(session, workspace)
        seen = await self._tracking.look(session, caller)
        existing = self._sessions.find(session.id).pull if seen and seen.is_open else None
        if seen and existing:
            route = await self._route_to(seen, session, workspace, repository, into, caller)
        elif seen and session.worktree and session.worktree.pull:
            raise refused(f"This work builds on #{seen.number}, which is {seen.state}.", "Reopen it on GitHub first.")
        else:
            route = await self._new_route(session, workspace, local, repository, into, caller)
        tree = await workspace.snapshot() if session.worktree else await git.text("rev-parse", "HEAD^{tree}")
        pushed = await known(git, [route.tip, await resolve(git, f"refs/remotes/{route.remote}/{route.branch}")])
        is_whole = session.worktree and has_loop(task)
        onto = await parent_for_task(workspace, local.commit, pushed) if is_whole else local.commit
        if is_whole and not await git.text("rev-list", "-1", "--skip=1", local.commit, f"^{onto}"):
            # A try whose push failed has made that one commit already.
            is_made = await resolve(git, f"refs/splashdeck/{session.task}/pull") == local.commit
            onto = local.commit if is_made and await resolve(git, "HEAD^{tree}") == tree else onto
        named = {route.repository.lower(), route.source.lower()}
        remotes = {route.remote, *(r.name for r in await self._tracking.remotes(git) if r.repository.lower() in named)}
        going = await outgoing(git, onto, tree, remotes, await known(git, [route.tip, route.into_tip]))
        proven = wording.checked(task, tree)
        # On a pull request's head, the first commit is the work that was asked for.
        is_first = session.worktree and session.worktree.pull and session.worktree.pull.commit == route.tip
        title, description = await self._words(session, task, going, is_update=bool(existing and not is_first))
        proposal = PullProposal(
            session=session.id,
            existing=None,
            repository=route.repository,
            repositories=route.repositories,
            into=route.into,
            remote=route.remote,
            source=route.source,
            branch=route.branch,
            title=title,
            description=description,
            closes=""
            if existing
            else wording.closing_line(session.item, route.github.scheduler.host, route.repository),
            evidence=wording.evidence_of(self._core, session, proven, tree),
            verdict=proven.verdict if proven else "unverified",
            tree=tree,
            files=tuple(change.path for change in going.changes[:LISTED]),
            file_count=len(going.changes),
            commits=tuple(self._core.redactor.text(f"{c[:10]} {c.partition(' ')[2]}") for c in going.commits),
            commit_count=going.commit_count,
            notes=await _notes(session, workspace, going, local),
            obstacle=await _obstacle(workspace, route, going, tree, is_update=existing is not None),
            digest="",
        )
        digest = hashlib.sha256(msgspec.json.encode((proposal, onto, existing and existing.id))).hexdigest()
        return Prepared(
            replace(proposal, existing=existing, digest=digest), workspace, route.github, local, onto, proven
        )

    def _require_ready(self, session: Session, task: Task | None) -> None:
        require_own_work(session)
        if task:
            require_not_running(task)
            if task.is_node:
                raise usage("This is one task of a plan.", f"For the whole plan, run: splashdeck pr open {task.plan}")
            if task.incomplete:
                raise refused(*why_incomplete(task))
            if task.landing and session.archived:
                raise refused("This work has landed, so push the branch that it is on.", "Or undo the landing first.")
        self._book.require_not_gone(session.id)
        self._sessions.require_quiet_folder(session.id)

    async def _words(self, session: Session, task: Task | None, going: Outgoing, *, is_update: bool) -> tuple[str, str]:
        """The title and the description."""
        if is_update:
            return "Follow up on checks and reviews", ""
        request = task.contract.request if task and has_loop(task) else await self._sessions.request_of(session)
        request = own_words(request or "")
        if session.item and not (session.worktree and session.worktree.pull):
            request = session.title
        # With history off the prompt must reach no disk.
        if not (request.strip() and self._core.keeps_history):
            request = going.commits[0].partition(" ")[2] if going.commits else f"Work by {session.agent_name}"
        title = wording.title_of(request := wording.public(self._core, session, request))
        is_said = session.item or title == request.strip().removesuffix(".")
        return title, "" if is_said else wording.description_of(request)

    async def _route_to(
        self,
        pull: PullRequest,
        session: Session,
        workspace: Workspace,
        repository: str | None,
        into: str | None,
        caller: CallerEnv,
    ) -> Route:
        if (repository or pull.repository).lower() != pull.repository.lower() or into not in (None, pull.into):
            message = f"This work has a pull request already, #{pull.number}, into {pull.into} of {pull.repository}."
            raise usage(message, "Change its base on GitHub, or leave that choice out.")
        if pull.source is None:
            raise refused(f"The repository that #{pull.number} came from has been deleted, so nothing can be pushed.")
        for remote in sorted(await self._tracking.remotes(workspace.git), key=lambda remote: remote.name != "origin"):
            if (remote.host, remote.repository.lower()) == (pull.host, pull.source.lower()):
                break
        else:
            hint = f"To push there, first run: git remote add NAME https://{pull.host}/{pull.source}.git"
            raise refused(f"The branch of #{pull.number} is in {pull.source}, which no remote names.", hint)
        github, places = await self._tracking.github(session, pull.host, caller), (pull.repository,)
        # Anyone can propose a repository's default branch for another of its branches.
        usual = (await place_of(github, pull.source, pull.branch)).default_branch_ref if pull.source in places else None
        if usual and usual.name == pull.branch:
            message = f"#{pull.number} comes from {pull.branch}, the default branch of {pull.source}."
            raise refused(message, "Nothing is pushed there from here. Put the work on a branch of its own.")
        return Route(github, remote.name, pull.source, pull.branch, pull.commit, places, places[0], pull.into, None)

    async def _new_route(
        self,
        session: Session,
        workspace: Workspace,
        local: LocalBranch,
        repository: str | None,
        into: str | None,
        caller: CallerEnv,
    ) -> Route:
        if (outlet := await self._tracking.outlet(session, workspace.git, local, caller)) is None:
            hint = "Add a remote named origin, or set remote.pushDefault. For an Enterprise host, run: gh auth login"
            raise usage("This branch has no remote at GitHub, or at another host that gh is signed in to.", hint)
        github, remote, place = outlet
        source = place.name_with_owner
        if not place.takes_pushes:
            raise refused(f"Your login may not push to {source}.", "To make a fork, run: gh repo fork --remote")
        places = (place.parent.name_with_owner, source) if place.parent else (source,)
        if (chosen := next((one for one in places if one.lower() == (repository or one).lower()), None)) is None:
            raise usage(f"A pull request from {source} cannot go to {repository}.", f"Choose {' or '.join(places)}.")
        wanted = into or (session.worktree.target if session.worktree else None) or "main"
        base = await place_of(github, chosen, wanted)
        usual = base.default_branch_ref.name if base.default_branch_ref else wanted
        if not into and wanted != usual and not (base.tip and session.worktree and session.worktree.target):
            wanted, base = usual, await place_of(github, chosen, usual)
        if not base.tip:
            raise usage(f"{chosen} has no branch {wanted}.", "Push that branch first, or choose another base.")
        if chosen == source and local.name in (wanted, usual):
            hint = "Put the work on a branch of its own first, with `git switch --create NAME`."
            raise refused(f"This session works on {local.name} itself.", hint)
        return Route(github, remote.name, source, local.name, place.tip, places, chosen, wanted, base.tip)


async def _branch(session: Session, workspace: Workspace) -> LocalBranch:
    await require_no_merge(workspace.git)
    local, own = await branch_of(workspace.git), session.worktree.branch if session.worktree else None
    if local is None or own not in (None, local.name):
        where = f"on {local.name}" if local else "on no branch, or has no commit"
        raise refused(f"{workspace.git.folder} is {where}.", f"There, run: git switch {own or '--create NAME'}")
    return local


async def _notes(session: Session, workspace: Workspace, going: Outgoing, local: LocalBranch) -> tuple[str, ...]:
    notes = []
    if not session.worktree and await has_uncommitted(workspace.git):
        notes.append("What is not committed in your folder stays here.")
    if session.worktree and session.worktree.included:
        notes.append("It includes your own changes that were uncommitted when the work began.")
    if going.onto != local.commit and going.changes:
        notes.append("The commits that were made in the worktree become this one.")
    if left_out := await workspace.left_out() if session.worktree else ():
        notes.append(f"The work in {some_of(tuple(left_out))} is in another repository, and stays here.")
    if session.is_strangers and going.changes:
        notes.append("Your commit hooks are not run, since they could run a stranger's code.")
    if going.commit_count > LISTED:
        notes.append(f"Only the newest {LISTED} commits were searched for secrets.")
    return tuple(notes)


async def _obstacle(
    workspace: Workspace, route: Route, going: Outgoing, tree: str, *, is_update: bool
) -> Problem | None:
    git = workspace.git
    if route.tip and not (await known(git, [route.tip]) and await is_ancestor(git, route.tip, going.onto)):
        hint = f"In {git.folder}, commit the work, and run: git pull --no-rebase {route.remote} {route.branch}"
        if is_for_stranger(git):
            # In the user's own shell, their hooks and filters would run on the stranger's files.
            hint = "Choose Work on this again, which begins at its new head. This work stays in its worktree."
        return Problem("refused", f"{route.source} has commits on {route.branch} that are not here.", hint)
    if places := await secrets_of(git, going):
        hint = "Take it out, also from any commit that has it. Nothing that is pushed can be taken back."
        return Problem("refused", f"There is what looks like a real secret in {some_of(tuple(places))}.", hint)
    if nested := await dangling_pointers(git, tree, going.changes):
        return Problem("refused", f"{nested[0]} is a repository of its own.", "Remove it, or add it as a submodule.")
    if not (is_update or going.changes) and route.into_tip and await known(git, [route.into_tip]):  # noqa: SIM102
        if await is_ancestor(git, going.onto, route.into_tip):
            return Problem(
                "refused", f"There is nothing here that {route.into} lacks.", "Make or commit a change first."
            )
    return None
