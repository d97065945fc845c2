"""A link whose far side is a script: silent, or hostile."""

import asyncio
import contextlib
import os
import shutil
from datetime import datetime

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splashdeck.api import bridging
from splashdeck.api.bridging import MOST_KEPT, READY, Overview
from splashdeck.api.events import HostChanged, ProjectChanged
from splashdeck.model.base import now
from splashdeck.model.sessions import Project, Session
from splashdeck.model.settings import HostSettings
from splashdeck.services.remotes import dialling
from splashdeck.services.remotes.link import Link
from splashdeck.system.channels import HEADER, PIECE_BYTES, WINDOW_BYTES, Channels, Junk, Kind
from splashdeck.system.ledger import Ledger
from splashdeck.system.processes import Supervisor


def news(value):
    data = value if isinstance(value, bytes) else msgspec.json.encode(value)
    return HEADER.pack(Kind.LAST, 1, len(data)) + data


def project(number, name=""):
    return Project(str(number), name, "", None)


UP = news(Overview("/home/far", (), ()))


@contextlib.asynccontextmanager
async def states_of(folder, output):
    """The far side says that it is ready, waits for the watch to open, prints `output`, and then only reads."""
    (folder / "ready").write_bytes(READY)
    (folder / "output").write_bytes(output)
    (folder / "ledger").mkdir()
    supervisor, states = Supervisor(Ledger(folder / "ledger")), asyncio.Queue()

    async def dial(settings):
        script = "cat ready; head -c 1 >/dev/null; cat output; cat 3>&1 >/dev/null"
        return await supervisor.spawn([shutil.which("sh"), "-c", script], folder, {"PATH": os.defpath})

    def tell(link, event):
        if isinstance(event, HostChanged):
            states.put_nowait(event.host)

    link = Link("box", HostSettings("box"), dial, tell)
    try:
        async with asyncio.timeout(60):
            yield states
    finally:
        link.keeping.cancel()
        await asyncio.wait([link.keeping])


JUNK = {
    "Last login": b"Last login: yesterday\n",
    "b'\\x03": HEADER.pack(Kind.LAST, 1, 1 << 31),
    "a connection of its own": HEADER.pack(Kind.OPEN, 7, 0),
    "room for more": HEADER.pack(Kind.ROOM, 1, 1 << 30),
    "Invalid value 'host_removed'": news({"type": "host_removed", "name": "other"}),
    "Expected `object`": news(b"[" * 60_000),
    "or a session of": news(ProjectChanged(project(1, "x" * 20_000))),
    "an impossible time": news(Overview("", (), (Session(*"abcdef", datetime.min, datetime.min),))),  # noqa: DTZ901
    "an impossible id": news(Overview("", (), (Session("../../../tasks", *"bcdef", now(), now()),))),
    f"more than {MOST_KEPT}": b"".join(news(ProjectChanged(project(n))) for n in range(MOST_KEPT + 1)),
}


@pytest.mark.parametrize("said", JUNK)
async def test_junk_ends_the_link_for_good(tmp_path, monkeypatch, said):
    monkeypatch.setattr(dialling, "_NEWS_A_SECOND", 1e6)
    async with states_of(tmp_path, UP + JUNK[said]) as states:
        while (host := await states.get()).state == "connected":
            pass
    assert (host.state, host.retry_at, host.projects) == ("failed", None, ())
    assert host.problem.message == "box sent what Splashdeck does not send."
    assert said in host.problem.detail


async def test_a_silent_link_is_noticed_and_made_again(tmp_path, monkeypatch):
    monkeypatch.setattr(bridging, "PING_SECONDS", 0.05)
    monkeypatch.setattr(bridging, "SILENT_SECONDS", 1)
    async with states_of(tmp_path, UP) as states:
        while (await states.get()).state != "connected":
            pass
        down = await states.get()
        assert (down.state, down.problem.message) == ("reconnecting", "The link to box went silent.")
        while (await states.get()).state != "connected":
            pass


def joined():
    taken = []
    near = Channels(lambda data: far.feed(data))
    far = Channels(near.feed, taken.append)
    return near, taken


async def test_a_sender_waits_for_its_own_reader_alone():
    near, taken = joined()
    stalled, other = near.open(), near.open()
    large = os.urandom(3 * WINDOW_BYTES)
    sending = asyncio.create_task(taken[0].send(large))
    assert (await asyncio.gather(taken[1].send(large), other.receive(len(large))))[1] == large
    assert not sending.done()
    assert await stalled.receive(len(large)) == large
    await sending


@pytest.mark.parametrize("size", [0, PIECE_BYTES])
def test_a_side_that_sends_without_room_is_refused(size):
    near = Channels(lambda data: None)
    near.open()
    with pytest.raises(Junk, match="more than there was room for"):
        near.feed((HEADER.pack(Kind.MORE, 1, size) + bytes(size)) * (WINDOW_BYTES // (size or 64) + 1))


async def test_a_message_without_end_is_refused():
    near, taken = joined()
    channel = near.open()
    sending = asyncio.create_task(taken[0].send(bytes(8 * WINDOW_BYTES)))
    with pytest.raises(Junk, match="a message of more than"):
        await channel.receive(2 * WINDOW_BYTES)
    sending.cancel()


@given(st.lists(st.binary(max_size=40), max_size=5), st.integers(1, 30))
def test_messages_arrive_whole_however_the_stream_is_cut(messages, cut):
    async def received():
        near = Channels(lambda data: None)
        channel, stream = near.open(), b"".join(map(news, messages))
        for start in range(0, len(stream), cut):
            near.feed(stream[start : start + cut])
        return [await channel.receive(40) for _ in messages]

    assert asyncio.run(received()) == messages
