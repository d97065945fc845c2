"""The task that most tests run."""

import shlex
import sys

from tests.support import steps as s
from tests.support.commands import api

GREEN = s.edit("colour.txt", "colour = green\n")
CHECK = "grep green colour.txt"
PYTHON = shlex.quote(sys.executable)


def run(world, *arguments, check=CHECK):
    return world.cli("run", "Make it green", "--verify", check, "--json", *arguments)


async def finished(client, command):
    return await client.call(api.GetTask((await client.call(command)).id, wait=True))


def outcome(result):
    return result.code, result.json["state"], result.json["verdict"]
