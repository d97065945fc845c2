"""What goes wrong. Every process that a run can see is one that it started, since it has a namespace of its own."""

import asyncio
import contextlib
import json
import sqlite3

import psutil
from websockets.exceptions import ConnectionClosed

from splashdeck import __version__
from splashdeck.api.client import open_socket
from splashdeck.system import instance
from tests.soak import work


def running(script):
    """The interpreters that run this file."""
    found = []
    for process in psutil.process_iter(["cmdline"]):
        words = process.info["cmdline"] or [""]
        if "python" in words[0] and next((word for word in words[1:] if word[:1] != "-"), "").endswith(script):
            found.append(process)
    return found


def _kill(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        process.kill()
    return process.pid


async def _moment(random):
    """So that it comes in the middle of what has just begun."""
    await asyncio.sleep(random.random() / 2)


async def kill_daemon(scene, random, word):
    await _moment(random)
    scene.note_saved()
    with contextlib.suppress(psutil.NoSuchProcess):
        return (address := instance.running(scene.world.data)) and _kill(psutil.Process(address.pid))


async def kill_agent(scene, random, word):
    await _moment(random)
    return _kill(random.choice(agents)) if (agents := running("fake_agent.py")) else None


async def kill_keeper(scene, random, word):
    await _moment(random)
    return _kill(random.choice(keepers)) if (keepers := running("keeper.py")) else None


async def kill_everything(scene, random, word):
    """With its keepers gone too, only the next daemon can clear up."""
    await _moment(random)
    scene.note_saved()
    if not (address := instance.running(scene.world.data)):
        return None
    with contextlib.suppress(psutil.NoSuchProcess):
        (daemon := psutil.Process(address.pid)).suspend()
        return [_kill(process) for process in (*running("keeper.py"), daemon)]


async def kill_client(scene, random, word):
    async def kill():
        await asyncio.sleep(random.random() * 1.5)
        for process in scene.commands:
            process.kill()

    return (await asyncio.gather(work.command(scene, random, word), kill()))[0]


async def drop_connections(scene, random, word):
    await _moment(random)
    for client in scene.clients:
        client._socket.transport.abort()
    return len(scene.clients) or None


async def stall(scene, random, word):
    """A client that watches every session, asks for more than its socket holds, and never reads again."""
    async with scene.client():
        scene.stalled.append(socket := await open_socket(scene.world.data))
    socket.transport.pause_reading()
    calls = [("hello", {"version": __version__})]
    calls += [("sessions/watch", {"id": id}) for id in list(scene.promises.sessions)[-6:]] * 4
    calls += [("x" * 500_000, {})] * 16  # each error quotes the name
    with contextlib.suppress(ConnectionClosed, TimeoutError):
        async with asyncio.timeout(5):
            for number, (method, params) in enumerate(calls):
                await socket.send(json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}))
    return len(calls)


async def _fill(scene, name, spare):
    async with scene.hands:
        # SQLite writes over a log that has grown, and would not notice for a long time.
        with contextlib.suppress(sqlite3.OperationalError), scene.database("rw") as db:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        scene.world.disks[name].fill(spare)


async def fill_disk(scene, random, word):
    """For the next few operations. A few spare pages let work get halfway."""
    await _moment(random)
    name, spare = random.choice(("data", "data", "repository")), random.choice((0, 0, 1, 2, 3, 5, 8, 13, 40))
    await _fill(scene, name, spare)
    scene.full_until[name] = scene.begun + random.randint(4, 14)
    return name, spare


async def squeeze(scene, random, word):
    """A disk fills in the middle of one operation that takes many steps, and has room again when that is over."""
    name, spare = random.choice(list(scene.world.disks)), random.choice((0, 0, 0, 1, 2, 3, 4, 6, 9))
    operation = random.choice(_OF_MANY_STEPS)

    async def fill():
        await asyncio.sleep(random.random() ** 2 / 2)
        await _fill(scene, name, spare)
        scene.full_until[name] = float("inf")

    scene.tell(f"{word} is {operation.__name__}, with {spare} pages left on the {name} disk")
    filling = asyncio.create_task(fill())
    try:
        return operation.__name__, await operation(scene, random, word)
    finally:
        await filling
        scene.full_until[name] = 0


_OF_MANY_STEPS = (*[work.land] * 3, work.undo_landing, work.archive, work.restore, work.fork, work.rewind, work.queue)
WEIGHTS = {
    kill_daemon: 4,
    kill_agent: 4,
    kill_keeper: 4,
    kill_everything: 2,
    kill_client: 3,
    drop_connections: 4,
    stall: 2,
    fill_disk: 6,
    squeeze: 12,
}
