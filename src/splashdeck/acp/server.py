"""The agent's side of ACP v1, on standard input and output."""

import asyncio
import os
import sys
from collections.abc import Awaitable, Callable
from typing import Any

import msgspec
from msgspec.structs import replace

from splashdeck.acp.commands import available_commands, run_command
from splashdeck.acp.editor import Editor
from splashdeck.acp.endings import NOT_DONE, told
from splashdeck.acp.prompts import prompt_of
from splashdeck.acp.relay import Relay, last_entry
from splashdeck.acp.thread import Landing, Thread, connected, stored_threads
from splashdeck.acp.turn import Stopped, Turn
from splashdeck.api.client import Client
from splashdeck.api.commands.agents import ListAgents
from splashdeck.api.commands.projects import ListProjects
from splashdeck.api.commands.sessions import ListSessions
from splashdeck.api.commands.tasks import CreateTask, GetTask
from splashdeck.model import exits
from splashdeck.model.base import new_key
from splashdeck.model.problems import DeckError, Problem, usage
from splashdeck.model.prompts import is_command
from splashdeck.system.acp_shapes import AGENT_INFO, NOT_FOUND, Json, Params, page_of_sessions
from splashdeck.system.jsonrpc import INVALID_PARAMS, METHOD_NOT_FOUND, Peer, RemoteError
from splashdeck.system.lines import input_lines
from splashdeck.system.paths import DataFolder, existing_folder

_DAEMON_DIED = Problem("failed", "The daemon went away, so the task has stopped.", "Its work is kept. Send /resume.")


class Server:
    def __init__(self, data: DataFolder, terms: CreateTask, landing: Landing) -> None:
        """`terms` are those of each thread's tasks, but for the folder and the request."""
        self._data, self._terms, self._landing = data, terms, landing
        self._peer = Peer(_write, on_request=self._answer, on_notification=self._hear, on_noise=_refuse)
        self._capabilities: Json = {}
        self._threads: dict[str, Thread] = {}
        self._turns: dict[str, asyncio.Event] = {}
        """By thread, what cancels the one under way."""
        self._methods: dict[str, Callable[[Params], Awaitable[Json]]] = {
            "initialize": self._initialize,
            "session/new": self._new,
            "session/list": self._list,
            "session/load": self._load,
            "session/resume": self._resume,
            "session/close": self._close,
            "session/set_config_option": self._set_option,
            "session/prompt": self._prompt,
        }

    async def serve(self) -> None:
        """Until the editor closes its end. A task that is running goes on in the daemon, and its requests wait."""
        async for line in input_lines():
            await self._peer.receive(line)

    async def _answer(self, method: str, params: Any) -> Json:
        if method not in self._methods:
            raise RemoteError(METHOD_NOT_FOUND, "Method not found")
        try:
            return await self._methods[method](msgspec.convert(params or {}, Params))
        except msgspec.ValidationError as error:
            raise RemoteError(INVALID_PARAMS, f"The request is not valid: {error}.") from None
        except DeckError as error:
            raise _as_error(error.problem, error.problem.hint) from None

    def _hear(self, method: str, params: Any) -> None:
        match method, params:
            case "session/cancel", {"sessionId": str(id)} if id in self._turns:
                self._turns[id].set()

    async def _initialize(self, params: Params) -> Json:
        self._capabilities = params.client_capabilities or {}
        return {
            "protocolVersion": 1,
            "agentInfo": AGENT_INFO,
            "agentCapabilities": {
                "loadSession": True,
                "promptCapabilities": {"image": True, "embeddedContext": True},
                "sessionCapabilities": {"list": {}, "resume": {}, "close": {}},
            },
            "authMethods": [],
        }

    async def _new(self, params: Params) -> Json:
        async with connected(self._data) as client:
            thread = await self._open(client, new_key(), params)
        return {"sessionId": thread.id, **self._announced(thread)}

    async def _list(self, params: Params) -> Json:
        async with connected(self._data) as client:
            threads = await stored_threads(client)
            sessions = {session.id: session for session in await client.call(ListSessions())}
            folders = {project.id: project.folder for project in await client.call(ListProjects())}
        rows = [
            {
                "sessionId": id,
                "cwd": folders[session.project],
                "title": tasks[0].title,
                "updatedAt": session.updated.isoformat(timespec="microseconds"),
            }
            for id, tasks in threads.items()
            if (session := sessions.get(tasks[-1].session)) and session.project in folders
        ]
        wanted = params.cwd and os.path.realpath(params.cwd)
        return page_of_sessions((row for row in rows if wanted in (None, row["cwd"])), params.cursor)

    async def _load(self, params: Params) -> Json:
        return await self._resume(params, replays=True)

    async def _resume(self, params: Params, *, replays: bool = False) -> Json:
        self._require_rest(params.session_id)
        async with connected(self._data) as client:
            if not (tasks := (await stored_threads(client)).get(params.session_id)):
                if thread := self._threads.get(params.session_id):
                    return self._announced(thread)
                raise RemoteError(NOT_FOUND, "This thread has no task: it never had a prompt, or that was deleted.")
            thread, last = await self._open(client, params.session_id, params), tasks[-1]
            thread.task, turn = last.id, Turn(thread, client, asyncio.Event())
            if last.contract.source == "named":
                thread.terms = replace(thread.terms, checks=thread.terms.checks or last.contract.checks)
            if not last.contract.routed and last.agent in thread.agent_choices:
                thread.set_option("agent", last.agent)
            for task in tasks if replays else ():
                await Relay(client, thread.editor, thread.seen, replays=True).replay(task)
                turn.tell(await client.call(GetTask(task.id)))
            if not replays:
                thread.seen.last[last.session] = await last_entry(client, last.session)
        return self._announced(thread)

    async def _close(self, params: Params) -> Json:
        self._hear("session/cancel", {"sessionId": params.session_id})
        self._threads.pop(params.session_id, None)
        return {}

    async def _set_option(self, params: Params) -> Json:
        (thread := self._thread(params)).set_option(params.config_id, params.value)
        return {"configOptions": thread.options}

    async def _prompt(self, params: Params) -> Json:
        thread = self._thread(params)
        self._require_rest(thread.id)
        prompt = prompt_of(params.prompt, thread.folder)
        cancelled = self._turns[thread.id] = asyncio.Event()
        thread.editor.begin_turn()
        try:
            async with connected(self._data) as client:
                turn = Turn(thread, client, cancelled)
                try:
                    ending = await (run_command(turn, prompt) if is_command(prompt.text) else turn.prompt(prompt))
                except DeckError as error:
                    problem = _DAEMON_DIED if client.is_closed and thread.task else error.problem
                    thread.editor.say(f"**Not done.** {told(problem)}")
                    raise _as_error(problem) from None
        except (Stopped, RemoteError, DeckError):
            if not cancelled.is_set():
                raise
            ending = {}
        finally:
            del self._turns[thread.id]
        return {**ending, "stopReason": "cancelled"} if cancelled.is_set() else ending

    async def _open(self, client: Client, id: str, params: Params) -> Thread:
        terms = replace(self._terms, folder=str(existing_folder(params.cwd or "")))
        if terms.agent:
            await client.call(ListAgents(only=(terms.agent,)))
        editor, agents = Editor(self._peer, self._capabilities, id), await client.call(ListAgents())
        thread = self._threads[id] = Thread(id, editor, terms, self._landing, agents)
        return thread

    def _announced(self, thread: Thread) -> Json:
        """The commands follow the reply, since an editor drops an update for a session that it does not know yet."""
        asyncio.get_running_loop().call_soon(
            lambda: thread.editor.update("available_commands_update", availableCommands=available_commands())
        )
        return {"configOptions": thread.options}

    def _thread(self, params: Params) -> Thread:
        if params.session_id not in self._threads:
            raise RemoteError(NOT_FOUND, f"The session {params.session_id!r} is not open.")
        return self._threads[params.session_id]

    def _require_rest(self, id: str) -> None:
        if id in self._turns:
            raise usage("This thread is in a turn.", "Wait for it, or stop it.")


def _as_error(problem: Problem, hint: str = "") -> RemoteError:
    code = INVALID_PARAMS if problem.kind == "usage" else NOT_DONE
    return RemoteError(code, f"{problem.message} {hint}".strip(), {"exit": exits.for_problem(problem)})


def _write(frame: bytes) -> None:
    try:
        sys.stdout.buffer.write(frame + b"\n")
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        os._exit(0)  # the editor has gone, and all that matters is in the daemon


def _refuse(noise: str) -> None:
    """A late reply to a request that we withdrew is no mistake."""
    if not noise.lstrip().startswith("{") or not noise.rstrip().endswith("}"):
        _write(msgspec.json.encode({"jsonrpc": "2.0", "id": None, "error": {"code": -32700, "message": "Parse error"}}))
