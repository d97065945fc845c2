"""What the operations of a run share: the world, the daemon, the connections and the record."""

import asyncio
import collections
import contextlib
import json
import os
import re
import sqlite3
import subprocess
import time

from splashdeck.api import launcher
from splashdeck.api.client import open_client
from splashdeck.model.problems import DeckError
from splashdeck.system import instance
from tests.soak.promises import Promises
from tests.support import preloaded

UNANSWERED = "The daemon went away."
_INTERNAL = re.compile(r"Internal error|could not handle")
_SIGNS_OF_FULL = re.compile(r"No space left|disk is full|Out of diskspace|(unable to|couldn't) write (file|new|')")
_NAMES_FULL = re.compile(r"disk that holds \S+ is full|A disk was full")


class Scene:
    def __init__(self, world):
        self.world, self.promises = world, Promises()
        self.log = world.root / "daemon.log"
        """Off the small disks, so that nothing is missing from it."""
        self.story, self.faults = [], []
        self.done, self.problems = collections.Counter(), collections.Counter()
        self.clients, self.commands, self.stalled = set(), set(), []
        self.hands = asyncio.Lock()
        """The user does one thing at a time to their files."""
        self.begun = 0
        self.full_until = {}
        """By disk, the number of the operation before which it is freed."""
        self._starting = asyncio.Lock()
        self._began = time.monotonic()
        # A client that finds the daemon gone starts one, with its own environment.
        os.environ.clear()
        os.environ.update(world.env)

    def tell(self, line):
        self.story.append(f"{time.monotonic() - self._began:7.2f} {line}")

    def expect(self, holds, check, what):
        if not holds and (fault := f"{check}: {what}") not in self.faults:
            self.faults.append(fault)
            self.tell(f"FAULT {fault}")

    def judge(self, problem):
        """Any operation may be refused, but only in words that a user can act on."""
        self.problems[re.sub(r"\S*[\d/]\S*", "_", problem.message)] += 1
        self.expect(not _INTERNAL.search(problem.message), "errors", problem)
        if _SIGNS_OF_FULL.search(f"{problem.message} {problem.detail}"):
            self.expect(_NAMES_FULL.search(problem.message), "errors", f"The cause is not named: {problem}")

    @contextlib.asynccontextmanager
    async def client(self):
        async with self._starting:
            if not instance.is_claimed(self.world.data):
                await asyncio.to_thread(self._start_daemon)
        async with open_client(self.world.data, self.world.env) as client:
            self.clients.add(client)
            try:
                yield client
            finally:
                self.clients.discard(client)

    async def call(self, command):
        async with self.client() as client:
            return await client.call(command)

    def _start_daemon(self):
        data = self.world.data
        data.prepare()
        data.log.touch()
        with self.log.open("ab") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": log}
            command = launcher.daemon_command(data, "--on-demand")
            daemon = preloaded.start(command, env=self.world.env, start_new_session=True, **streams)
        launcher._await_ready(daemon, data)

    @contextlib.contextmanager
    def database(self, mode="ro"):
        address = f"file:{self.world.data.database}?mode={mode}"
        with contextlib.closing(sqlite3.connect(address, timeout=60, uri=True)) as db:
            yield db

    def stored(self, query):
        """Rows whose last column is a record."""
        with self.database() as db:
            return [(*row[:-1], json.loads(row[-1])) for row in db.execute(query)]

    def stored_entries(self):
        return {(session, id): entry for session, id, entry in self.stored("SELECT session, id, body FROM entries")}

    def note_saved(self):
        with contextlib.suppress(sqlite3.OperationalError):  # on a full disk, with no daemon
            for key, entry in self.stored_entries().items():
                self.expect(carries_on(self.promises.entries.get(key, entry), entry), "entries", f"{key} was replaced")
                self.promises.entries[key] = entry


def carries_on(before, after):
    """A message only grows. Other entries may be rewritten."""
    return after["type"] == before["type"] and (after["type"] != "message" or after["text"].startswith(before["text"]))


def is_answer(error: DeckError):
    """Otherwise nobody knows what became of the command."""
    return error.problem.message != UNANSWERED
