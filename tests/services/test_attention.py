import pytest

from splashdeck.api.events import SessionChanged
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import DeckError
from tests.support import steps as s
from tests.support.commands import api
from tests.support.live import live
from tests.support.tasks import CHECK, GREEN


def raised(events):
    items = [event.session.attention for event in events if isinstance(event, SessionChanged)]
    return [item.kind for item in dict.fromkeys(items) if item]


async def test_only_what_needs_the_user_is_raised_and_a_restart_makes_a_request_an_interruption(world):
    async with live(world) as session:
        world.play(s.say("Working"), s.WAIT_FOR_CANCEL)
        await session.send()
        await session.until(world.prompts)
        await session.call(api.Cancel(session.id))
        world.play(s.wait_for_file(world.root / "go"), s.say("One."))
        await session.send()
        await session.send(if_busy="queue")
        (world.root / "go").touch()
        await session.turns_ended(3)
        finished = (await session.session()).attention
        assert raised(session.events) == ["finished"]

        world.play(s.ask(s.command("make clean")))
        await session.send()
        [request] = await session.pending()
        kept = (await session.call(api.Dismiss(session.id, finished.since))).attention
        assert (kept.kind, kept.text, kept.entry) == ("permission", "make clean", request.id)
        with pytest.raises(DeckError, match="cannot be dismissed"):
            await session.call(api.Dismiss(session.id))
    world.show(session.id)
    world.kill_daemon()
    async with live(world, session.id) as session:
        [listed] = await session.call(api.ListAttention())
        assert (listed.attention.kind, listed.attention.action) == ("interrupted", "reconnect")
        with pytest.raises(DeckError, match="no longer waiting"):
            await session.call(api.Answer(session.id, request.id, request.choices[0].id))


async def test_a_task_raises_one_item_for_all_its_passes_and_landing_clears_it(world):
    world.play(s.edit("colour.txt", "colour = blue\n"))
    world.play(GREEN)
    async with world.client() as client:
        client.listeners.append((events := []).append)
        task = await client.call(api.CreateTask("key", str(world.repo), "Go", (CHECK,), policy=Policy("edit")))
        assert (await client.call(api.GetTask(task.id, wait=True))).passes == 2
        assert raised(events) == ["finished"]
        await client.call(api.Apply(task.id))
        assert await client.call(api.ListAttention()) == ()


def test_exec_leaves_an_item_only_for_work_in_a_worktree_and_that_can_be_dismissed(world):
    assert world.cli("exec", "Here").code == 0
    id = world.cli("exec", "Apart", "--worktree", "--json").json["session"]
    [item] = world.cli("sessions", "attention", "--json").json
    assert [item[key] for key in ("session", "title", "kind", "action")] == [id, "Apart", "finished", "review"]
    assert world.cli("sessions", "dismiss", "--all", "--json").json == {"dismissed": [id]}
    assert world.call("attention/list") == []
