"""The steps that the loop takes, each with the evidence that it leaves: an agent's pass, and the checks."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from splashdeck.git.repository import pin
from splashdeck.model.acceptance import facts_of
from splashdeck.model.base import now
from splashdeck.model.checks import Verification
from splashdeck.model.escalation import models_to_try
from splashdeck.model.evidence import Accounted, Attempted
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import DeckError, Problem
from splashdeck.model.repair import reason_for_giving_up, terms_told
from splashdeck.model.stage_rules import scans_for
from splashdeck.model.stages import StageState
from splashdeck.model.task_rules import CHECKING, pass_under_way, seen_as
from splashdeck.model.tasks import Contract, Progress, Task
from splashdeck.model.tiers import stages_of
from splashdeck.model.transcript import Origin, Outcome
from splashdeck.model.turns import Turn, denial
from splashdeck.services.core import Core
from splashdeck.services.sandbox.straying import Straying
from splashdeck.services.sessions.conversation import Conversation
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.book import TaskBook
from splashdeck.services.tasks.budget import Budget
from splashdeck.services.tasks.in_place import Tenancy
from splashdeck.services.tasks.staging import Staging, Underway
from splashdeck.services.tasks.writing_tests import TestWriting
from splashdeck.services.workspace import Workspace
from splashdeck.verify.checkout import Subject

if TYPE_CHECKING:
    from splashdeck.verify.verifier import Verifier

_RECORDING_SECONDS = 5
_ENDINGS: dict[Outcome, StageState] = {
    "completed": "passed",
    "empty": "failed",
    "failed": "failed",
    "cancelled": "stopped",
    "interrupted": "stopped",
}


@dataclass(frozen=True)
class Attempts:
    """The agent's part in a run."""

    policy: Policy
    prompt: str = ""
    """Without one, the work that is there is checked first."""
    origin: Origin = "splashdeck"


class Played(NamedTuple):
    turn: Turn | None
    """None if it is still going on, past the limit that `overspent` tells of."""
    overspent: Problem | None
    warnings: tuple[str, ...] = ()


class Overspent(DeckError):
    """A turn went on past the limit on tokens or cost."""


@dataclass
class Steps:
    id: str
    contract: Contract
    """As it was given. The book's copy is redacted."""
    book: TaskBook
    conversation: Conversation
    """The present worker's."""
    workspace: Workspace
    verifier: "Verifier"
    caller: CallerEnv
    budget: Budget
    tenancy: Tenancy | None = field(default=None, kw_only=True)
    """For a task in the user's own folder."""
    core: Core
    test_writing: TestWriting
    staging: Staging = field(init=False)

    def __post_init__(self) -> None:
        self.staging = Staging(self.id, self.book)

    @property
    def task(self) -> Task:
        return replace(self.book[self.id], spent=self.budget.spent)

    def set_up(self) -> None:
        preparer, prepared = self.conversation.link.preparer, self.conversation.record.session.preparation
        if self.contract.setup and preparer and (prepared is None or prepared.state == "failed"):
            preparer.begin_with(self.contract.setup, self.caller)

    async def try_models(self) -> None:
        """So that a mistake in a later role's model costs no turn of the writer's."""
        for role, hand in models_to_try(self.task, self.conversation.record.session):
            self.show(f"Asking {hand.agent} for its models")
            try:
                await self.conversation.link.try_model(hand, self.caller)
            except DeckError as error:
                raise DeckError(replace(error.problem, message=f"The stage {role}: {error.problem.message}")) from None

    async def attempt(self, attempts: Attempts, task: Task) -> Turn:
        conversation, budget = self.conversation, self.budget
        # Of a pass that ended with no checks.
        await self.staging.record()
        await self.book.write(
            replace(task, state="working", progress=Progress(pass_under_way(task), began=budget.began))
        )
        with self.staging.turn("write", conversation) as stage:
            turn, overspent, warnings = await self.play(
                conversation, stage, attempts.prompt, attempts.policy, attempts.origin
            )
            if turn is None:
                assert overspent
                raise Overspent(overspent)
            stage.state = _ENDINGS[turn.outcome]
            if reason_for_giving_up(turn.text, attempts.prompt):
                stage.state, stage.summary = "failed", "gave up"
            elif turn.outcome == "empty":
                stage.summary = "its turn had no output"
        task = self.task
        known, enforced = turn.problem if turn.outcome == "empty" else None, conversation.link.enforced
        by = task.agent if task.contract.routed or task.former else ""
        await self.book.write(
            replace(task, denied=(*task.denied, *turn.denied), owed=task.owed if turn.is_cut else ""),
            Attempted(now(), task.passes, turn.outcome, turn.granted, turn.denied, known, enforced, warnings, by),
        )
        return turn

    async def play(
        self, conversation: Conversation, stage: Underway, prompt: str, policy: Policy, origin: Origin = "splashdeck"
    ) -> Played:
        """One turn within the limits, of the writer or of a further session."""
        budget, is_writer = self.budget, conversation is self.conversation
        conversation.watchers.discard(budget.count)
        straying = Straying(conversation, self.workspace)
        if not await conversation.link.confines(self.caller):
            await straying.begin()
        context, stage.summary = await self._focus(conversation)
        task = self.task
        # The stored contract, since a secret in a check is not for the agent's provider.
        notes = (*context, *terms_told(task.contract))
        own = tuple([await conversation.attachments.adopt(one) for one in task.attachments if is_writer])
        entry, playing = await conversation.prompt(
            prompt,
            policy,
            self.caller,
            origin=origin,
            notes=notes,
            attachments=tuple(one for one in own if one.id not in task.delivered),
            needs_sight=not task.former,
        )
        stage.is_sent = True
        conversation.watchers.add(stage.see)
        if is_writer:
            self.book.put(replace(self.task, entry=entry, attachments=own, delivered=tuple(one.id for one in own)))
            budget.meter.begin_turn()
            conversation.watchers.add(budget.count)
        with straying.watching():
            if problem := await budget.watch(playing):
                return Played(None, problem)
        return Played(playing.result(), None, await straying.warn())

    async def _focus(self, conversation: Conversation) -> tuple[tuple[str, ...], str]:
        """What an agent that remembers nothing of the task is told, and a few words on that."""
        session, pipeline = conversation.record.session, self.contract.pipeline
        if pipeline is None or session.agent_session:
            return (), ""
        from splashdeck.services.tasks.focusing import focus_for

        focus = await focus_for(self.core, self.contract, pipeline, session, self.workspace, self.caller)
        return focus.told(), focus.in_words()

    async def written(self, attempts: Attempts) -> str:
        """The snapshot to check, once the stages that write are over. Its diff may bring one more of those."""
        workspace = self.workspace
        tree = await workspace.snapshot()
        if self.task.tier is None:
            return tree
        files = await self.staging.rate(workspace.original, await workspace.base() or self.contract.base, tree)
        if "write_tests" in stages_of(self.task.tier):
            tree = await self.test_writing.run(self, attempts.policy, tree, files)
        self.staging.note_if_checked(tree)
        return tree

    async def verify(self, tree: str, turn: Turn | None) -> Verification:
        workspace, budget, terms = self.workspace, self.budget, self.contract
        await self.book.write(replace(self.task, state="verifying", progress=Progress(CHECKING, began=budget.began)))
        base = await workspace.base() or terms.base
        subject = Subject(workspace.original, workspace.subfolder, base, tree, await workspace.left_out(), budget.until)
        await pin(workspace.git, f"{self.id}/{tree}", tree)
        await self.staging.rate(workspace.original, base, tree)
        self.staging.begin_checks()
        # The verifier ends a late check itself, and needs a moment more to record what it printed.
        budget.allow_extra(_RECORDING_SECONDS)
        found = await self.verifier.verify(
            subject,
            terms.checks,
            source=terms.source,
            hidden=terms.hidden,
            allowed=terms.allowed,
            facts=[fact.command for fact in facts_of(terms)],
            guards=terms.guards,
            drafted=terms.drafted,
            scans=scans_for(tier) if (tier := self.task.tier) else (),
            scanners=terms.scanners,
            consented=terms.consented,
            on_step=self.show,
        )
        if not found.changed and turn and turn.outcome == "empty":
            found = replace(found, reason="The agent ended its turn with no output, and changed nothing.")
        self.staging.end_checks(self.core.redactor.record(found))
        await self.staging.record()
        written = await self.book.write(seen_as(replace(self.task, verification=found), tree), found)
        if found.out_of_time:
            raise DeckError(budget.late)
        budget.allow_extra(0)
        if found.problem:
            raise DeckError(found.problem)
        if not found.changed and turn and turn.denied:
            raise DeckError(denial(turn.denied, terms.policy))
        # The book's copy, which is redacted.
        return written.verification or found

    def show(self, text: str, check: str = "") -> None:
        self.book.show(self.id, Progress(text, check, began=self.budget.began))

    async def account(self) -> None:
        await self.staging.record()
        task, limits, how = self.task, self.contract.limits, self.budget.meter.enforcement
        tokens, cost = how("tokens", limits.tokens), how("cost", limits.cost)
        await self.book.write(task, Accounted(now(), task.passes, task.spent, limits, tokens, cost))
