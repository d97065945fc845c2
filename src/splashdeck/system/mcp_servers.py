"""From an MCP server as it is written down to one that can be started, for our agent and for others."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from splashdeck.model.extensions import Origin, Server
from splashdeck.model.problems import usage
from splashdeck.system.concealing import concealed, concealed_url
from splashdeck.system.config import Config
from splashdeck.system.executables import which
from splashdeck.system.paths import home_of
from splashdeck.system.places import filled, unset_in
from splashdeck.system.redaction import MASK
from splashdeck.system.secret_shapes import is_secret_variable

_PLAIN_HEADERS = ("accept", "content-type", "user-agent")


def configured_servers(config: Config, agent: str | None, *, worker: bool) -> list[Server]:
    """Those of config.toml. One that is not meant for this agent is turned off."""
    return [
        Server(
            name,
            Origin("user", str(config.path)),
            str(config.path.parent / each.command) if re.match(r"[^~$].*/", each.command) else each.command,
            each.args,
            each.env,
            each.url,
            each.headers,
            seconds=each.tool_seconds,
            enabled=each.enabled and (each.agents is None or agent in each.agents) and (each.workers or not worker),
        )
        for name, each in config.settings.mcp_servers.items()
    ]


def ready(server: Server, env: Mapping[str, str], folder: Path) -> Server:
    """With its variables filled in, and its program found. `env` must hold no provider's key."""
    if bool(server.command) == bool(server.url):
        raise usage("It needs either a command or a url.", "Give it one of the two.")
    if server.origin.scope != "client":
        server = _filled(server, env)
    if server.url:
        if not re.match(r"https?://[^\s/]", server.url):
            raise usage("Its url does not begin with http:// or https://.", "Correct it.")
        if not all(text.isascii() and text.isprintable() for pair in server.headers.items() for text in pair):
            raise usage("One of its headers has a line break or a character that is not ASCII.", "Correct it.")
        return server
    path = server.env.get("PATH", env.get("PATH"))
    if not (program := which(folder / server.command if os.sep in server.command else server.command, path)):
        if " " in server.command:
            raise usage("Its command has a space, and is no program.", "Put what follows the program's name in args.")
        raise usage(f"Its program {server.command} was not found.", "Install it, or give its full path.")
    return replace(server, command=os.fspath(program))


def secrets_of(server: Server) -> dict[str, str]:
    """As variables, for a redactor to learn."""
    found = [value for name, value in server.env.items() if is_secret_variable(name, value)]
    for name, value in server.headers.items():
        found += [] if name.lower() in _PLAIN_HEADERS else [value.rpartition(" ")[2]]
    shown = zip(server.args, concealed(server.args), strict=True)
    found += [word.rpartition("=")[2] or word for word, as_shown in shown if MASK in as_shown]
    found += [server.url] if server.url and MASK in concealed_url(server.url) else []
    return {f"KEY_{n}": value for n, value in enumerate(found)}


def _filled(server: Server, env: Mapping[str, str]) -> Server:
    def fill(text: str) -> str:
        if name := unset_in(text, env):
            message = f"It needs the variable {name}, which is not set, or is the key of a model provider."
            raise usage(message, "Set it. A key must be copied into a variable of another name.")
        return f"{home_of(env)}{filled(text, env)[1:]}" if text.startswith("~/") else filled(text, env)

    return replace(
        server,
        command=fill(server.command).strip(),
        args=tuple(map(fill, server.args)),
        env={name: fill(value) for name, value in server.env.items()},
        url=fill(server.url).strip(),
        headers={name: fill(value).strip() for name, value in server.headers.items()},
    )
