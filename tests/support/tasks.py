"""The task that most tests run."""

import shlex
import sys

from tests.support import steps as s
from tests.support.commands import api
from tests.support.world import wait_until

GREEN = s.edit("colour.txt", "colour = green\n")
CHECK = "grep green colour.txt"
PYTHON = shlex.quote(sys.executable)


def run(world, *arguments, check=CHECK):
    return world.cli("run", "Make it green", "--verify", check, "--json", *arguments)


async def finished(client, command):
    return await client.call(api.GetTask((await client.call(command)).id, wait=True))


def outcome(result):
    return result.code, result.json["state"], result.json["verdict"]


def cut_off_before_landing(world, attempts):
    """Gives the id of a task, or of a race, that was to land by itself. Each attempt passes once it goes on."""
    for turn in [s.HANG] * attempts + [GREEN] * attempts:
        world.play(turn)
    task = {"key": "k", "folder": str(world.repo), "request": "Paint", "checks": [CHECK], "apply": True}
    if attempts > 1:
        made = world.call("races/create", task=task, agents=["fake"] * attempts)
    else:
        made = world.call("tasks/create", **task)
    wait_until(lambda: len(world.prompts()) == attempts)
    world.kill_daemon()
    return made["id"]


def end_of(world, id, attempts):
    """With what is then on the branch."""
    with world.calling() as call:
        if attempts > 1:
            call("races/get", id=id, wait=True)
        task = call("tasks/get", id=id, wait=True)
    return task["state"], task["verdict"], world.git("show", "main:colour.txt")
