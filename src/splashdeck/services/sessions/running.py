"""The turn under way: sending its prompt, stopping it, and judging how it ended."""

from __future__ import annotations

import asyncio
import contextlib
from typing import TYPE_CHECKING

from msgspec.structs import replace

from splashdeck.engines.base import Engine
from splashdeck.model.base import now
from splashdeck.model.changes import Noted
from splashdeck.model.limit_rules import at_limit
from splashdeck.model.limits import UsageLimit
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import DeckError, Problem
from splashdeck.model.prompts import Prompt
from splashdeck.model.transcript import Outcome, ToolCall
from splashdeck.model.turns import Turn, denial, judge_turn
from splashdeck.services.surroundings import CallerEnv
from splashdeck.system.space import problem_of

if TYPE_CHECKING:
    from splashdeck.services.sessions.conversation import Conversation

CANCEL_SECONDS = 3.0
"""How long an agent has to honour a cancel. With a second between SIGTERM and SIGKILL, Stop takes under five."""


class Running:
    def __init__(self, conversation: Conversation, policy: Policy, caller: CallerEnv) -> None:
        self._conversation = conversation
        self.policy = policy
        self.caller = caller
        self.sent = False
        """Whether the agent has the prompt."""
        self.stopping = asyncio.Event()
        self.over = asyncio.Event()
        self.stopped_as: tuple[Outcome, Problem | None] | None = None
        self.limit: UsageLimit | None = None
        """The usage limit that ended it."""
        self._commands: list[int] = []
        """The commands that were running when it was stopped."""

    async def play(self, engine: Engine, prompt: Prompt, entry: int) -> Turn:
        """Its problem is not redacted yet."""
        conversation = self._conversation
        record, link = conversation.record, conversation.link
        try:
            await conversation.snapshots.before(self.caller, self.stopping)
            prompt = await conversation.memory.prefaced(prompt, entry)
            # An agent cannot restore a conversation that never had a prompt.
            if not self.stopped_as and record.session.agent_session != link.agent_session:
                await record.update(agent_session=link.agent_session)
            self.sent = True
            stop = "cancelled" if self.stopped_as else await engine.prompt(prompt)
            await self._end_commands()
            answer = conversation.settle()
            ending = judge_turn(stop, answer, used_tools=conversation.folding.used_tools, output=engine.diagnostics())
        except (DeckError, OSError) as error:
            failure = error if isinstance(error, DeckError) else DeckError(problem_of(error))
            cause, limit = at_limit(failure, record.session, record.controls, self.policy, now())
            self.limit = None if self.stopped_as else limit
            answer = conversation.settle()
            # Some agents say as a message what their error then says again.
            is_said = limit and limit.resets and cause.detail in answer
            ending = "failed", replace(cause, detail="") if is_said else cause
        await link.restore_mode()
        # Some agents report a cancelled turn as finished, and one a refused edit as a cancelled turn.
        outcome, problem = self.stopped_as or ending
        # The text of a failed turn may be only the error.
        if conversation.folding.used_tools or (answer and outcome != "failed"):
            conversation.memory.delivered()
        denied = tuple(conversation.approvals.denied)
        if denied and outcome in ("completed", "cancelled") and not self.stopped_as:
            problem = denial(denied, self.policy.for_process(confined=link.is_confined))
        problem = problem and link.explained(problem)
        return Turn(outcome, answer, problem, conversation.approvals.granted, denied)

    async def stop(self, engine: Engine, outcome: Outcome, problem: Problem | None) -> None:
        conversation = self._conversation
        self.stopped_as = outcome, problem
        self.stopping.set()
        asking = {permission.tool.id for permission in conversation.approvals.pending}
        tools = conversation.folding.open_tools()
        self._commands = [tool.id for tool in tools if tool.kind == "execute" and tool.id not in asking]
        conversation.record.update(state="stopping")
        engine.cancel()
        conversation.approvals.cancel_all()
        conversation.questions.cancel_all()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self.over.wait(), CANCEL_SECONDS)
        if not self.over.is_set() and conversation.link.engine:
            await self._end_by_force("The agent did not stop when asked, so its processes were ended.")

    async def _end_commands(self) -> None:
        """Agents show a cancelled command as completed, as failed, or as still running, which it then is."""
        transcript = self._conversation.transcript
        commands = [tool for id in self._commands if isinstance(tool := transcript.live.get(id), ToolCall)]
        for command in commands:
            transcript.put(replace(command, status="cancelled"))
        if any(command.is_open for command in commands):
            await self._end_by_force("A command was still running after Stop, so the agent's processes were ended.")

    async def _end_by_force(self, why: str) -> None:
        self._conversation.changed(Noted("warning", why))
        await self._conversation.link.close(gently=False)
