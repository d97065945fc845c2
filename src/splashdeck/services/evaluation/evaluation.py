"""One suite, for one caller: checking its tasks, and putting them to agents through the ordinary loop."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from splashdeck.api.commands.evaluation import AttemptSuiteTask, SuiteTerms
from splashdeck.api.commands.tasks import CreateTask
from splashdeck.engines.process import LOST_HINT
from splashdeck.model.base import new_id
from splashdeck.model.checks import CheckResult
from splashdeck.model.evaluation import Graded, Soundness, Suite, cannot_work, why_not_counted
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import DeckError, Problem, blocked, usage
from splashdeck.model.sandbox import Isolation
from splashdeck.model.stages import Cast, Pipeline
from splashdeck.model.verdict_words import has_failed
from splashdeck.services.core import Core
from splashdeck.services.evaluation import throwaway
from splashdeck.services.evaluation.grading import Grader
from splashdeck.services.evaluation.suites import SuiteTask, read_suite
from splashdeck.services.rewind.checkpoints import checkpoints_folder
from splashdeck.services.sandbox.terms import settled_isolation
from splashdeck.services.sandbox.walls import sandbox_for, walls_for_checks
from splashdeck.services.surroundings import CallerEnv, Surroundings
from splashdeck.services.tasks.tasks import Tasks
from splashdeck.services.workspace import Workspace
from splashdeck.system.sandbox.sandbox import NoSandbox, Sandbox
from splashdeck.system.threads import whole
from splashdeck.verify.bench import Bench
from splashdeck.verify.walls import Rules


@dataclass(frozen=True)
class Evaluation:
    core: Core
    caller: CallerEnv
    around: Surroundings
    folder: Path
    tasks: dict[str, SuiteTask]
    isolation: Isolation
    sandbox: Sandbox | NoSandbox

    @classmethod
    async def of(cls, core: Core, terms: SuiteTerms, caller: CallerEnv) -> "Evaluation":
        folder, tasks = await asyncio.to_thread(read_suite, terms.folder)
        around = await core.environments.of(caller)
        # A suite that is kept in git can be read from there too.
        history = await around.git(folder).attempt("rev-parse", "--path-format=absolute", "--git-common-dir")
        places = {folder, *(path for task in tasks.values() for path in task.secret_places if path.exists())}
        places |= set() if history.code else {Path(history.output.decode(errors="replace").removesuffix("\n"))}
        unseen = tuple(sorted(str(path) for path in places if places.isdisjoint(path.parents)))
        isolation = await settled_isolation(Isolation(not terms.no_sandbox, unseen=unseen), around, core.data)
        sandbox = await sandbox_for(isolation, around, core.data)
        if isinstance(sandbox, NoSandbox) and not terms.no_sandbox:
            message = "With no sandbox, the suite's commands would run as you, and agents could read its hidden files."
            raise blocked(f"{message} {sandbox.why}", f"{sandbox.hint}\nTo accept both, add --no-sandbox.".strip())
        return cls(core, caller, around, folder, tasks, isolation, sandbox)

    def described(self, only: Sequence[str]) -> Suite:
        names = tuple(dict.fromkeys(name.rstrip("/") for name in only)) or tuple(self.tasks)
        for name in names:
            self._named(name)
        return Suite(str(self.folder), names, isinstance(self.sandbox, Sandbox))

    async def check(self, name: str) -> Soundness:
        task = self._named(name)
        try:
            async with self._laid_out(task, keep=False) as grader:
                problem = await _flaw_in(grader)
        except DeckError as error:
            problem = error.problem
        return self.core.redactor.record(Soundness(name, task.has_solution, problem))

    async def attempt(self, command: AttemptSuiteTask, tasks: Tasks) -> Graded:
        """The contract has no hidden check, so nothing of one can reach a repair pass."""
        given, by, keep = self._named(command.task), command.by, self.core.keeps_history
        result = Graded(command.task, ":".join(filter(None, (by.agent, by.model))), "not counted")
        async with contextlib.AsyncExitStack() as afterwards:
            # A cancellation by the key waits for this.
            async with tasks.guard(f"key {command.key}"):
                grader = await afterwards.enter_async_context(self._laid_out(given, keep=keep))
                terms = await tasks.contracts.draw_up(self._wanted(command, grader), self.caller)
                try:
                    id = (await tasks.start(terms, by.agent, self.caller, key=command.key)).id
                except DeckError as error:
                    if error.problem.kind == "usage":
                        raise
                    return replace(result, reason=error.problem.message, problem=error.problem, is_out=True)
            await tasks.wait(id)
            session, task = tasks.book.require(id)
            result = replace(
                result,
                verdict=task.verdict,
                passes=task.passes,
                spent=task.spent,
                kept=id if keep else None,
                is_out=bool(session.limit) or cannot_work(task),
            )
            crashed = bool(task.problem and task.problem.hint.startswith(LOST_HINT))
            try:
                if problem := why_not_counted(task, await self.core.store.evidence(id), crashed=crashed):
                    raise DeckError(problem)
                why, _ = await grader.grade(await (await Workspace.of(self.core, session, self.caller)).snapshot())
            except DeckError as error:
                result = replace(result, reason=error.problem.message, problem=error.problem)
            else:
                reason = task.problem.message if task.problem else why
                result = replace(result, grade="unsolved" if why else "solved", reason=reason)
        return self.core.redactor.record(result)

    def _wanted(self, command: AttemptSuiteTask, grader: Grader) -> CreateTask:
        """The one agent has every role, whatever the user's settings give to others."""
        policy = Policy(command.allow or "edit", ask=False, in_sandbox=None if command.allow else "all")
        return CreateTask(
            command.key,
            str(grader.git.folder),
            grader.task.prompt,
            grader.task.verify,
            command.by.agent,
            command.limits,
            policy,
            run_detected=True,
            isolation=self.isolation,
            pipeline=Pipeline("trivial", Cast(**dict.fromkeys(Cast.__struct_fields__, command.by))),
        )

    def _named(self, name: str) -> SuiteTask:
        if name not in self.tasks:
            raise usage(f"{self.folder} has no task {name!r}.", f"Its tasks are: {', '.join(self.tasks)}")
        return self.tasks[name]

    @contextlib.asynccontextmanager
    async def _laid_out(self, task: SuiteTask, *, keep: bool) -> AsyncIterator[Grader]:
        core, data, settings = self.core, self.core.data, self.around.config.settings.checks
        repository = data.subfolder("evals" if keep else "exams") / f"{task.folder.name[:100]}-{new_id()}"
        checkouts = data.subfolder("checkouts")

        async def rules() -> Rules:
            return Rules(self.sandbox, walls_for_checks(self.around, data, self.isolation), data.root, settings)

        try:
            yield await Grader.lay_out(
                task, Bench(core.supervisor, checkouts, None, rules), self.around.git(repository)
            )
        finally:
            if not (keep and any(repository.glob(".git/worktrees/*"))):
                await whole(throwaway.clear, data, repository, checkpoints_folder(core))


async def _flaw_in(grader: Grader) -> Problem | None:
    task = grader.task
    before = await grader.run(await grader.overlaid("HEAD", "hidden"), task.hidden)
    if not any(map(has_failed, before)):
        return Problem("usage", "Its hidden checks pass before any work is done.", "Make them test what it asks for.")
    if absent := next((result for result in before if result.exit_code == 127 and not task.has_solution), None):
        return _flaw(f"`{absent.command}` names a program that was not found.", [absent])
    if not task.has_solution:
        return None
    solved = await grader.overlaid("HEAD", "solution", task.solution_removes)
    why, results = await grader.grade(solved)
    if why:
        return _flaw(f"Its solution does not solve it. {why}", results)
    visible = await grader.run(solved, task.verify) if task.verify else []
    return _flaw("Its solution fails a visible check.", visible) if any(map(has_failed, visible)) else None


def _flaw(message: str, results: Sequence[CheckResult]) -> Problem:
    failed = next(filter(has_failed, results), None)
    hint = (failed and failed.hint) or "Mend the task, or install what its checks need."
    return Problem("usage", message, hint, failed.output if failed else "")
