"""Proof that a registration works: the host lists it, and its command answers as our MCP server."""

import asyncio
import contextlib
import json
import re
import shlex
import tempfile
from collections.abc import AsyncIterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from splashdeck import __version__
from splashdeck.installation.files import read_file
from splashdeck.installation.hosts import Host
from splashdeck.installation.machine import Machine
from splashdeck.installation.pieces import Member
from splashdeck.installation.receipts import ReceiptBook
from splashdeck.installation.server import NAME, TOOLS
from splashdeck.model.problems import blocked, failed
from splashdeck.system.executables import which
from splashdeck.system.jsonrpc import Closed, Peer, RemoteError
from splashdeck.system.ledger import Ledger
from splashdeck.system.lines import LineTooLong, line_batches
from splashdeck.system.processes import Child, Supervisor

_SECONDS = 120
_PROTOCOL = "2025-06-18"


async def check(host: Host, piece: Member, machine: Machine) -> None:
    """Of the entry as it stands in the file, which the user may have edited."""
    entry = piece.found_in(read_file(piece.path).text) or {}
    if not (command := _command_of(entry)):
        raise failed(f"The server in {piece.file} has no command.", "Remove the entry, and run setup again.")
    await _read_back(host, command, piece.file, machine)
    names = machine.env if host.inherited is None else (*host.inherited, *entry.get("env_vars", ()))
    env = {name: machine.env[name] for name in names if name in machine.env}
    await _shake_hands(command, env | entry.get("env", {}) | entry.get("environment", {}), machine)


def _command_of(entry: Any) -> list[str]:
    match entry:
        case {"command": str(program)}:
            return [program, *map(str, entry.get("args") or ())]
        case {"command": list(command)}:
            return list(map(str, command))
        case _:
            return []


async def _read_back(host: Host, command: list[str], file: str, machine: Machine) -> None:
    how, asked = host.read_back, shlex.join((host.program, *host.read_back.arguments))
    argv = (machine.find(host.program) or host.program, *how.arguments)
    async with _running(argv, machine.env | {"NO_COLOR": "1"} | how.env, machine) as child:
        try:
            async with asyncio.timeout(_SECONDS):
                out, err = await asyncio.gather(_all(child.stdout()), _all(child.stderr()))
                code = await child.wait()
        except TimeoutError:
            raise failed(f"`{asked}` gave no answer in {_SECONDS} s.", "Run it yourself to see why.") from None
    if how.at is None:
        is_listed = bool(re.search(how.shows.format(program=re.escape(command[0])), f"{out}\n{err}", re.MULTILINE))
        is_off = bool(re.search(how.off, f"{out}\n{err}", re.MULTILINE))
    else:
        shown = _part_of(out, how.at)
        is_listed = _command_of(_part_of(out, (*how.at, *how.command))) == command
        is_off = isinstance(shown, dict) and shown.get("enabled") is False
    if not is_listed:
        # What it prints when all is well may hold the keys of other servers.
        raise failed(
            f"`{asked}` does not show the server that is in {file}.",
            f"{host.name} may read another file, be too old, or have a policy against it. Run that command to see.",
            err.strip()[-2000:] if code else "",
        )
    if is_off:
        raise blocked(f"{host.name} has the server {NAME} turned off.", f"Turn it on there. To see it, run: {asked}")


def _part_of(text: str, key: Sequence[str]) -> Any:
    try:
        value = json.loads(text)
        for name in key:
            value = value[name]
    except (ValueError, KeyError, TypeError):
        return None
    return value


async def _shake_hands(command: list[str], env: Mapping[str, str], machine: Machine) -> None:
    program = which(command[0], env.get("PATH")) or command[0]
    async with _running((program, *command[1:]), env, machine) as child:
        peer = Peer(lambda frame: child.write(frame + b"\n"))
        listening, errors = asyncio.create_task(_listen(child, peer)), asyncio.create_task(_all(child.stderr()))
        try:
            async with asyncio.timeout(_SECONDS):
                client = {"name": "splashdeck-setup", "version": __version__}
                await peer.request(
                    "initialize", {"protocolVersion": _PROTOCOL, "capabilities": {}, "clientInfo": client}
                )
                peer.notify("notifications/initialized", {})
                offered = {tool["name"] for tool in (await peer.request("tools/list", {}))["tools"]}
            fault = f"lacks the tools {', '.join(lacking)}" if (lacking := sorted(set(TOOLS) - offered)) else ""
        except (Closed, RemoteError, TimeoutError, KeyError, TypeError):
            fault = "did not complete an MCP handshake"
        finally:
            await child.end(grace=2)
            _, said = await asyncio.gather(listening, errors)
    if fault:
        raise failed(f"`{shlex.join(command)}` {fault}.", "Run: splashdeck doctor", said.strip()[-2000:])


async def _listen(child: Child, peer: Peer) -> None:
    with contextlib.suppress(LineTooLong):
        async for frames in line_batches(child.stdout(), 1 << 24):
            for frame in frames:
                await peer.receive(frame)
    peer.close()


async def _all(chunks: AsyncIterator[bytes]) -> str:
    return b"".join([chunk async for chunk in chunks]).decode(errors="replace")


@contextlib.asynccontextmanager
async def _running(argv: Sequence[str], env: Mapping[str, str], machine: Machine) -> AsyncIterator[Child]:
    """In a folder of ours, where no project's settings apply."""
    with tempfile.TemporaryDirectory() as ledger:
        child = await Supervisor(Ledger(Path(ledger))).spawn(argv, ReceiptBook(machine.data).folder, env)
        try:
            yield child
        finally:
            await child.end()
            await child.release()
