"""The stage that writes tests: one more turn, of the writer or of a further session in the same worktree."""

from __future__ import annotations

import contextlib
from collections.abc import AsyncIterator, Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from splashdeck.git.diffs import file_diffs
from splashdeck.model.base import now
from splashdeck.model.changes import Change, Noted, ToolChanged, UsageChanged
from splashdeck.model.diffs import FileDiff
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import DeckError
from splashdeck.model.repair import reason_for_giving_up
from splashdeck.model.spending import used_up
from splashdeck.model.stage_rules import (
    files_with_tests,
    has_had_tests_turn,
    product_files,
    prompt_for_tests,
    why_no_tests,
)
from splashdeck.model.stages import Hand, StageState
from splashdeck.model.tasks import Helper, Progress, StageRun, Task
from splashdeck.model.words import some_of
from splashdeck.services.core import Core
from splashdeck.services.routing.router import Router
from splashdeck.services.sessions.conversation import Conversation
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.tasks.book import TaskBook
from splashdeck.services.tasks.staging import Underway

if TYPE_CHECKING:
    from splashdeck.services.tasks.steps import Steps


class TestWriting:
    """Whatever goes wrong here is that stage's result, and the work is checked all the same."""

    def __init__(self, core: Core, sessions: Sessions, router: Router) -> None:
        self._core = core
        self._sessions = sessions
        self._router = router

    async def run(self, steps: Steps, policy: Policy, tree: str, files: Sequence[FileDiff]) -> str:
        """Gives the snapshot to check."""
        task, evidence = steps.task, await self._core.store.evidence(steps.id)
        why = why_no_tests(steps.contract, files)
        if not why and has_had_tests_turn(evidence, task.stages):
            why = "it has had its turn"
        if why:
            _without_turn(steps, "skipped", why)
            return tree
        if spent := used_up(task.spent, steps.contract.limits):
            _without_turn(steps, "not run", spent.message)
            return tree
        prompt = prompt_for_tests(steps.contract.request, evidence, product_files(files))
        try:
            async with self._tester(steps) as tester:
                is_writer = tester is steps.conversation
                progress = Progress(f"Writing tests, by {tester.record.session.agent}", began=steps.budget.began)
                steps.book.put(replace(steps.task, state="working", progress=progress))
                tester.record.note_task(steps.task, steps.task)
                with steps.staging.turn("write_tests", tester) as stage:
                    # Nobody is watching a further session, so nobody could be asked there.
                    await _play(steps, tester, stage, prompt, policy if is_writer else replace(policy, ask=False), tree)
        except DeckError as error:
            _without_turn(steps, "not run", f"{error.problem.message} {error.problem.hint}".strip())
        return await steps.workspace.snapshot()

    @contextlib.asynccontextmanager
    async def _tester(self, steps: Steps) -> AsyncIterator[Conversation]:
        writer, pipeline = steps.conversation.record.session, steps.contract.pipeline
        hand = pipeline.cast.write_tests if pipeline else Hand()
        agent = hand.agent or writer.agent
        if hand == Hand() or (agent, hand.model) == (writer.agent, writer.model):
            yield steps.conversation
            return
        channel, title = (
            await self._router.channel_beside(writer, agent, steps.caller),
            f"Tests for: {steps.task.title}",
        )
        tester = await self._sessions.beside(
            writer, agent, steps.caller, title=title, own_title=True, model=hand.model, channel=channel
        )
        own = tester.record.session
        _note_helper(steps.book, steps.task, own.id)
        steps.conversation.changed(
            Noted("info", f"{own.agent_name} writes tests for this work, in session `{own.id}`.")
        )
        try:
            yield tester
        finally:
            await tester.stop()
            await tester.disconnect()
            await tester.record.leave_task()
            _note_helper(steps.book, steps.task, own.id)


async def _play(steps: Steps, tester: Conversation, stage: Underway, prompt: str, policy: Policy, tree: str) -> None:
    with _charging(steps, tester, stage):
        played = await steps.play(tester, stage, prompt, policy)
    if played.turn is None:
        await tester.stop("failed", played.overspent)
    written = await file_diffs(steps.workspace.original, tree, await steps.workspace.snapshot())
    tests = files_with_tests(written)
    others = tuple(file.path for file in written if file.path not in tests)
    problem = played.overspent or (played.turn.problem if played.turn else None)
    gave_up = reason_for_giving_up(played.turn.text, prompt) if played.turn else None
    parts = [f"wrote {some_of(tests)}" if tests else "wrote no test"]
    parts += [f"also changed {some_of(others)}"] if others else []
    parts += filter(None, (gave_up and f"gave up: {gave_up}", problem.message if problem else None, *played.warnings))
    is_whole = played.turn is not None and not played.turn.is_cut
    stage.state, stage.summary = "passed" if tests and is_whole else "failed", "; ".join(parts)


@contextlib.contextmanager
def _charging(steps: Steps, tester: Conversation, stage: Underway) -> Iterator[None]:
    """What a further session uses counts against the task's limits as it goes. The writer's own is counted already."""
    if tester is steps.conversation:
        yield
        return
    with steps.budget.charging() as charge:

        def after(change: Change) -> None:
            if isinstance(change, UsageChanged | ToolChanged):
                charge(stage.meter.spent(0))

        stage.after = after
        try:
            yield
        finally:
            stage.after = None
            if stage.is_sent:
                charge(stage.meter.spent(0))


def _without_turn(steps: Steps, state: StageState, why: str) -> None:
    steps.staging.show([StageRun(steps.task.passes, "write_tests", state, why)])


async def dismiss_helper(sessions: Sessions, book: TaskBook, task: Task) -> None:
    """After a crash in this stage. Its session is then archived with the task's, like one that came to its end."""
    is_cut = any(run.stage == "write_tests" and run.state == "running" for run in task.stages)
    if is_cut and task.helpers and (record := sessions.records.get(task.helpers[-1].session)):
        await record.settle()
        _note_helper(book, task, record.session.id)


def _note_helper(book: TaskBook, task: Task, session: str) -> None:
    others = (helper for helper in task.helpers if helper.session != session)
    book.put(replace(task, helpers=(*others, Helper(session, now()))))
