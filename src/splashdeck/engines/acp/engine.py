"""Drives one ACP agent. We offer it no file system and no terminal: it works by itself, and git shows the result."""

import asyncio
import contextlib
from typing import Any

from splashdeck import __version__
from splashdeck.engines.acp import elicitation
from splashdeck.engines.acp.content import prompt_blocks
from splashdeck.engines.acp.describe import describe
from splashdeck.engines.acp.fields import Json, as_json, at, field, text
from splashdeck.engines.acp.quota import rate_limits
from splashdeck.engines.acp.replay import ReplayFilter
from splashdeck.engines.acp.tools import choices, tool_change
from splashdeck.engines.acp.translate import Translator
from splashdeck.engines.base import Handshake, Launch, Listener, Resume
from splashdeck.engines.process import AgentProcess
from splashdeck.model.agents import signed_out
from splashdeck.model.changes import AbilitiesChanged, Exchanged, Unrecognized, UsageChanged
from splashdeck.model.problems import DeckError, blocked, failed
from splashdeck.model.prompts import Prompt
from splashdeck.model.sessions import Abilities, Source, Usage
from splashdeck.model.turns import Stop
from splashdeck.system.jsonrpc import METHOD_NOT_FOUND, RemoteError
from splashdeck.system.processes import Supervisor
from splashdeck.system.redaction import Redactor

PROTOCOL_VERSION = 1
_AUTH_REQUIRED = -32000
_CLOSE_SECONDS = 1.0
_STOPS: dict[str, Stop] = {
    "cancelled": "cancelled",
    "max_tokens": "out_of_tokens",
    "max_turn_requests": "out_of_requests",
    "refusal": "refusal",
}
_SIGNED_IN = {"authenticated": True, "not_required": True, "unauthenticated": False}


class AcpEngine:
    def __init__(self, launch: Launch, listener: Listener, supervisor: Supervisor, redactor: Redactor) -> None:
        self._agent = launch.agent
        self._folder = str(launch.folder)
        self._listener = listener
        self._supervisor = supervisor
        self._process = AgentProcess(
            launch,
            redactor,
            on_request=self._on_request,
            on_notification=self._on_notification,
            on_lost=listener.lost,
            on_wire=self._on_wire,
        )
        self._translator = Translator(launch.agent.asides)
        self._replay = ReplayFilter(None)
        self._capabilities: Any = None
        self._session: str | None = None

    async def start(self) -> Handshake:
        await self._process.start(self._supervisor)
        reply = await self._request(
            "initialize",
            protocolVersion=PROTOCOL_VERSION,
            clientCapabilities={"session": {"notices": {}}, "elicitation": {"form": {}, "url": {}}},
            clientInfo={"name": "splashdeck", "title": "Splashdeck", "version": __version__},
        )
        if (version := at(reply, "protocolVersion")) != PROTOCOL_VERSION:
            message = f"{self._agent.name} speaks ACP version {version}, and Splashdeck speaks {PROTOCOL_VERSION}."
            raise blocked(message, "Use a release of the agent that supports that version.")
        self._capabilities = at(reply, "agentCapabilities")
        steers = at(reply, "_meta", "steering", "supported") is True
        self._listener.changed(AbilitiesChanged(Abilities(self._takes("image"), steers)))
        can_resume = self._can("resume") or at(self._capabilities, "loadSession") is True
        return Handshake(field(str, reply, "agentInfo", "version"), can_resume)

    async def signed_in(self) -> bool | None:
        if at(self._capabilities, "auth", "status") is None:
            return None
        return _SIGNED_IN.get(text(await self._request("auth/status"), "state"))

    async def open(self, extra_folders: tuple[str, ...], resume: Resume | None) -> str:
        where: Json = {"cwd": self._folder, "mcpServers": []}
        if extra_folders:
            if not self._can("additionalDirectories"):
                raise blocked(f"{self._agent.name} cannot take extra folders.", "Leave them out, or use another agent.")
            where["additionalDirectories"] = extra_folders
        if resume:
            self._replay = ReplayFilter(resume.said)
            method = "session/resume" if self._can("resume") else "session/load"
            reply, session = await self._request(method, sessionId=resume.id, **where), resume.id
        else:
            reply = await self._request("session/new", **where)
            if not (session := text(reply, "sessionId")):
                raise failed(f"{self._agent.name} gave no session id.", detail=self.diagnostics())
        self._session = session
        self._listener.changed(self._translator.opened(reply))
        if resume:
            await self._replay.settle()
        return session

    async def prompt(self, prompt: Prompt) -> Stop:
        self._replay.prompted(prompt.text)
        self._translator.reported_failure = False
        reply = await self._request("session/prompt", sessionId=self._session, prompt=self._blocks(prompt))
        if self._translator.reported_failure:
            return "provider_error"
        return _STOPS.get(field(str, reply, "stopReason") or "", "finished")

    async def steer(self, prompt: Prompt) -> bool:
        self._replay.steered(prompt.text)
        # Left to itself, an agent whose turn has just ended would start one that we know nothing of.
        only_in_turn = {"steering": {"idleBehavior": "promptRequired"}}
        reply = await self._request(
            "_session/steering", sessionId=self._session, prompt=self._blocks(prompt), _meta=only_in_turn
        )
        if (outcome := text(reply, "outcome")) == "failed":
            raise failed(f"{self._agent.name} could not take the prompt into its turn.", "Queue it, or interrupt.")
        return outcome != "promptRequired"

    def cancel(self) -> None:
        self._process.notify("session/cancel", {"sessionId": self._session})

    async def set_option(self, option: str, value: str) -> None:
        method, params = self._translator.options.request(option, value)
        reply = await self._request(method, sessionId=self._session, **params)
        self._translator.options.set_current(option, value)
        self._listener.changed(self._translator.offered(reply))

    async def close(self, *, gently: bool = True) -> None:
        self._process.expect_exit()
        try:
            if gently and self._session and self._can("close"):
                with contextlib.suppress(DeckError, TimeoutError):
                    await asyncio.wait_for(self._request("session/close", sessionId=self._session), _CLOSE_SECONDS)
        finally:
            await self._process.end(gently=gently)

    def diagnostics(self) -> str:
        return self._process.diagnostics.strip()

    def _can(self, capability: str) -> bool:
        return at(self._capabilities, "sessionCapabilities", capability) not in (None, False)

    def _takes(self, content: str) -> bool:
        return at(self._capabilities, "promptCapabilities", content) is True

    def _blocks(self, prompt: Prompt) -> list[Json]:
        return prompt_blocks(prompt, embeds=self._takes("embeddedContext"))

    def _on_wire(self, source: Source, data: bytes) -> None:
        self._listener.changed(Exchanged(source, data, None if source == "stderr" else describe))

    async def _request(self, method: str, **params: object) -> Any:
        try:
            return await self._process.request(method, params)
        except RemoteError as error:
            detail = "" if error.data is None else as_json(error.data)
            if error.code == _AUTH_REQUIRED:
                raise signed_out(self._agent, error.message) from None
            raise failed(f"{self._agent.name} answered with an error: {error.message}", detail=detail) from None

    def _on_notification(self, method: str, params: Any) -> None:
        update = field(dict, params, "update")
        if method != "session/update" or update is None:
            self._on_other(method, params)
        elif self._session not in (None, params.get("sessionId", self._session)):
            # Updates may come before the reply that gives our id. Later, another id is a subagent's.
            self._listener.changed(Unrecognized("another_session", as_json(params)))
        elif (change := self._translator.translate(update)) and not self._replay.drops(change):
            self._listener.changed(change)

    def _on_other(self, method: str, params: Any) -> None:
        if method == "quota/status_update":
            self._listener.changed(UsageChanged(Usage(limits=rate_limits(params))))
        elif method == "$/cancel_request":
            self._process.withdraw(at(params, "requestId"))
        elif not method.endswith(("/status_update", "elicitation/complete")):
            self._process.note(f"Unknown notification: {method}")

    async def _on_request(self, method: str, params: Any) -> Json:
        if method == "elicitation/create":
            reply = await self._listener.ask(elicitation.question(params))
            if isinstance(reply, str):
                return {"action": "decline" if reply == "declined" else "cancel"}
            return elicitation.accepted(params, reply)
        if method != "session/request_permission":
            raise RemoteError(METHOD_NOT_FOUND, "Method not found")
        chosen = await self._listener.permit(tool_change(field(dict, params, "toolCall") or {}), choices(params))
        return {"outcome": {"outcome": "cancelled"} if chosen is None else {"outcome": "selected", "optionId": chosen}}
