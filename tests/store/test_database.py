import asyncio
import contextlib
import sqlite3
from types import SimpleNamespace

import psutil
import pytest

from splashdeck.model.transcript import Message, TurnEnd
from splashdeck.store.database import Database
from tests.support import steps as s
from tests.support.commands import api
from tests.support.live import live


async def test_another_writer_delays_saving_but_blocks_and_loses_nothing(world):
    async with contextlib.AsyncExitStack() as stack:
        sessions = [await stack.enter_async_context(live(world)) for _ in range(8)]
        for session in sessions:
            world.play(s.wait_for_file(world.root / "go"), s.repeat(50, s.say("word "), s.sleep(0.01)), s.say("end."))
            await session.send()
        await session.until(lambda: len(world.prompts()) == 8)
        with contextlib.closing(sqlite3.connect(world.data.database, isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            (world.root / "go").touch()
            for session in sessions:
                await session.until(lambda: session.of(TurnEnd))  # noqa: B023
            assert len((await asyncio.to_thread(world.cli, "sessions", "list", "--json")).json) == 8
            await asyncio.sleep(3)
        await sessions[0].call(api.GetPage(sessions[0].id, 1))
        world.kill_daemon()
    for session in sessions:
        async with live(world, session.id) as saved:
            assert (saved.of(Message)[-1].text, (await saved.session()).outcome) == ("word " * 50 + "end.", "completed")


@pytest.mark.parametrize(("file_system", "mode"), [("ext4", "wal"), ("nfs4", "delete")])
async def test_a_network_file_system_gets_a_journal_that_is_safe_there(tmp_path, monkeypatch, file_system, mode):
    mounts = [
        SimpleNamespace(mountpoint="/", fstype="ext4"),
        SimpleNamespace(mountpoint=str(tmp_path), fstype=file_system),
    ]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    opened = Database(tmp_path / "a.db")
    assert opened.journal_mode == mode
    await opened.close()


@pytest.mark.parametrize("keep", [10, 5000, -4096])
def test_a_truncated_database_is_kept_and_named(world, keep):
    world.cli("exec", "Hello")
    world.cli("stop")
    world.data.database.write_bytes(damaged := world.data.database.read_bytes()[:keep])
    result = world.cli("sessions", "list")
    assert (result.code, f"{world.data.database} is damaged" in result.err) == (1, True), result.err
    assert world.data.database.read_bytes() == damaged
