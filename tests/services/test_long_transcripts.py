import msgspec
import psutil

from splashdeck.api.events import Patched
from splashdeck.model.transcript import PAGE_ENTRIES, PREVIEW_CHARS, Message, Permission, ToolCall, TurnEnd
from tests.support import steps as s
from tests.support.commands import api
from tests.support.live import live
from tests.support.load_agent import END_MARK, markdown_chunks


async def test_a_flood_is_coalesced_holds_up_no_other_session_and_a_late_watcher_sees_all_of_it(world):
    async with live(world, agent="load") as session, live(world) as other:
        await other.turn()
        await session.send("flood 200000")
        await session.until(lambda: len(session.of(Message)) == 2)
        world.play(s.repeat(50, s.say("word ")))
        await other.turn()
        assert (other.of(Message)[-1].text, (await session.session()).state) == ("word " * 50, "working")
        async with live(world, session.id) as late:
            await late.turns_ended(1)
        await session.turns_ended(1)
    assert session.entries[2].text == "".join(markdown_chunks(200_000)) + f"\n\n{END_MARK}\n"
    assert late.entries == session.entries
    assert sum(isinstance(event, Patched) for event in session.events) < 4000


async def test_a_long_transcript_is_paged_and_an_old_request_stays_visible(world):
    frame = {
        "sessionId": "fake-session",
        "toolCall": s.command("wait"),
        "options": [{"optionId": "y", "name": "Y", "kind": "allow_once"}],
    }
    tools = [s.tool(f"t{n}", status="completed") for n in range(450)]
    world.play(s.send(id="old", method="session/request_permission", params=frame), *tools, s.WAIT_FOR_CANCEL)
    async with live(world) as session:
        await session.send()
        await session.until(lambda: len(session.entries) == 453)
        view = await session.call(api.WatchSession(session.id))
        assert (len(view.page.entries), view.page.more, [p.id for p in view.pending]) == (PAGE_ENTRIES, True, [3])
    shown = world.cli("sessions", "show", session.id, "--json").json
    assert [entry["id"] for entry in shown["entries"]] == list(range(1, 454))


async def test_opening_a_session_of_large_outputs_reads_none_of_them(world):
    count, size = 40, 1_000_000
    world.play(s.repeat(count, s.tool("same", output="x\n" * (size // 2), status="completed")), s.ask(s.command("ls")))
    async with live(world) as session:
        await session.send()
        await session.pending()
    world.cli("stop")
    async with world.client() as client:
        daemon = psutil.Process(client.server.pid)
        before = daemon.io_counters().read_chars
        view = await client.call(api.WatchSession(session.id))
        assert daemon.io_counters().read_chars - before < count * size / 10
        assert len(msgspec.json.encode(view)) < count * PREVIEW_CHARS * 2
        kinds = [type(entry) for entry in view.page.entries]
        assert kinds == [Message, *[ToolCall] * (count + 1), Permission, TurnEnd]
        assert len((await client.call(api.GetEntry(session.id, 2))).output) == size
