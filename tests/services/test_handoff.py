import asyncio
import json
import shutil
from pathlib import Path

import pytest

from splashdeck.model.permissions import Policy
from splashdeck.model.problems import DeckError
from splashdeck.model.sessions import Parent
from splashdeck.model.transcript import Notice
from tests.support import steps as s
from tests.support.commands import api
from tests.support.live import live
from tests.support.world import is_alive, wait_until

SECRET = "ghp_" + "a1B2" * 9


@pytest.fixture(autouse=True)
def other_agents(world):
    world.configure(
        f"[agents.other]\ncommand = {json.dumps(world.fake_command)}\n[agents.broken]\ncommand = ['/bin/false']"
    )


async def test_a_task_at_its_limit_is_finished_verified_and_landed_by_another_agent(world):
    plan = s.update("plan", entries=[{"content": "Recolour", "status": "in_progress"}])
    world.play(plan, s.say("See @colour.txt"), s.edit("colour.txt", "colour = teal\n"))
    world.play(s.edit("key.txt", f"{SECRET}\n"), s.usage_limit())
    async with world.client() as client:
        check = "cat colour.txt; grep -q green colour.txt"
        task = await client.call(
            api.CreateTask("key", str(world.repo), "Make it green", checks=(check,), policy=Policy("edit"))
        )
        await client.call(api.GetTask(task.id, wait=True))
        first = await client.call(api.GetSession(task.id))
        assert (first.attention.kind, first.attention.action) == ("limit", "continue")

        brief = await client.call(api.GetBrief(task.id))
        for part in (
            "has reached its usage limit",
            "> [in progress] Recolour",
            f"> {check}",
            "The verdict is unverified:\n> The files have changed since",
            "exited with status 1",
            "User:\n> Make it green",
            "Agent:\n> See \\@colour.txt",
            f"On the branch {first.worktree.branch}",
            "> modified colour.txt (+1 -1)\n> added key.txt (+1 -0)",
            "> +colour = teal",
        ):
            assert part in brief
        assert SECRET not in brief

        world.play(s.shell("echo 'colour = green' > colour.txt; rm key.txt"), s.say("Done."))
        heir = await client.call(api.HandOff(task.id, "other", f"{brief}Mind @colour.txt"))
        assert (heir.parent, heir.folder, heir.title) == (Parent(first.id, "handoff"), first.folder, "Make it green")
        first = await client.call(api.GetSession(first.id))
        assert (first.state, first.limit, first.attention) == ("idle", None, None)

    async with live(world, heir.id) as session:
        await session.turns_ended(1)
        assert world.prompts()[-1] == [{"type": "text", "text": f"{brief}Mind @colour.txt"}]
        assert any(first.id in notice.text for notice in session.of(Notice))
        assert await session.call(api.ListPrompts(heir.id)) == ("Make it green",)
        task = await session.call(api.Verify(heir.id))
        assert (await session.call(api.GetTask(task.id, wait=True))).verdict == "passed"
        await session.call(api.Apply(heir.id))
    assert world.git("log", "-1", "--format=%B").startswith(f"Make it green\n\nAgent: other\nChecked-with: {check}")
    assert heir.id in world.entries(first.id, "notice")[-1]["text"]


async def test_nothing_changes_until_the_new_agent_is_ready_and_then_the_first_one_rests(world):
    shutil.rmtree(world.repo / ".git")
    async with live(world) as session:
        world.play(s.wait_for_file(world.root / "go"), s.usage_limit())
        await session.send("Begin")
        await session.send("And then", if_busy="queue")
        with pytest.raises(DeckError, match="still in a turn"):
            await session.call(api.HandOff(session.id, "other", "Go on"))
        (world.root / "go").touch()
        await session.turns_ended(1)
        assert "is not in a git repository" in await session.call(api.GetBrief(session.id))

        for agent, brief in (("broken", "Go on"), ("nobody", "Go on"), ("other", " ")):
            with pytest.raises(DeckError):
                await session.call(api.HandOff(session.id, agent, brief))
        [first] = await session.call(api.ListSessions())
        assert (first.connected, first.attention.kind) == (True, "limit")
        with pytest.raises(DeckError, match="not waiting for a brief"):
            await session.call(api.RunHandoff(session.id, "Go on"))

        world.manner({"initialize": [s.HANG]})
        heir = await session.call(api.OpenHandoff(session.id, "other"))
        starting = asyncio.create_task(session.call(api.RunHandoff(heir.id, "Go on")))
        await session.until(lambda: len(world.agent_pids()) == 2)
        await session.call(api.Cancel(heir.id))
        assert (await starting, await session.call(api.ListSessions())) == (None, (first,))
        world.manner({})

        await session.call(api.HandOff(session.id, "other", "Go on"))
        await session.until(lambda: not is_alive(world.agent_pids()[0]) and len(world.prompts()) == 2)
        queue = (await session.controls()).queue
        assert ([prompt.text for prompt in queue.prompts], bool(queue.held)) == (["And then"], True)


def test_the_command_offers_it_at_a_limit_and_keeps_an_edited_brief_through_a_failure(world):
    world.play(s.usage_limit())
    stopped = world.cli("exec", "Begin", "--json")
    id = stopped.json["session"]
    assert (stopped.code, stopped.json["limit"]) == (1, {"resets": None})
    assert f"sessions handoff {id} --agent AGENT, or: splashdeck sessions resume {id} --at TIME" in stopped.err
    brief = world.cli("sessions", "handoff", id, "--print").out

    editor = world.program("editor", 'echo noise; printf "$1\\r\\n" >> "$2"')
    failed = world.cli("sessions", "handoff", id, "--agent=broken", "--edit", "--json", env={"EDITOR": f"{editor} Hi"})
    [kept] = Path(world.env["TMPDIR"]).glob("splashdeck-brief-*")
    assert (failed.code, failed.json["session"], f"--brief {kept}" in failed.err) == (1, None, True)

    with kept.open() as file:
        done = world.cli("sessions", "handoff", id, "--agent", "other", "--brief", "-", "--json", stdin=file)
    assert (done.code, done.json["state"], done.json["text"]) == (0, "completed", f"{brief}Hi")
    assert world.call("attention/list") == []
    wait_until(lambda: not any(map(is_alive, world.agent_pids())))
