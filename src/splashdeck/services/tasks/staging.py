"""One run's record of its stages: live in the task, and as evidence when a pass ends."""

import contextlib
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from splashdeck.git.command import Git
from splashdeck.git.diffs import file_counts, file_diffs
from splashdeck.model.acceptance import facts_of, results_of
from splashdeck.model.base import now
from splashdeck.model.changes import Change
from splashdeck.model.checks import Verification
from splashdeck.model.diffs import FileDiff
from splashdeck.model.evidence import Staged
from splashdeck.model.problems import DeckError
from splashdeck.model.spending import Meter
from splashdeck.model.stage_rules import LOCAL, due_locally, local_runs, product_files
from splashdeck.model.stages import FactResult, Hand, Stage, StageState
from splashdeck.model.tasks import Spent, StageRun
from splashdeck.model.tiers import raised
from splashdeck.services.sessions.conversation import Conversation
from splashdeck.services.tasks.book import TaskBook

_READ_LINES = 2000
"""A longer diff is rated by its size and its paths alone."""


@dataclass
class Underway:
    """A stage that needs a model. Unless it is told otherwise, it was cut off."""

    meter: Meter
    state: StageState = "stopped"
    summary: str = ""
    is_sent: bool = False
    after: Callable[[Change], None] | None = None
    """Told of each change once the meter has seen it."""

    def see(self, change: Change) -> None:
        self.meter.see(change)
        if self.after:
            self.after(change)


class Staging:
    """For a task with no pipeline, it records nothing."""

    def __init__(self, id: str, book: TaskBook) -> None:
        self._id = id
        self._book = book
        self.unrecorded: dict[Stage, StageRun] = {}
        self._why_raised = ""
        self._rated: tuple[str, str, list[FileDiff]] | None = None

    @contextlib.contextmanager
    def turn(self, stage: Stage, conversation: Conversation) -> Iterator[Underway]:
        """The caller has it see the conversation, once any replay of it is over."""
        began, number = time.monotonic(), self._book[self._id].passes
        underway = Underway(Meter(Spent(), conversation.record.controls.usage))
        self.show([StageRun(number, stage, "running", by=_hand_of(conversation))])
        try:
            yield underway
        except DeckError:
            if not underway.is_sent:
                underway.state, underway.summary = "not run", ""
            raise
        finally:
            conversation.watchers.discard(underway.see)
            spent, session = underway.meter.spent(time.monotonic() - began), conversation.record.session.id
            self.show(
                [StageRun(number, stage, underway.state, underway.summary, _hand_of(conversation), spent, session)]
            )

    def show(self, runs: Sequence[StageRun], facts: tuple[FactResult, ...] = ()) -> None:
        """A stage that runs again replaces itself and all that came after it."""
        task = self._book[self._id]
        if task.tier is None or not runs:
            return
        first = runs[0].stage
        earlier = () if first == "write" else ("write",) if first == "write_tests" else ("write", "write_tests")
        self.unrecorded |= {run.stage: run for run in runs}
        self._book.put(
            replace(task, stages=(*(run for run in task.stages if run.stage in earlier), *runs), facts=facts)
        )

    async def rate(self, git: Git, base: str, tree: str) -> list[FileDiff]:
        """Raises the tier as far as that diff asks, and gives the diff."""
        if self._book[self._id].tier is None:
            return []
        if self._rated and self._rated[:2] == (base, tree):
            return self._rated[2]
        files = await file_counts(git, base, tree)
        if product_files(files) and sum(file.added + file.removed for file in files) <= _READ_LINES:
            files = await file_diffs(git, base, tree)
        self._rated, task = (base, tree, files), self._book[self._id]
        if task.tier and (higher := raised(task.tier, files)):
            self._why_raised = higher.why
            self._book.put(replace(task, tier=higher.tier))
        return files

    def note_if_checked(self, tree: str) -> None:
        """The last checks stand for a pass that changed nothing."""
        task, why = self._book[self._id], "the files are as they were last checked"
        if task.tier and task.verification and task.verification.tree == tree:
            runs = [StageRun(task.passes, stage, "skipped", why) for stage in due_locally(task.tier, task.contract)]
            self.show(runs, results_of(facts_of(task.contract), task.verification))

    def begin_checks(self) -> None:
        task = self._book[self._id]
        if task.tier:
            self.show([StageRun(task.passes, stage, "running") for stage in due_locally(task.tier, task.contract)])

    def end_checks(self, found: Verification) -> None:
        task = self._book[self._id]
        if task.tier:
            facts = results_of(facts_of(task.contract), found)
            self.show(list(local_runs(task.passes, task.tier, task.contract, found, facts)), facts)

    async def record(self) -> None:
        """Those that have run since the last time."""
        task, runs, why = self._book[self._id], tuple(self.unrecorded.values()), self._why_raised
        self.unrecorded, self._why_raised = {}, ""
        if task.tier and runs:
            runs = tuple(replace(run, state="stopped") if run.state == "running" else run for run in runs)
            facts = task.facts if runs[-1].stage in LOCAL else ()
            await self._book.write(task, Staged(now(), runs[0].number, task.tier, runs, why, facts))


def _hand_of(conversation: Conversation) -> Hand:
    """With the model that the agent says it uses, if it says."""
    session, models = conversation.record.session, conversation.link.options.models
    return Hand(session.agent, session.model or (models.current if models else ""))
