"""Drives one ACP agent. We offer it no file system and no terminal: it works by itself, and git shows the result."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import Any

from splashdeck.engines import elicitation
from splashdeck.engines.acp.account import account_of
from splashdeck.engines.acp.content import prompt_blocks
from splashdeck.engines.acp.cursors import Cursors
from splashdeck.engines.acp.describe import describe
from splashdeck.engines.acp.dialect import Capabilities, Dialect, Line
from splashdeck.engines.acp.history import Retelling, listed
from splashdeck.engines.acp.quota import rate_limits
from splashdeck.engines.acp.servers import spelled, transport_of
from splashdeck.engines.acp.tools import choices
from splashdeck.engines.acp.v1 import V1
from splashdeck.engines.acp.v2.dialect import V2
from splashdeck.engines.base import Handshake, Launch, Listener, Resume, Retold
from splashdeck.engines.fields import Json, at, field, text
from splashdeck.engines.process import CLIENT_INFO, AgentProcess
from splashdeck.model.accounts import Account
from splashdeck.model.agents import HANDOVER, RENEW_KEYS
from splashdeck.model.changes import AbilitiesChanged, Noted, Said, ToolChanged, UsageChanged
from splashdeck.model.controls import Abilities, Usage
from splashdeck.model.history import Listed
from splashdeck.model.problems import DeckError, blocked, failed
from splashdeck.model.prompts import Prompt
from splashdeck.model.recap import postscript
from splashdeck.model.tools import TERMS, TurnTerms
from splashdeck.model.turns import Stop
from splashdeck.system.jsonrpc import INTERNAL_ERROR, METHOD_NOT_FOUND, RemoteError
from splashdeck.system.processes import Supervisor
from splashdeck.system.redaction import Redactor

_CLOSE_SECONDS = 1.0
_QUOTA_SECONDS = 10


class AcpEngine:
    def __init__(self, launch: Launch, listener: Listener, supervisor: Supervisor, redactor: Redactor) -> None:
        self._launch = launch
        self._agent = launch.agent
        self._listener = listener
        self._supervisor = supervisor
        self._redactor = redactor
        self._can = Capabilities()
        self._cursors = Cursors(listener.changed)
        self._retelling: Retelling | None = None
        self._sign_in: Any = None
        self._quota: Any = None
        self._prepare(launch.agent.protocol)

    async def start(self) -> Handshake:
        name, offered = self._agent.name, self._agent.protocol
        reply = await self._greet()
        if offered == 2 and at(reply, "protocolVersion") == 1:
            # It has read our capabilities as v1's, or guessed at them, and need not take a second greeting.
            await self._line.process.end(gently=False)
            self._prepare(offered := 1)
            reply = await self._greet()
            way_out = f"It starts sooner without protocol = 2 under [agents.{self._agent.id}] in config.toml."
            self._listener.changed(Noted("info", f"{name} does not speak ACP v2, so v1 is used. {way_out}"))
        if (version := at(reply, "protocolVersion")) != offered:
            message = f"{name} speaks ACP version {version}, and Splashdeck speaks {offered}."
            opt_in = f"Set protocol = 2 under [agents.{self._agent.id}] in config.toml."
            raise blocked(message, opt_in if version == 2 else "Use a release of the agent that supports that version.")
        self._can = self._dialect.greeted(reply)
        forks = self._can.forks and self._can.resumes  # a fork is made by one process, and goes on in another
        history = {"lists": self._can.lists, "replays": self._can.replays, "deletes": self._can.deletes}
        self._listener.changed(AbilitiesChanged(Abilities(self._can.images, self._can.steers, forks=forks, **history)))
        for server in (each for each in self._launch.servers if transport_of(each) not in self._can.transports):
            words = f"The MCP server {server.name} is left out: {name} takes none over {transport_of(server)}."
            self._listener.changed(Noted("warning", words))
        return Handshake(self._can.version, self._can.resumes, forks)

    async def account(self) -> Account:
        status = await self._line.request("auth/status") if self._can.tells_sign_in else None
        if self._can.tells_quota:
            with contextlib.suppress(DeckError, TimeoutError):
                self._quota = await asyncio.wait_for(self._line.request("quota/status"), _QUOTA_SECONDS)
        return account_of(status, self._sign_in, self._quota)

    async def open(self, extra_folders: tuple[str, ...], resume: Resume | None) -> str:
        where = self._where(extra_folders)
        if resume:
            reply, session = await self._dialect.restore(resume, where), resume.id
        else:
            reply = await self._line.request("session/new", **where)
            if not (session := text(reply, "sessionId")):
                raise failed(f"{self._agent.name} gave no session id.", detail=self.diagnostics())
        self._line.session = session
        for change in self._dialect.translator.opened(reply):
            self._listener.changed(change)
        if resume:
            await self._dialect.settle()
        return session

    async def fork(self, conversation: str, cursor: str | None, extra_folders: tuple[str, ...]) -> str:
        place = {"cursorId": cursor} if cursor else {}
        reply = await self._line.request("session/fork", sessionId=conversation, **place, **self._where(extra_folders))
        if (session := text(reply, "sessionId")) in ("", conversation):
            raise failed(f"{self._agent.name} gave no new session id.", detail=self.diagnostics())
        self._line.session = session
        return session

    async def conversations(self, folder: str | None, cursor: str | None) -> tuple[tuple[Listed, ...], str | None]:
        given = {name: value for name, value in (("cwd", folder), ("cursor", cursor)) if value is not None}
        reply = await self._line.request("session/list", **given)
        return listed(reply), field(str, reply, "nextCursor")

    async def replay(self, conversation: str, extra_folders: tuple[str, ...], into: Callable[[Retold], None]) -> None:
        if extra_folders and not self._can.extra_folders:
            message = f"{self._agent.name} cannot restore the extra folders of this conversation."
            raise blocked(message, "Use a release of the agent that can.", "\n".join(extra_folders))
        self._line.session, self._retelling = conversation, Retelling(into)
        try:
            await self._dialect.replay(conversation, self._where(extra_folders), self._retelling)
            self._retelling.flush()
        finally:
            self._retelling = None

    async def delete(self, conversation: str) -> None:
        await self._line.request("session/delete", sessionId=conversation)

    async def prompt(self, prompt: Prompt) -> Stop:
        self._dialect.translator.reported_failure = False
        self._cursors.prompted()
        words = prompt.preface + prompt.text + postscript(prompt.notes)
        more = {} if prompt.terms == TurnTerms() else {"_meta": {TERMS: prompt.terms}}
        stop = await self._dialect.prompt(words, prompt_blocks(prompt, embeds=self._can.embeds), **more)
        self._cursors.ended()
        return "provider_error" if self._dialect.translator.reported_failure else stop

    async def steer(self, prompt: Prompt) -> bool:
        self._cursors.passed()
        return await self._dialect.steer(prompt.text, prompt_blocks(prompt, embeds=self._can.embeds))

    def cancel(self) -> None:
        self._line.process.notify("session/cancel", {"sessionId": self._line.session})

    async def set_option(self, option: str, value: str) -> None:
        translator = self._dialect.translator
        method, params = translator.options.request(option, value)
        reply = await self._line.request(method, sessionId=self._line.session, **params)
        translator.options.set_current(option, value)
        self._listener.changed(translator.offered(reply))

    async def close(self, *, gently: bool = True) -> None:
        line = self._line
        line.process.expect_exit()
        try:
            if gently and line.session and self._can.closes:
                with contextlib.suppress(DeckError, TimeoutError):
                    await asyncio.wait_for(line.request("session/close", sessionId=line.session), _CLOSE_SECONDS)
        finally:
            await line.process.end(gently=gently)

    def diagnostics(self) -> str:
        return self._line.process.diagnostics.strip()

    def _where(self, extra_folders: tuple[str, ...]) -> Json:
        version = 2 if isinstance(self._dialect, V2) else 1
        taken = [spelled(each, version) for each in self._launch.servers if transport_of(each) in self._can.transports]
        where: Json = {"cwd": str(self._launch.folder), "mcpServers": taken}
        if extra_folders:
            if not self._can.extra_folders:
                raise blocked(f"{self._agent.name} cannot take extra folders.", "Leave them out, or use another agent.")
            where["additionalDirectories"] = extra_folders
        return where

    def _prepare(self, version: int) -> None:
        process = AgentProcess(
            self._launch,
            self._listener,
            self._redactor,
            on_request=self._on_request,
            on_notification=self._on_notification,
            describe=describe,
        )
        self._line = Line(self._agent, process)
        self._dialect: Dialect = (V2 if version == 2 else V1)(self._line, self._listener.changed)

    async def _greet(self) -> Any:
        await self._line.process.start(self._supervisor)
        greeting = self._dialect.greeting(CLIENT_INFO, {"form": {}, "url": {}})
        if self._launch.handover:
            greeting["_meta"] = {HANDOVER: await self._launch.handover(None)}
        return await self._line.request("initialize", **greeting)

    def _on_notification(self, method: str, params: Any) -> None:
        update = field(dict, params, "update")
        if method != "session/update" or update is None:
            self._on_other(method, params)
        elif self._retelling:
            self._retell(self._retelling, params, update)
        elif text(update, "sessionUpdate") == "cursor_update":
            if self._line.is_ours(params):
                self._cursors.announced(update)
        else:
            for change in self._dialect.changes(params, update):
                if isinstance(change, Said | ToolChanged):
                    self._cursors.passed()
                self._listener.changed(change)

    def _retell(self, retelling: Retelling, params: Any, update: Json) -> None:
        if text(update, "sessionUpdate") != "cursor_update" and not (
            self._line.is_ours(params) and retelling.takes(update)
        ):
            retelling.pass_on(self._dialect.changes(params, update))

    def _on_other(self, method: str, params: Any) -> None:
        if method == "quota/status_update":
            self._quota = params
            self._listener.changed(UsageChanged(Usage(limits=rate_limits(params))))
        elif method == "_auth/status_update":
            self._sign_in = at(params, "authStatus")
        elif method == "$/cancel_request":
            self._line.process.withdraw(at(params, "requestId"))
        elif not method.endswith(("/status_update", "elicitation/complete")):
            self._line.process.note(f"Unknown notification: {method}")

    async def _on_request(self, method: str, params: Any) -> Json:
        if method == "elicitation/create":
            return elicitation.response(params, await self._listener.ask(elicitation.question(params)))
        if method == RENEW_KEYS and self._launch.handover:
            try:
                return {"_meta": {HANDOVER: await self._launch.handover(text(params, "refused"))}}
            except DeckError as error:
                raise RemoteError(INTERNAL_ERROR, error.problem.message) from None
        if method != "session/request_permission":
            raise RemoteError(METHOD_NOT_FOUND, "Method not found")
        chosen = await self._listener.permit(self._dialect.permission(params), choices(params))
        return {"outcome": {"outcome": "cancelled"} if chosen is None else {"outcome": "selected", "optionId": chosen}}
