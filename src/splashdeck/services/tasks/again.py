"""Further runs of the loop on work that exists: checking it, prompting it, and resuming it."""

import asyncio

from msgspec.structs import replace

from splashdeck.api.commands.tasks import ResumeTask
from splashdeck.model.attachments import Attachment, sightless
from splashdeck.model.base import now
from splashdeck.model.contracts import limits_within
from splashdeck.model.evidence import Continued
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.repair import prompt_again
from splashdeck.model.sessions import Session
from splashdeck.model.stages import Pipeline
from splashdeck.model.task_rules import on_pass_of, require_promptable, require_resumable, unchecked
from splashdeck.model.tasks import AskedLimits, OnPass, Spent, Task
from splashdeck.model.transcript import Origin
from splashdeck.model.turns import checked_prompt
from splashdeck.services.core import Core
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.book import TaskBook
from splashdeck.services.tasks.contracts import Contracts
from splashdeck.services.tasks.runs import Runs
from splashdeck.services.tasks.steps import Attempts
from splashdeck.services.workspace import Workspace
from splashdeck.system.redaction import MASK


class Again:
    def __init__(self, core: Core, sessions: Sessions, book: TaskBook, contracts: Contracts, runs: Runs) -> None:
        self._core = core
        self._sessions = sessions
        self._book = book
        self._contracts = contracts
        self._runs = runs

    async def verify(self, id: str, checks: tuple[str, ...] | None, caller: CallerEnv) -> Task:
        async with self._guard(id):
            session, task = self._book.find(id)
            await self._runs.require_rest(session)
            workspace = await Workspace.of(self._core, session, caller)
            earlier = task or self._inherited(session)
            contract = await self._contracts.for_checking(session, earlier, checks, workspace, caller)
            is_same = task is not None and contract == await self._contracts.of(task)
            if task and task.landing and is_same and await workspace.snapshot() == task.landing.tree:
                return task
            if tip := await workspace.tip_ahead():
                self._sessions.require_quiet_folder(session.id)
                await workspace.catch_up(tip)
            if task and is_same and not task.landing:
                return await self._runs.begin(task, workspace, caller, None)
            if (base := await workspace.base() or contract.base) != contract.included:
                contract = replace(contract, base=base, included=None)
            if earlier and earlier.landing:
                # They were for a request that is done.
                contract = replace(contract, hidden=(), allowed=(), pipeline=Pipeline("trivial"))
            limits = limits_within(AskedLimits(passes=0), self._core.environments.config(caller).settings.tasks)
            request = await self._sessions.request_of(session) or (task and not task.landing and contract.request)
            contract = replace(
                contract,
                request=request or "Changes made without a prompt",
                limits=limits,
                policy=Policy(),
                agent=session.agent,
                left_out=(),
                routed=None,
                unheeded=(),
            )
            task, agreed = await self._contracts.agree(self._sessions.find(session.id), contract, workspace)
            return await self._runs.begin(task, workspace, caller, None, agreed)

    async def recheck(self, id: str, caller: CallerEnv) -> Task:
        """The verdict on the folder as it is now, under the same contract. The caller holds the folder's guard."""
        task, workspace = await self._ready(id, caller)
        await self._runs.begin(task, workspace, caller, None)
        await self._runs.wait(task.id)
        return self._book[task.id]

    async def prompt(self, command: ResumeTask, caller: CallerEnv) -> Task:
        """A further prompt in the user's own words."""
        text = checked_prompt(command.prompt or "")
        async with self._guard(command.id):
            session, task = self._book.require(command.id)
            require_promptable(task)
            conversation, policy = await self._sessions.open(session.id), (await self._contracts.of(task)).policy
            attached = await conversation.attachments.add_all(command.attachments)
            is_sightless = session.outcome and not conversation.record.controls.abilities.images
            if is_sightless and any(one.image for one in attached):
                raise DeckError(sightless(session.agent_name))
            policy = policy.asking_if(command.attended)
            on_pass = on_pass_of(command.apply, keep=command.keep)
            return await self.go_on(task.id, text, caller, policy, origin="turn", attached=attached, on_pass=on_pass)

    async def go_on(
        self,
        id: str,
        prompt: str,
        caller: CallerEnv,
        policy: Policy | None = None,
        *,
        origin: Origin = "splashdeck",
        attached: tuple[Attachment, ...] = (),
        on_pass: OnPass | None = None,
    ) -> Task:
        """Start round the loop with a further prompt. The user asked for it, so the limits begin anew."""
        task, workspace = await self._ready(id, caller)
        task = replace(unchecked(task), passes=0, inherited=0, spent=Spent(), owed=prompt, entry=None)
        task = replace(task, on_pass=on_pass or task.on_pass)
        delivered = tuple(id for id in task.delivered if all(id != one.id for one in attached))
        task = replace(task, attachments=tuple(dict.fromkeys((*task.attachments, *attached))), delivered=delivered)
        attempts = Attempts(policy or task.contract.policy, prompt, origin)
        return await self._runs.begin(task, workspace, caller, attempts, Continued(now(), prompt))

    async def follow_up(self, id: str, prompt: str, caller: CallerEnv, *, number: int) -> Task:
        """The pass of that number, on a further prompt. An agent asked for it, so what was spent still counts."""
        async with self._guard(id):
            task, workspace = await self._ready(id, caller)
            if task.landing:
                raise usage(f"Task {task.id} has been applied meanwhile.")
            whole = f"{prompt_again(task.owed)}\n\n{prompt}" if task.owed else prompt
            task = replace(unchecked(task), passes=number, owed=whole, entry=None)
            attempts = Attempts(task.contract.policy, whole)
            return await self._runs.begin(task, workspace, caller, attempts, Continued(now(), prompt, renews=False))

    async def resume(self, id: str, caller: CallerEnv, *, attended: bool = True, on_pass: OnPass | None = None) -> Task:
        """Go on with the pass that was cut off. Where none was, the work is checked first."""
        async with self._guard(id):
            require_resumable(self._book.require(id)[1])
            task, workspace = await self._ready(id, caller)
            contract = await self._contracts.of(task)
            policy = contract.policy.asking_if(attended)
            is_request = task.owed == task.contract.request
            owed = contract.request if is_request else task.owed
            # A brief for the next worker quotes the request.
            tells_request = is_request or (task.former and MASK in task.contract.request)
            if tells_request and task.entry is None and MASK in owed:
                raise usage("Its request held a secret, which was not stored.", "Start the task again.")
            if owed and task.entry is None:
                attempts = Attempts(policy, owed, "turn" if is_request else "splashdeck")
            else:
                attempts = Attempts(policy, owed and prompt_again(owed))
            # An agent need not have kept a prompt that was cut off.
            task = replace(task, delivered=() if owed else task.delivered, on_pass=on_pass or task.on_pass)
            works = bool(owed or contract.limits.passes)
            return await self._runs.begin(task, workspace, caller, attempts if works else None, Continued(now()))

    def _inherited(self, session: Session) -> Task | None:
        """The task whose work a handoff, a fork or a former worker's session goes on with."""
        if task := self._book[session.task] if session.task else self._book.gone_from(session.id):
            return task
        record = self._sessions.records.get(session.parent.session) if session.parent else None
        return self._inherited(record.session) if record else None

    async def _ready(self, id: str, caller: CallerEnv) -> tuple[Task, Workspace]:
        """For another run of a task that exists."""
        session, task = self._book.require(id)
        if session.task != task.id:
            hint = f"Run: splashdeck status {session.task}"
            raise usage(f"This work has since been given other checks, as task {session.task}.", hint)
        await self._contracts.require_runnable(await self._contracts.of(task), task.id, caller)
        workspace = await Workspace.of(self._core, session, caller)
        await self._runs.require_rest(session)
        return self._book[task.id], workspace

    def _guard(self, id: str) -> asyncio.Lock:
        return self._runs.guard(self._book.find(id)[0].folder)
