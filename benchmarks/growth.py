"""What ten times as much costs: in CPU for what users do, and in the memory of the daemon and the faces."""

import contextlib
import json
import sqlite3
import statistics
import sys
import time

import psutil
from playwright.sync_api import expect, sync_playwright

from benchmarks import snapshots
from benchmarks.harness import cpu_of, mib_of, table, world_in
from benchmarks.terminal import running
from splashdeck.api.launcher import stop_daemon
from splashdeck.store import index
from tests.support import steps as s
from tests.support.load_agent import END_MARK
from tests.support.world import wait_until
from tests.web.browser import Tab, launch

ROUNDS = 3
MOST = 10
MOST_MEMORY = 1.5
SESSIONS_OF_A_PLAN = 5
"""Its whole, and four tasks."""
COPIED = {"sessions": "*", "entries": "*", "tasks": "id, NULL, body", "plans": "*", "evidence": "NULL, task, body"}


class Meter:
    """Takes a world's figures, by name."""

    def __init__(self, world, browser):
        self.world, self._browser = world, browser
        self.cpu, self.memory = {}, {}

    @property
    def daemon(self):
        return psutil.Process(self.world.daemon().pid)

    def time(self, name, work):
        """Of the daemon, with its git and its agents, and of a command that `work` runs."""

        def so_far():
            wait_until(lambda: not daemon.children())
            return cpu_of(daemon) + sum(psutil.Process().cpu_times()[2:4])

        daemon, samples = self.daemon, []
        for _ in range(ROUNDS):
            before = so_far()
            work()
            samples.append(so_far() - before)
        self.cpu[name] = statistics.median(samples)

    def call(self, name, method, **params):
        with self.world.calling() as call:
            self.time(name, lambda: call(method, **params))

    def command(self, *arguments):
        def run():
            result = self.world.cli(*arguments)
            assert result.code == 0, result.err

        self.time(f"`{' '.join(arguments)}`", run)

    def start(self):
        def once():
            stop_daemon(self.world.data)
            return cpu_of(self.daemon)

        self.cpu["The daemon's start"] = statistics.median(once() for _ in range(ROUNDS))

    def show(self, session, words):
        """In each face, and then the daemon that has served them."""
        page = self._browser.new_page(viewport={"width": 1440, "height": 900})
        (tab := Tab(page, self.world)).open(f"/sessions/{session}")
        expect(tab.transcript.get_by_text(words).last).to_be_visible(timeout=60_000)
        tools = page.context.new_cdp_session(page)
        tools.send("HeapProfiler.collectGarbage")
        self.memory["The page's heap"] = tools.send("Runtime.getHeapUsage")["usedSize"] / 2**20
        assert tab.unexpected_errors() == []
        page.close()
        with running(self.world, (f"splashdeck --resume {session}", words)) as run:
            self.memory["The terminal interface's RSS"] = mib_of(run.process)
        time.sleep(1.5)  # it gives memory back after a second
        self.memory["The daemon's RSS"] = mib_of(self.daemon)


def new_session(world, **options):
    return world.call("sessions/create", folder=str(world.repo), agent="load", **options)["id"]


def turn(world, session, prompt):
    assert END_MARK in world.call("sessions/turn", id=session, text=prompt, fresh=True)["text"]


def task(world):
    world.play(s.edit("colour.txt", "colour = green\n"))
    assert world.cli("run", "Change the colour", "--verify", "true").code == 0


def chunks(meter, count):
    meter.time("A turn", lambda: turn(meter.world, new_session(meter.world), f"flood {count}"))


def entries(meter, count):
    world, sessions = meter.world, []

    def fill():
        sessions.append(new_session(world))
        turn(world, sessions[-1], f"talk {count}")

    meter.time("The turn that makes them", fill)
    meter.call("Opening", "sessions/watch", id=sessions[-1])
    meter.time("A short turn after them", lambda: turn(world, sessions[-1], "talk 2"))
    meter.call("Export", "library/export", id=sessions[-1], format="markdown")
    meter.show(sessions[-1], END_MARK)


def multiply(world, times):
    """Copies of all that is stored, each with ids of its own."""
    stop_daemon(world.data)
    with contextlib.closing(sqlite3.connect(world.data.database)) as db:
        ids = [id for (id,) in db.execute("SELECT id FROM sessions UNION SELECT id FROM tasks")]
        stored = json.dumps({name: db.execute(f"SELECT {row} FROM {name}").fetchall() for name, row in COPIED.items()})
        with db:
            for copy in range(1, times):
                text = stored
                for id in ids:
                    text = text.replace(id, f"{int(id[:4], 16) ^ copy:04x}{id[4:]}")
                for name, rows in json.loads(text).items():
                    db.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(rows[0]))})", rows)
        db.isolation_level = None
        while index.catch_up(db):
            pass


def history(meter, count):
    """One real plan, whose checks each print 4 kB, is run and copied."""
    world, names = meter.world, [f"part-{number}.txt" for number in range(SESSIONS_OF_A_PLAN - 1)]
    for name in names:
        world.play_for(f"Write {name}", s.edit(name, "done\n"), s.say("Done."))
    tasks = [{"id": name, "prompt": f"Write {name}", "verify": f"seq 1000 && test -f {name}"} for name in names]
    (file := world.root / "plan.json").write_text(json.dumps({"title": "Write the parts", "tasks": tasks}))
    assert world.cli("run", "--plan", file, "--apply").code == 0
    multiply(world, count // SESSIONS_OF_A_PLAN)
    meter.start()
    session = new_session(world)
    meter.time("A turn", lambda: turn(world, session, "talk 2"))
    meter.show(session, END_MARK)
    meter.call("The sidebar", "library/shelf", latest=20)
    meter.call("The library", "library/search", words="")
    meter.call("The board", "tasks/board")
    meter.time("A task", lambda: task(world))
    meter.command("status")
    meter.command("sessions", "list")
    meter.command("plans", "list")
    assert len(world.call("tasks/list")) == count + ROUNDS


def served(meter, count):
    """As a service does, which is never started anew."""
    world = meter.world
    with world.calling():
        for _ in range(count):
            turn(world, new_session(world), "talk 100")
        time.sleep(1.5)
        meter.memory["The daemon's RSS"] = mib_of(meter.daemon)


def files(meter, count):
    snapshots.fill(world := meter.world, count)
    meter.time("A session in a new worktree", lambda: new_session(world, worktree=True))
    session = new_session(world, worktree=False)
    meter.time("A turn", lambda: turn(world, session, "talk 2"))
    meter.call("Its changes", "work/changes", id=session)
    meter.call("Finding a file", "files/find", id=session, query="mod7file")
    meter.time("A task", lambda: task(world))


KINDS = {
    chunks: ("chunks in a message", 10_000),
    entries: ("entries in a session", 1000),
    history: ("sessions, each with a task, a fifth of them plans", 1000),
    served: ("sessions that one daemon has run", 30),
    files: ("files", 2000),
}


def compare(browser, kind):
    what, count = KINDS[kind]
    meters = []
    for size in (count, 10 * count):
        with world_in(None) as world:
            meters.append(Meter(world, browser))
            kind(meters[-1], size)
    few, many = meters
    row = table(what.capitalize(), f"{count:,}", f"{10 * count:,}", "Ratio")
    for name, small in few.cpu.items():
        ratio, cells = many.cpu[name] / small, (f"{1000 * one.cpu[name]:,.0f} ms" for one in meters)
        row(name, *cells, f"{ratio:.1f}", target=f"at most {MOST}", met=ratio <= MOST)
    for name, small in few.memory.items():
        ratio, cells = many.memory[name] / small, (f"{one.memory[name]:.0f} MiB" for one in meters)
        row(name, *cells, f"{ratio:.1f}", target=f"at most {MOST_MEMORY}", met=ratio <= MOST_MEMORY)


def main(kinds=KINDS):
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for kind in kinds:
            compare(browser, kind)


if __name__ == "__main__":
    main([kind for kind in KINDS if kind.__name__ in sys.argv[1:]])
