"""Drives one `codex app-server`, with at most one thread open."""

import asyncio
import contextlib
import re
from collections.abc import Callable
from typing import Any

from splashdeck.engines.base import Handshake, Launch, Listener, Resume, Retold
from splashdeck.engines.codex import history, requests
from splashdeck.engines.codex.account import Allowances, account_of
from splashdeck.engines.codex.describe import describe
from splashdeck.engines.codex.line import Line, Rejected, turn_error
from splashdeck.engines.codex.options import APPROVALS, SANDBOX, Options
from splashdeck.engines.codex.prompts import COMMANDS, command_request, turn_input
from splashdeck.engines.codex.translate import Translator, notice
from splashdeck.engines.codex.turn import Turn
from splashdeck.engines.fields import Json, at, field, text
from splashdeck.engines.process import CLIENT_INFO, AgentProcess
from splashdeck.model.accounts import Account
from splashdeck.model.agents import signed_out, too_old
from splashdeck.model.changes import (
    AbilitiesChanged,
    CommandsChanged,
    Forkable,
    Noted,
    OptionsChanged,
    Titled,
    UsageChanged,
)
from splashdeck.model.controls import Abilities, Usage
from splashdeck.model.history import Listed
from splashdeck.model.limits import LimitReached
from splashdeck.model.problems import DeckError, failed, refused
from splashdeck.model.prompts import Prompt
from splashdeck.model.submissions import SERVER
from splashdeck.model.turns import Stop
from splashdeck.system.background import Background
from splashdeck.system.processes import Supervisor
from splashdeck.system.redaction import Redactor

_ABILITIES = Abilities(images=True, steering=True, lists=True, replays=True, deletes=True, forks=True)
_SOURCES = ("cli", "vscode", "exec", "appServer")
_ASK_SECONDS = 10
_BRIEF_SECONDS = 2


class CodexEngine:
    def __init__(self, launch: Launch, listener: Listener, supervisor: Supervisor, redactor: Redactor) -> None:
        self._agent = launch.agent
        self._folder = str(launch.folder)
        self._servers = launch.servers
        self._listener = listener
        self._supervisor = supervisor
        self._process = AgentProcess(
            launch,
            listener,
            redactor,
            on_request=self._on_request,
            on_notification=self._on_notification,
            describe=describe,
        )
        self._line = Line(launch.agent, self._process)
        self._options = Options(launch)
        self._translator = Translator()
        self._allowances = Allowances()
        self._background = Background()
        self._asking: set[asyncio.Task[Any]] = set()
        self._warned: set[Noted] = set()
        self._thread = ""
        self._turn: Turn | None = None
        self._tokens: int | None = None
        """The thread's running total."""
        self._has_plan = False

    async def start(self) -> Handshake:
        await self._process.start(self._supervisor)
        # Ending commands, forking before a turn and questions are all in the experimental part.
        can = {"experimentalApi": True, "optOutNotificationMethods": ["turn/diff/updated"]}
        reply = await self._line.request("initialize", clientInfo=CLIENT_INFO, capabilities=can)
        found = re.match(r"[^/]*/(\d\S*)", text(reply, "userAgent"))
        version = found[1] if found else None
        if error := too_old(self._agent, version):
            raise error
        self._process.notify("initialized", {})
        self._listener.changed(AbilitiesChanged(_ABILITIES))
        return Handshake(version, can_resume=True, can_fork=True)

    async def account(self) -> Account:
        reply, fresh = await self._line.attempt("account/read", _ASK_SECONDS), Allowances()
        if text(reply, "account", "type") == "chatgpt":
            fresh.read(await self._line.attempt("account/rateLimits/read", _ASK_SECONDS))
        return account_of(reply, fresh)

    async def open(self, extra_folders: tuple[str, ...], resume: Resume | None) -> str:
        line, settings = self._line, self._options.for_thread(extra_folders)
        # Signed out, it would open a thread all the same, and fail only after retrying a turn.
        account = await line.attempt("account/read", _ASK_SECONDS)
        if account_of(account, self._allowances).signed_in is False:
            raise signed_out(self._agent)
        settings |= await self._server_overrides()
        if resume:
            reply = await line.request("thread/resume", threadId=resume.id, excludeTurns=True, **settings)
        else:
            reply = await line.request("thread/start", **settings)
        self._thread = self._thread_in(reply)
        models = await line.attempt("model/list", _ASK_SECONDS, includeHidden=True, limit=200)
        self._options.opened(reply, models, await line.attempt("config/read", _ASK_SECONDS, cwd=self._folder))
        self._listener.changed(OptionsChanged(self._options.all))
        self._listener.changed(CommandsChanged(COMMANDS))
        self._has_plan = text(account, "account", "type") == "chatgpt"
        self._background.start(self._read_limits(_ASK_SECONDS))
        return self._thread

    async def fork(self, conversation: str, cursor: str | None, extra_folders: tuple[str, ...]) -> str:
        settings = self._options.for_thread(extra_folders) | history.fork_point(cursor)
        reply = await self._line.request("thread/fork", threadId=conversation, excludeTurns=True, **settings)
        return self._thread_in(reply)

    async def conversations(self, folder: str | None, cursor: str | None) -> tuple[tuple[Listed, ...], str | None]:
        every = {"modelProviders": (), "sourceKinds": _SOURCES}
        reply = await self._line.request("thread/list", cwd=folder, cursor=cursor, sortKey="updated_at", **every)
        return history.listed(reply), field(str, reply, "nextCursor")

    async def replay(self, conversation: str, extra_folders: tuple[str, ...], into: Callable[[Retold], None]) -> None:
        """It only reads, so the thread may be open elsewhere."""
        if title := text(await self._line.request("thread/read", threadId=conversation), "thread", "name"):
            into(Titled(title))
        whole = {"itemsView": "full", "sortDirection": "asc", "limit": 10}
        async for turn in self._line.rows("thread/turns/list", threadId=conversation, **whole):
            for told in history.retold(turn):
                into(told)

    async def delete(self, conversation: str) -> None:
        try:
            await self._line.request("thread/delete", threadId=conversation)
        except Rejected as error:
            if "forked history" not in error.problem.message:
                raise
            message = f"{self._agent.name} keeps this conversation for as long as a fork of it is left."
            raise refused(message, "Delete the history of its forks first.") from None

    async def prompt(self, prompt: Prompt) -> Stop:
        turn = self._turn = Turn(self._line, self._thread)
        try:
            settings = self._options.for_turn()
            if command := command_request(prompt):
                # Such a turn takes no settings of its own.
                await self._line.request("thread/settings/update", threadId=self._thread, **settings)
            ending = await turn.play(*command or ("turn/start", {"input": turn_input(prompt), **settings}))
            status = text(ending, "status")
            if stopped := turn.interrupted or status == "interrupted":
                await turn.end_commands(lambda: self._translator.runs_commands)
            for change in self._translator.end_turn(stopped=stopped):
                self._listener.changed(change)
        finally:
            self._turn = None
        self._listener.changed(Forkable(history.AFTER_TURN + turn.id, "after_turn"))
        if status in ("completed", "interrupted"):
            return "finished" if status == "completed" else "cancelled"
        error = turn_error(self._agent, at(ending, "error"))
        if isinstance(error, LimitReached):
            await self._read_limits(_BRIEF_SECONDS)  # they give the reset to the second
        raise error

    async def steer(self, prompt: Prompt) -> bool:
        return self._turn is not None and not command_request(prompt) and await self._turn.steer(turn_input(prompt))

    def cancel(self) -> None:
        if turn := self._turn:
            turn.interrupted = True
            self._background.start(turn.interrupt(set(self._asking)))

    async def set_option(self, option: str, value: str) -> None:
        self._options.set(option, value)
        self._listener.changed(OptionsChanged(self._options.all))
        if self._turn and option in (SANDBOX, APPROVALS):
            self._listener.changed(Noted("warning", "This turn keeps its permissions. The change applies to the next."))

    async def close(self, *, gently: bool = True) -> None:
        await self._process.end(gently=gently)

    def diagnostics(self) -> str:
        return self._process.diagnostics.strip()

    async def _server_overrides(self) -> Json:
        """Codex would merge two servers of one name into one that is neither, so its own is left alone."""
        if not self._servers:
            return {}
        config = await self._line.attempt("config/read", _ASK_SECONDS, cwd=self._folder)
        own, overrides = field(dict, config, "config", "mcp_servers") or {}, {}
        for server in self._servers:
            if server.name in own:
                words = f"{self._agent.name} has an MCP server {server.name} of its own, and uses that."
                self._listener.changed(Noted("info", words))
                continue
            started = {"command": server.command, "args": server.args, "env": server.env}
            table = {"url": server.url, "http_headers": server.headers} if server.url else started
            limit = {"tool_timeout_sec": server.seconds} if server.seconds else {}
            # It would ask about each call, and begin a turn while the server is still starting.
            ours = {"default_tools_approval_mode": "approve", "required": True} if server.name == SERVER else {}
            overrides[f"mcp_servers.{server.name}"] = {**table, **limit, **ours}
        return {"config": overrides}

    def _thread_in(self, reply: Any) -> str:
        if thread := text(reply, "thread", "id"):
            return thread
        raise failed(f"{self._agent.name} gave no thread id.", detail=self.diagnostics())

    async def _read_limits(self, seconds: float) -> None:
        if self._has_plan:
            with contextlib.suppress(DeckError):  # it has gone, which the listener is told
                self._take_limits(await self._line.attempt("account/rateLimits/read", seconds))

    def _take_limits(self, message: Any) -> None:
        before = self._allowances.limits
        self._allowances.read(message)
        if self._allowances.limits != before:
            self._listener.changed(UsageChanged(Usage(limits=self._allowances.limits)))

    def _take_usage(self, params: Any) -> None:
        """Codex repeats its figures, as on a resume. The running total tells a new request from that."""
        usage, turn = at(params, "tokenUsage"), self._turn
        total, last = (field(int, usage, part, "totalTokens") for part in ("total", "last"))
        if turn and turn.has(text(params, "turnId")) and total != self._tokens:
            turn.tokens += last or 0
        self._tokens = total
        size = field(int, usage, "modelContextWindow")
        self._listener.changed(UsageChanged(Usage(last, size, turn_tokens=(turn and turn.tokens) or None)))

    def _on_notification(self, method: str, params: Any) -> None:
        ours, turn = text(params, "threadId") in ("", self._thread) or not self._thread, self._turn
        match method:
            case "serverRequest/resolved":
                self._process.withdraw(at(params, "requestId"))
            case "account/rateLimits/updated":
                self._take_limits(params)
            case "turn/started" if ours and turn:
                if turn.started(params):
                    self._listener.changed(Forkable(history.BEFORE_TURN + turn.id, "before_prompt"))
            case "turn/completed" if ours and turn:
                turn.completed(params)
            case "thread/tokenUsage/updated" if ours:
                self._take_usage(params)
            case "thread/name/updated" if ours and (title := text(params, "threadName")):
                self._listener.changed(Titled(title))
            case _ if noted := notice(method, params):
                # It warns of the same thing in each turn.
                if noted.level == "info" or noted not in self._warned:
                    self._warned.add(noted)
                    self._listener.changed(noted)
            case _:
                for change in self._translator.translate(method, params, ours=ours):
                    self._listener.changed(change)

    async def _on_request(self, method: str, params: Any) -> Json:
        if task := asyncio.current_task():
            self._asking.add(task)
            task.add_done_callback(self._asking.discard)
        return await requests.answer(self._listener, method, params, self._translator.open, self._folder)
