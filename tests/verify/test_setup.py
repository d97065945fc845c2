from pathlib import Path

import pytest

from splashdeck.git.command import Git
from splashdeck.model.preparation import Recipe
from splashdeck.model.problems import DeckError
from splashdeck.system.executables import SHELL
from splashdeck.system.ledger import Ledger
from splashdeck.system.processes import Supervisor
from splashdeck.verify import setup


async def run(world, command, shown):
    steps = setup.Setup(Recipe(), Git(world.repo, world.env), Path())
    start = ((SHELL, "-c", command), world.repo, world.env)
    await steps.run_as(Supervisor(Ledger(world.home)), command, start, shown.append)


async def test_a_flood_of_output_keeps_its_ends_in_whole_lines(world):
    await run(world, "echo 0; sleep 0.2; seq 500000; printf end", shown := [])
    head, _, tail = "".join(shown).partition(" bytes left out]\n")
    first, last = head.split("\n")[:-1], tail.split("\n")
    assert first == [str(number) for number in range(len(first))]
    assert last == [*map(str, range(500002 - len(last), 500001)), "end"]
    assert len(head + tail) < 2 * setup.LIVE_BYTES


async def test_a_command_is_ended_at_the_time_limit(world, monkeypatch):
    monkeypatch.setattr(setup, "SETUP_SECONDS", 0.2)
    with pytest.raises(DeckError, match=r"still running after 0\.2 s"):
        await run(world, "sleep 300", [])
