"""Drawing a contract up from a request, and reading one back."""

from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from splashdeck.api.commands.tasks import CreateTask, PreviewTask, TaskPreview
from splashdeck.git.branches import starting_point
from splashdeck.git.command import Git
from splashdeck.git.repository import pin, resolve
from splashdeck.git.uncommitted import changed_tracked_files, commit_of_changes
from splashdeck.model.acceptance import checks_of, has_checks
from splashdeck.model.attachments import Upload, checked_uploads
from splashdeck.model.base import new_id, now
from splashdeck.model.checks import CheckSource
from splashdeck.model.contracts import checked_paths, digest_of, limits_within
from splashdeck.model.evidence import Agreed
from splashdeck.model.github.items import PullHead, WorkOn, not_applied
from splashdeck.model.github.strangers import wary
from splashdeck.model.permissions import Policy
from splashdeck.model.preparation import ProjectFile
from splashdeck.model.problems import refused, usage
from splashdeck.model.sandbox import Isolation
from splashdeck.model.sessions import Project, Purpose, Session
from splashdeck.model.stages import Pipeline
from splashdeck.model.task_rules import checked_commands
from splashdeck.model.tasks import AskedLimits, Contract, Limits, Task
from splashdeck.model.turns import checked_prompt
from splashdeck.model.words import title_from
from splashdeck.services.core import Core
from splashdeck.services.projects.project_files import policy_of
from splashdeck.services.projects.projects import Projects
from splashdeck.services.sandbox.terms import settled_isolation
from splashdeck.services.sandbox.walls import sandbox_for
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.in_place import commit_of_folder, require_fit
from splashdeck.services.tasks.named_files import require_named_files
from splashdeck.services.tasks.pipelines import pipeline_for
from splashdeck.services.workspace import Workspace
from splashdeck.system.redaction import MASK
from splashdeck.system.sandbox.sandbox import NoSandbox
from splashdeck.verify.detect import detect

_NAMED_FILES = 100


@dataclass(frozen=True)
class Terms:
    """A frozen contract that any number of agents can be started on. It names none yet."""

    contract: Contract
    folder: str
    base: str | None
    """As the user named it."""
    purpose: Purpose = "task"
    attachments: tuple[Upload, ...] = ()
    plan: str | None = None
    on: WorkOn | None = None
    title: str = ""
    """In place of the request's first line."""
    inherited: PullHead | None = None


@dataclass(frozen=True)
class _Chosen:
    checks: tuple[str, ...]
    source: CheckSource
    needs_consent: bool = False


class Contracts:
    def __init__(self, core: Core, projects: Projects) -> None:
        self._core = core
        self._projects = projects
        self.given: dict[str, Contract] = {}
        """By task, as they were given, secrets and all, and so in memory only."""

    async def preview(self, command: PreviewTask, caller: CallerEnv) -> TaskPreview:
        project, git, base, head = await self._place(command.folder, command.base, caller)
        chosen = await self._choose(checked_commands(command.checks), project, git, base, command.isolation, caller)
        ceilings = policy_of(self._core.environments.config(caller), project).tasks
        changed = await changed_tracked_files(git) if base and base == head else ()
        limits = limits_within(AskedLimits(), ceilings)
        preview = TaskPreview(chosen.checks, chosen.source, chosen.needs_consent, changed, limits, ceilings)
        return self._core.redactor.record(preview)

    async def draw_up(self, command: CreateTask, caller: CallerEnv, *, at: str = "", dry: bool = False) -> Terms:
        """Bad input is refused here, before anything is made. Outside git, starting on it is refused.

        `at` is the commit that the base stood at earlier, to begin from in its place.
        """
        checked_prompt(command.request)
        named, hidden = checked_commands(command.checks), checked_commands(command.hidden)
        allowed = checked_paths(command.allowed)
        pipeline = pipeline_for(command, await self._core.environments.of(caller))
        isolation = await settled_isolation(
            command.isolation, await self._core.environments.of(caller), self._core.data
        )
        if pull := command.on.pull if command.on else None:
            _require_fit_for_pull(command, pull)
        project, git, base, head = await self._place(command.folder, pull.commit if pull else command.base, caller)
        policy = policy_of(self._core.environments.config(caller), project)
        limits = limits_within(command.limits, policy.tasks, policy)
        base = at or base
        changed = await changed_tracked_files(git) if base and (base == head or command.changes == "include") else ()
        included = None
        if command.in_place:
            await require_fit(command, git, head)
            top = git.at(project.repository or project.folder)
            changed, included = (), None if dry else await commit_of_folder(top, head, self._core.data.root)
        elif changed and command.changes == "include":
            if base != head:
                message = f"Your uncommitted changes are not on {command.base}, so they cannot be included."
                raise usage(message, "Leave out --base, or --include-changes.")
            changed, included = (), None if dry else await commit_of_changes(git, base)
        chosen = await self._choose(named, project, git, included or base, command.isolation, caller)
        if project.repository and base:
            given = () if chosen.source == "detected" else chosen.checks
            given += tuple(fact.command for fact in pipeline.facts if fact.command not in ("", *given))
            await require_named_files(git, Path(project.repository), included or base, given, hidden)
        consented = command.run_detected or command.policy.allow == "all"
        withheld = chosen.needs_consent and not consented
        contract = Contract(
            command.request,
            "",
            base,
            () if withheld else chosen.checks,
            limits,
            command.policy,
            source=chosen.source,
            hidden=hidden,
            allowed=allowed,
            included=included,
            isolation=isolation,
            setup=self._setup_of(project),
            left_out=changed[:_NAMED_FILES],
            withheld=chosen.checks if withheld else (),
            consented=consented,
            unheeded=policy.unheeded,
            pipeline=pipeline,
            in_place=command.in_place,
            scanners=self._projects.files.scanners(project),
        )
        contract, attachments = (
            wary(contract) if pull and pull.stranger else contract,
            checked_uploads(command.attachments),
        )
        return Terms(contract, command.folder, command.base, attachments=attachments, on=command.on)

    async def for_checking(
        self,
        session: Session,
        earlier: Task | None,
        checks: tuple[str, ...] | None,
        workspace: Workspace,
        caller: CallerEnv,
    ) -> Contract:
        """The earlier task's own contract, unless other checks are named or another setup has been trusted since."""
        project = self._projects[session.project]
        if (base := await workspace.base()) is None:
            raise usage("The repository has no commit to compare this work with.", "Make a first commit.")
        blank = Contract("", session.agent, base, (), Limits(), Policy(), pipeline=Pipeline("trivial"))
        contract = await self.of(earlier) if earlier else blank
        if checks and (checks != contract.checks or contract.drafted or await self._lacks_consent(contract, caller)):
            contract = replace(
                contract, checks=checked_commands(checks), source="named", withheld=(), guards=(), drafted=()
            )
        elif not has_checks(contract):
            handed = session.handed.checks if session.handed else ()
            # A base's own checks: the work must not choose how it is judged.
            chosen = await self._choose(handed, project, workspace.original, base, contract.isolation, caller)
            if chosen.needs_consent or not chosen.checks:
                found = f"With no sandbox, `{chosen.checks[0]}` is not run unasked. " if chosen.checks else ""
                raise usage(
                    "No check is named.", f"{found}Run: splashdeck verify {session.task or session.id} --verify CMD"
                )
            contract = replace(contract, checks=chosen.checks, source=chosen.source, withheld=())
        if contract.pipeline:
            contract = replace(contract, scanners=self._projects.files.scanners(project))
        setup = self._setup_of(project)
        if _steps(setup) != _steps(contract.setup):
            contract = replace(contract, setup=setup)
        if session.is_strangers:
            contract = wary(contract)
        await self.require_runnable(contract, session.task or session.id, caller)
        return contract

    async def agree(
        self, session: Session, contract: Contract, workspace: Workspace, id: str | None = None
    ) -> tuple[Task, Agreed]:
        stored = self._core.redactor.record(contract)
        is_named = session.item or (session.worktree and session.worktree.joins)
        title, digest = session.title if is_named else title_from(stored.request), digest_of(stored)
        task = Task(id or new_id(), session.id, title, stored, now(), "queued", digest=digest)
        task = replace(task, tier=stored.pipeline.tier if stored.pipeline else None)
        self.given[task.id], tree = contract, session.worktree
        if contract.included:
            await pin(workspace.git, f"{task.id}/included", contract.included)
        # Only the user's own checks are offered to them again.
        if contract.source != "detected" and not (tree and (tree.purpose == "delegation" or tree.plan)):
            await self._projects.remember_checks(session.project, contract.checks)
        return task, Agreed(task.created, stored, digest)

    async def require_runnable(self, contract: Contract, id: str, caller: CallerEnv) -> None:
        """What held when it was agreed may not hold after a restart."""
        hint = f"Run: splashdeck verify {id} --verify CMD"
        if any(MASK in check for check in checks_of(contract)):
            raise usage("A check held a secret, which was not stored, so it must be given again.", hint)
        if any(MASK in check for check in contract.hidden):
            hint = "Start the task again, and have the check read the secret from a file."
            raise usage("A hidden check held a secret, which was not stored, so it cannot run again.", hint)
        if await self._lacks_consent(contract, caller):
            check = (contract.guards or contract.checks)[0]
            raise usage(f"There is no sandbox now, so `{check}`, which was detected, is not run unasked.", hint)

    async def _lacks_consent(self, contract: Contract, caller: CallerEnv) -> bool:
        detected = contract.checks if contract.source == "detected" else contract.guards
        is_unasked = bool(detected) and not contract.consented
        return is_unasked and await self._is_unconfined(contract.isolation, caller)

    async def _is_unconfined(self, isolation: Isolation, caller: CallerEnv) -> bool:
        around = await self._core.environments.of(caller)
        return isinstance(await sandbox_for(isolation, around, self._core.data), NoSandbox)

    async def of(self, task: Task) -> Contract:
        """With its secrets, where this daemon knows them. Raises if it is not the one that was agreed."""
        agreed = await self._core.store.first_evidence(task.id)
        # 0.1.0 made no digests.
        digest = (agreed.digest if isinstance(agreed, Agreed) else "") or task.digest
        if digest and digest != digest_of(task.contract):
            raise refused(
                f"The stored contract of task {task.id} is not the one that was agreed, so nothing can rely on it.",
                f"Its files are kept. To read them, run: splashdeck diff {task.id}",
            )
        return self.given.get(task.id, task.contract)

    async def _place(self, folder: str, name: str | None, caller: CallerEnv) -> tuple[Project, Git, str, str]:
        """With the commits of the base and of HEAD, each empty where there is none."""
        project = await self._projects.describe(folder, caller)
        git = (await self._core.environments.of(caller, project.id)).git(project.folder)
        if not project.repository:
            return project, git, "", ""
        head = await resolve(git, "HEAD") or ""
        return project, git, head if name in (None, "HEAD") else (await starting_point(git, name or ""))[0], head

    async def _choose(
        self, named: tuple[str, ...], project: Project, git: Git, base: str, isolation: Isolation, caller: CallerEnv
    ) -> _Chosen:
        if named:
            return _Chosen(named, "named")
        if (file := self._projects.files.in_force(project)) and file.checks:
            return _Chosen(file.checks, "project")
        top = project.repository
        if not (top and base and (found := await detect(git.at(top), base, Path(project.folder).relative_to(top)))):
            return _Chosen((), "named")
        return _Chosen(found, "detected", await self._is_unconfined(isolation, caller))

    def _setup_of(self, project: Project) -> ProjectFile | None:
        file = self._projects.files.in_force(project)
        return file if file and file.recipe.prepares else None


def _require_fit_for_pull(command: CreateTask, pull: PullHead) -> None:
    if command.apply:
        raise usage(not_applied(pull), "Leave out --apply, and push the work to the pull request afterwards.")
    given = {"--base": command.base, "--in-place": command.in_place, "--include-changes": command.changes == "include"}
    for flag in (flag for flag, is_given in given.items() if is_given):
        raise usage(f"Work on {pull.item.label} begins at its head, in a worktree.", f"Leave out {flag}.")


def _steps(file: ProjectFile | None) -> object:
    return file and (file.path, file.recipe.setup, file.recipe.copy)
