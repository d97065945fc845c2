"""A session's MCP servers. None holds up the session, and the SDK is loaded only if there is one."""

import asyncio
import hashlib
import importlib
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from splashdeck.agent.context import Context
from splashdeck.agent.extensions import formats
from splashdeck.agent.extensions.pinning import require_unchanged
from splashdeck.agent.extensions.places import env_for
from splashdeck.agent.safety.scratch import Scratch
from splashdeck.agent.tools.base import Action, Output, Progress, Tool
from splashdeck.agent.tools.recording import Recording
from splashdeck.model.base import new_id
from splashdeck.model.extensions import Origin, Server
from splashdeck.model.problems import DeckError
from splashdeck.model.submissions import SERVER
from splashdeck.system.mcp_servers import ready, secrets_of

if TYPE_CHECKING:
    from splashdeck.agent.extensions.connection import Connection

_RESTARTS = 3
_NAME_CHARS = 64
_DESCRIPTION_CHARS = 2048


class Servers:
    def __init__(self, context: Context, scratch: Scratch) -> None:
        self._context, self._scratch = context, scratch
        self._servers: dict[str, Server] = {}
        self._connections: dict[str, Connection] = {}
        self._running: dict[str, asyncio.Task[None]] = {}
        self._settling: dict[str, asyncio.Future[None]] = {}
        """Those that a prompt has yet to wait for."""
        self._restarts: dict[str, int] = {}

    def start(self) -> None:
        self._servers = {server.name: server for server in self._context.handed.additions.extensions.servers}
        for given in self._context.servers:
            try:
                server = _from_client(given)
                self._servers[server.name] = server
            except DeckError as error:
                self._context.client.notice("warning", error.problem.message)
        for name in self._servers:
            self._launch(name)

    async def settle(self) -> None:
        """Before a prompt: start again those that died, and wait a little for those that are starting."""
        for name, connection in self._connections.items():
            if self._running[name].done() and connection.has_served and self._restarts.get(name, 0) < _RESTARTS:
                self._restarts[name] = self._restarts.get(name, 0) + 1
                self._launch(name)
        if ours := [settled for name, settled in self._settling.items() if self._is_ours(name)]:
            await asyncio.wait(ours)  # the turn may have no other way to give its result
        if self._settling:
            await asyncio.wait(self._settling.values(), timeout=self._context.handed.settings.extensions.wait_seconds)
        for name in (name for name, settled in self._settling.items() if not settled.done()):
            self._context.client.notice("info", f"The MCP server {name} is still starting. Its tools will follow.")
        self._settling.clear()

    def tools(self) -> list[Tool]:
        """In an order that does not depend on who answered first, so that a provider's cache holds."""
        tools: dict[str, Tool] = {}
        for name, connection in sorted(self._connections.items()):
            # As in Claude Code, since a plugin's hooks and specialists name its tools so.
            prefix = "mcp__plugin_" if self._servers[name].origin.plugin else "mcp__"
            for offered in connection.tools:
                called = re.sub(r"[^A-Za-z0-9_-]", "_", whole := f"{prefix}{name}__{offered.name}")
                if len(called) > _NAME_CHARS or called in tools:
                    called = f"{called[: _NAME_CHARS - 9]}_{hashlib.sha256(whole.encode()).hexdigest()[:8]}"
                schema = {"properties": {}, **offered.input_schema, "type": "object"}
                description = (offered.description or offered.name)[:_DESCRIPTION_CHARS]
                tools[called] = Tool(called, description, schema, self._preparing(name, connection, offered.name))
        return list(tools.values())

    def instructions(self) -> list[str]:
        return [
            f"The MCP server {name} says of its tools:\n{connection.instructions[:_DESCRIPTION_CHARS]}"
            for name, connection in sorted(self._connections.items())
            if connection.instructions and connection.tools
        ]

    async def close(self) -> None:
        for task in self._running.values():
            task.cancel()
        await asyncio.gather(*self._running.values(), return_exceptions=True)

    def _is_ours(self, name: str) -> bool:
        return name == SERVER and self._servers[name].origin.scope == "client"

    def _launch(self, name: str) -> None:
        self._settling[name] = asyncio.get_running_loop().create_future()
        self._running[name] = asyncio.create_task(self._run(self._servers[name], self._settling[name]))

    async def _run(self, server: Server, settled: asyncio.Future[None]) -> None:
        context, name = self._context, server.name

        def settle() -> None:
            if not settled.done():
                settled.set_result(None)

        try:
            env = env_for(server.origin, context)
            server = ready(server, env, context.folder)
            context.redactor.learn(secrets_of(server))
            await asyncio.to_thread(require_unchanged, server.scripts)
            module = await asyncio.to_thread(importlib.import_module, "splashdeck.agent.extensions.connection")
            connection = self._connections[name] = module.Connection(server, env, context)
            await connection.serve(settle)
        except DeckError as error:
            problem, died = error.problem, name in self._connections and self._connections[name].has_served
            again = "The next prompt starts it again." * (died and self._restarts.get(name, 0) < _RESTARTS)
            lead = f"The MCP server {name} {'has stopped' if died else 'is left out'}."
            words = " ".join(filter(None, (lead, problem.message, again or problem.hint)))
            context.client.notice("warning", context.redactor.text(f"{words}\n{problem.detail}".strip()))
        finally:
            settle()

    def _preparing(self, name: str, connection: "Connection", tool: str) -> Any:
        async def prepare(arguments: Mapping[str, Any]) -> Action:
            async def run(progress: Progress) -> Output:
                return self._bounded(await connection.call(tool, dict(arguments), progress))

            # Splashdeck's own server only takes a result, so even a read-only session may call it unasked.
            return Action(f"{name}: {tool}", "other", "none" if self._is_ours(name) else "outside", run)

        return prepare

    def _bounded(self, output: Output) -> Output:
        recording = Recording(self._scratch.outputs() / f"mcp-{new_id()}.log", None)
        recording.add(self._context.redactor.text(output.text).encode(errors="replace"))
        recording.close()
        text = recording.take()
        recording.discard()
        return Output(text, output.pictures, failed=output.failed)


def _from_client(given: Mapping[str, Any]) -> Server:
    """ACP lists variables and headers as pairs."""
    origin, fields = Origin("client", "the client's request"), dict(given)
    for key in ("env", "headers"):
        pairs = formats.shaped(fields.get(key) or [], list[dict[str, Any]], f"the {key} of a server", origin)
        fields[key] = {pair.get("name"): pair.get("value") for pair in pairs if isinstance(pair.get("name"), str)}
    return formats.server_of(re.sub(r"[^\w.-]+", "-", str(given.get("name", ""))).strip("-."), fields, origin)
