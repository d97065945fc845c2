"""An agent's own history, through the API, with the fake agent."""

import asyncio
import sqlite3
from datetime import timedelta
from types import SimpleNamespace

import pytest

from splashdeck.model.base import now
from splashdeck.model.problems import DeckError
from splashdeck.model.transcript import Message
from splashdeck.services.history.previews import Held, Previews
from tests.support import steps as s
from tests.support.commands import api
from tests.support.kept import CAN, keeps, messages, row, turns
from tests.support.live import live
from tests.support.world import is_alive, wait_until

SECRET = "ghp_" + "a1B2" * 9
COMPLETE = s.update("replay_complete")


async def imported(client, id="one", **where):
    preview = await client.call(api.PreviewHistory("fake", id, **where))
    return (await client.call(api.KeepPreview(preview.session.id))).session


def found(world, words):
    return [hit["session"] for hit in world.cli("sessions", "search", words, "--json").json]


async def test_lists_page_on_are_cached_and_end_at_a_cursor_that_comes_again(world):
    first = [row(f"n{n}", world.repo) for n in range(100)]
    odd = [row("odd", world.repo, "yesterday", title=f"Use {SECRET}"), {"cwd": "/"}, row("n1", world.repo)]
    pages = {"": {"sessions": first, "nextCursor": "a"}, "a": {"sessions": [], "nextCursor": "b"}}
    keeps(world, pages=pages | {"b": {"sessions": odd, "nextCursor": "a"}})
    async with world.client() as client:
        listing = await client.call(api.ListHistory("fake", str(world.repo)))
        assert (len(listing.rows), listing.more) == (100, True)
        listing = await client.call(api.ListHistory("fake", str(world.repo), more=True))
        assert (len(listing.rows), listing.more, "same page twice" in listing.note) == (101, False, True)
        assert (listing.rows[-1].listed.updated, SECRET in listing.rows[-1].listed.title) == (None, False)
        keeps(world, **{"session/list": [s.error(-32603, "Broken")]})
        with pytest.raises(DeckError, match="Broken"):
            await client.call(api.ListHistory("fake", str(world.repo), refresh=True))
        assert await client.call(api.ListHistory("fake", str(world.repo))) == listing
    asked = [sent["params"] for sent in world.received() if sent["method"] == "session/list"]
    assert asked == [{"cwd": str(world.repo), **more} for more in ({}, {"cursor": "a"}, {"cursor": "b"}, {})]
    assert not any(map(is_alive, world.agent_pids()))


async def test_a_preview_saves_nothing_and_adding_it_twice_makes_one_session(world):
    extra = world.root / "extra"
    world.commit({".splashdeck.toml": 'setup = "touch ran"'})
    replay = [
        s.user_said("<session_context>\nToday\n</session_context>"),
        s.user_said("<splashdeck-context>\nA recap\n</splashdeck-context>"),
        s.user_said("Paint the zeppelin"),
        s.update("user_message_chunk", content=s.IMAGE_BLOCK),
        s.tool("big", output="x" * 9000, status="completed"),
        s.user_said("[Function Response: run_shell_command]"),
        s.say("[The previous response was interrupted before it completed.]"),
        s.say(f"The key is {SECRET[:9]}"),
        s.say(SECRET[9:]),
        s.send(id=0, method="session/request_permission", params={"toolCall": s.command("ls"), "options": []}),
        *turns(*range(150)),
        s.tool("open"),
    ]
    keeps(world, [row("one", world.repo, additionalDirectories=[str(extra)])], replay)
    async with world.client() as client:
        with pytest.raises(DeckError, match=f"folder of this conversation is gone: {extra}"):
            await imported(client)
        extra.mkdir()
        preview = await client.call(api.PreviewHistory("fake", " one "))
        prompt, tool, answer = (await client.call(api.GetPage(preview.session.id, 4))).entries
        assert (prompt.text, len(prompt.attachments), answer.text) == (
            "Paint the zeppelin",
            1,
            "The key is ghp_[redacted]",
        )
        assert (tool.clipped, len((await client.call(api.GetEntry(preview.session.id, 2))).output)) == (True, 9000)
        assert (await client.call(api.GetEntry(preview.session.id, preview.entries))).status == "cancelled"
        assert not any(b"zeppelin" in file.read_bytes() for file in world.data.root.rglob("*") if file.is_file())

        added, again = await asyncio.gather(*(client.call(api.KeepPreview(preview.session.id)) for _ in range(2)))
        assert (added.entries, again.standing, again.session.id) == (304, "same", added.session.id)
        [session] = await client.call(api.ListSessions())
        where = (session.folder, session.extra_folders, session.agent_session, session.title)
        assert where == (str(world.repo), (str(extra),), "one", "About one")
        assert (session.history.imported.version, session.history.imported.arguments[:2]) == ("1.2.3", ("-I", "-S"))
        assert [r.session for r in (await client.call(api.ListHistory("fake"))).rows] == [session.id]
        assert found(world, "zeppelin") == [session.id]

        keeps(world, replay=replay, capabilities={"loadSession": True})
        with pytest.raises(DeckError, match="cannot restore the extra folders"):
            await client.call(api.RefreshHistory(session.id))
        with pytest.raises(DeckError, match="cannot list its conversations, so its folder is not known"):
            await imported(client, "two")
        assert (await imported(client, "two", folder=str(world.repo))).title == "Paint the zeppelin"
    assert ("session/prompt" in world.methods(), (world.repo / "ran").exists()) == (False, False)
    assert {reply["result"]["outcome"]["outcome"] for reply in world.received("result")} == {"cancelled"}


async def test_no_kind_of_replay_costs_or_repeats_a_message(world):
    ten, resumes = turns(*range(5)), {**CAN, "sessionCapabilities": {"resume": {}}}
    async with live(world) as session:
        keeps(world)
        for number in range(5):
            world.play(s.say(f"Answer {number}"))
            await session.turn(f"Question {number}")
        with pytest.raises(DeckError, match="is connected"):
            await session.call(api.RefreshHistory(session.id))
        await session.call(api.Disconnect(session.id))
        saved = world.show(session.id)["entries"]

        variants = [
            ("same", {"replay": ten}),
            ("same", {"replay": [s.answer(), s.sleep(0.5), *ten]}),
            ("same", {"replay": ten, "capabilities": resumes, "session/resume": ten}),
            ("ahead", {"replay": ten[:4]}),
            ("replayed nothing", {"replay": []}),
            ("cannot replay", {"capabilities": {"sessionCapabilities": {"resume": {}}}, "session/resume": ten}),
            ("exited", {"replay": [s.answer(), *turns(0, 7), s.crash(3)]}),
            ("Lost it", {"replay": [*turns(0, 7), s.error(-32002, "Lost it")]}),
        ]
        for expected, manner in variants:
            keeps(world, **manner)
            try:
                outcome = (await session.call(api.RefreshHistory(session.id))).standing
            except DeckError as error:
                outcome = error.problem.message
            assert expected in outcome
            assert world.show(session.id)["entries"] == saved

        keeps(world, replay=[*ten[:5], s.answer(), *ten[5:]])
        assert world.messages((await imported(session, "other", folder=str(world.repo))).id) == messages(*range(5))


async def test_a_replay_of_v2_counts_only_with_its_end(world):
    def whole(role, id, text):
        return s.update(f"{role}_message", messageId=id, content=[{"type": "text", "text": text}])

    world.configure("protocol = 2".join(["[agents.second]\n", f"\ncommand = {world.fake_command!r}"]))
    replay = [whole("user", "u", "Draft"), whole("user", "u", "Question 0"), whole("agent", "a", "Answer 0")]
    async with world.client() as client:
        keeps(world, [row("one", world.repo)], v2={"session": {}}, **{"session/resume": replay})
        with pytest.raises(DeckError, match="did not finish its replay"):
            await client.call(api.PreviewHistory("second", "one"))
        keeps(world, [row("one", world.repo)], v2={"session": {}}, **{"session/resume": [*replay, COMPLETE]})
        preview = await client.call(api.PreviewHistory("second", "one"))
        session = (await client.call(api.KeepPreview(preview.session.id))).session
        assert world.messages(session.id) == messages(0)
        with pytest.raises(DeckError, match="cannot delete"):
            await client.call(api.DeleteHistory(session.id, "one"))


async def test_new_activity_is_noticed_and_a_refresh_adds_it_whole_or_not_at_all(world):
    async def is_newer(updated):
        keeps(world, [row("fake-session", world.repo, updated.isoformat())], turns(0, 1))
        return (await session.call(api.ListHistory("fake", refresh=True))).rows[0].newer

    keeps(world)
    world.play(s.say("Answer 0"))
    async with live(world, title="Mine") as session:
        await session.turn("Question 0")
        assert not await is_newer(now())
        leaving = now()
        await session.call(api.Disconnect(session.id))
        assert not await is_newer(leaving)
        assert await is_newer(later := now() + timedelta(hours=1))

        before = dict(session.entries)
        with sqlite3.connect(world.data.database) as db:
            db.execute(
                "CREATE TRIGGER full BEFORE INSERT ON entries WHEN new.id = 6 BEGIN SELECT RAISE(ABORT, 'full'); END"
            )
        with pytest.raises(DeckError, match="full"):
            await session.call(api.RefreshHistory(session.id))
        assert (world.messages(session.id), found(world, "Question 1")) == (messages(0), [])
        assert (await session.session()).history.newer
        with db:
            db.execute("DROP TRIGGER full")
        db.close()

        synced = await session.call(api.RefreshHistory(session.id))
        assert (synced.standing, synced.session.title, bool(synced.session.history.synced)) == ("behind", "Mine", True)
        assert [(message.role, message.text) for message in session.of(Message)] == messages(0, 1)
        assert (before.items() <= session.entries.items(), list(session.entries)) == (True, [1, 2, 3, 4, 5, 6])
        assert (found(world, "Question 1"), await is_newer(later)) == ([session.id], False)


async def test_a_prompt_waits_for_a_refresh_and_a_deleted_history_takes_none(world):
    keeps(world, [row("one", world.repo)], turns(0))
    async with world.client() as client:
        id = (await imported(client)).id
    async with live(world, id) as session:
        keeps(world, replay=[s.wait_for_file(world.root / "go"), *turns(0, 1)])
        refreshing = asyncio.create_task(session.call(api.RefreshHistory(id)))
        await session.until(lambda: world.methods().count("session/load") == 2)
        world.play(s.say("Answer 2"), s.wait_for_file(world.root / "end"))
        sending = asyncio.create_task(session.send("Question 2"))
        await asyncio.sleep(0.3)
        assert world.methods().count("session/load") == 2
        (world.root / "go").touch()
        await asyncio.gather(refreshing, sending)
        with pytest.raises(DeckError, match="still in a turn"):
            await session.call(api.DeleteHistory(id, "one"))
        (world.root / "end").touch()
        await session.turns_ended(1)

        with pytest.raises(DeckError, match="nothing was deleted"):
            await session.call(api.DeleteHistory(id, "another"))
        keeps(world, **{"session/delete": [s.error(-32603, "Locked")]})
        with pytest.raises(DeckError, match="Locked"):
            await session.call(api.DeleteHistory(id, "one"))
        assert (await session.session()).agent_session == "one"
        keeps(world)
        assert (await session.call(api.DeleteHistory(id, "one"))).history.deleted.id == "one"
        for command in (api.SendPrompt(id, "More"), api.Connect(id, fresh=True), api.RefreshHistory(id)):
            with pytest.raises(DeckError, match="read-only"):
                await session.call(command)
        fork = (await session.call(api.ForkSession(id))).session
    async with live(world, fork.id) as forked:
        assert (await forked.turn("Go on")).outcome == "completed"
    assert "Answer 1" in world.prompts()[-1][0]["text"]
    assert world.messages(id) == messages(0, 1, 2)


async def test_an_agent_and_its_descendants_end_when_the_client_leaves_or_it_sends_too_much(world):
    keeps(world, [row("one", world.repo)], [s.SPAWN_ORPHAN, s.HANG])
    async with world.client() as client:
        asking = asyncio.create_task(imported(client))
        await asyncio.to_thread(wait_until, lambda: len(world.agent_pids()) == 3)
        asking.cancel()
    await asyncio.to_thread(wait_until, lambda: not any(map(is_alive, world.agent_pids())), 20)
    keeps(world, [row("one", world.repo)], [s.repeat(200, s.update("plan", entries=[], padding="x" * (1 << 20)))])
    async with world.client() as client:
        with pytest.raises(DeckError, match="more than 128 MiB"):
            await imported(client)
    assert not any(map(is_alive, world.agent_pids()))


async def test_previews_expire_and_make_room_for_newer_ones():
    previews = Previews(seconds=0.01)
    for id in "ab":
        previews.add(Held(SimpleNamespace(id=id), None, SimpleNamespace(size=200 << 20, entries=["entry"])))
    assert previews.entry("b", 1) == "entry"
    for id in "ab":
        with pytest.raises(DeckError, match="preview has expired"):
            previews.entry(id, 1)
        await asyncio.sleep(0.02)
