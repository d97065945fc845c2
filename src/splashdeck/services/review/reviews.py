"""What a session's last turn came to, and asking an agent for its opinion."""

import contextlib

from splashdeck.api.commands.prompts import SendPrompt
from splashdeck.git.publishing import branch_of
from splashdeck.model.base import now
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.review import Review, findings_prompt, review_request
from splashdeck.model.sessions import Reviewed, Session
from splashdeck.model.transcript import Entry, Message, Permission, ToolCall
from splashdeck.model.words import title_from
from splashdeck.services.core import Core
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.workspace import Workspace, base_of

_FAILED_CALLS = 50
_READING = Policy(strict=True)


class Reviews:
    def __init__(self, core: Core, sessions: Sessions) -> None:
        self._core = core
        self._sessions = sessions

    async def get(self, id: str, caller: CallerEnv) -> Review:
        session, branch = self._sessions.find(id), None
        entries = await self._outcome(session.id)
        denied = {entry.tool.id for entry in entries if isinstance(entry, Permission)}
        failed = [entry for entry in entries if isinstance(entry, ToolCall) and entry.id not in denied]
        # Outside git, or with the folder gone, there is still a response to read.
        with contextlib.suppress(DeckError):
            branch = await branch_of((await Workspace.of(self._core, session, caller)).git)
        return Review(_response(entries), tuple(failed[-_FAILED_CALLS:]), branch)

    async def mark(self, id: str, reviewed: bool, tree: str | None) -> Session:
        conversation = await self._sessions.open(id)
        conversation.require_idle()
        await conversation.record.update(reviewed=Reviewed(now(), tree) if reviewed else None)
        return conversation.record.session

    async def ask(self, id: str, agent: str | None, note: str, caller: CallerEnv) -> Session:
        author = self._sessions.find(id)
        base = await base_of(self._core, author, caller)
        if agent is None:
            return await self._send(author.id, review_request(base, note), caller, _READING)
        task = await self._sessions.request_of(author)
        title = title_from(f"Review: {author.title}")
        opened = await self._sessions.beside(author, agent, caller, title=title, own_title=True, reviews=author.id)
        reviewer = opened.record.session.id
        # Should the agent fail to start, its session shows why, and holds the request as a draft.
        with contextlib.suppress(DeckError):
            await self._send(reviewer, review_request(base, note, task), caller, _READING)
        return self._sessions.find(reviewer)

    def author_of(self, id: str) -> str:
        if (author := self._sessions.find(id).reviews) is None:
            raise usage("This session was not started to review another.")
        return author

    async def hand_back(self, id: str, caller: CallerEnv) -> Session:
        conversation = await self._sessions.open(id)
        conversation.require_idle()
        reviewer = conversation.record.session
        if not (findings := _response(await self._outcome(reviewer.id))) or reviewer.outcome != "completed":
            raise usage("The review is not finished.", "Ask the reviewer to go on.")
        return await self._send(self.author_of(id), findings_prompt(reviewer.agent_name, findings), caller, Policy())

    async def _outcome(self, id: str) -> list[Entry]:
        conversation = await self._sessions.open(id)
        if conversation.transcript.live:
            await conversation.transcript.save()
        return await self._core.store.latest_outcome(conversation.record.session)

    async def _send(self, id: str, text: str, caller: CallerEnv, policy: Policy) -> Session:
        await (await self._sessions.open(id)).dispatch.send(
            SendPrompt(id, text, policy=policy, if_busy="queue"), caller
        )
        return self._sessions.find(id)


def _response(entries: list[Entry]) -> str:
    return next((entry.text for entry in entries if isinstance(entry, Message)), "")
