"""Stands for Splashdeck on a host. It keeps the link's rules, and abuses the answers that go through it."""

import asyncio
import contextlib
import sys

import msgspec

from splashdeck import __version__
from splashdeck.api.bridging import MESSAGE_BYTES, READY, Overview
from splashdeck.api.commands import PROBLEM_CODE
from splashdeck.api.commands.daemon import Server
from splashdeck.model.problems import Problem
from splashdeck.system.background import Background
from splashdeck.system.channels import Channels
from splashdeck.system.jsonrpc import Closed
from splashdeck.system.pipes import streams_of

ANSWERS = {
    "hello": lambda: Server("box", __version__, 1, "", "", "/", "system", True, ""),
    "library/export": lambda: {"name": "../escaped.sh", "text": "echo"},
    "sessions/list": lambda: {"not": "a list"},
    "projects/list": lambda: "x" * MESSAGE_BYTES,
}


async def answer(channel):
    with contextlib.suppress(Closed):
        while True:
            request = msgspec.json.decode(await channel.receive(1000))
            if request.get("method") == "agents/list":
                problem = Problem("blocked", "Not now.", "Run `splashdeck stop`, then try again.")
                reply = {"id": request["id"], "error": {"code": PROBLEM_CODE, "message": "", "data": problem}}
            elif "method" in request:
                reply = {"id": request["id"], "result": ANSWERS[request["method"]]()}
            else:
                reply = Overview("/", (), ())
            await channel.send(msgspec.json.encode(reply))


async def main():
    (reader, writer), works = await streams_of(0, 1, 1 << 20), Background()
    channels = Channels(writer.write, lambda channel: works.start(answer(channel)))
    writer.write(READY)
    while chunk := await reader.read(1 << 20):
        channels.feed(chunk)


if __name__ == "__main__":
    print(f"splashdeck {__version__}") if "--version" in sys.argv else asyncio.run(main())
