"""What the watcher takes of the quota: the real `gh` against the stand-in, on a clock that skips the waits."""

import asyncio
import functools
import json
import tempfile
from datetime import timedelta
from pathlib import Path

from benchmarks.harness import table
from splashdeck.github.client import GitHub
from splashdeck.github.pulls import standings
from splashdeck.github.scheduler import Scheduler
from splashdeck.model.github.pull_rules import after_look
from splashdeck.model.sessions import Session
from splashdeck.services.pulls.watcher import Watched, Watcher
from tests.github.conftest import Clock
from tests.support.hub.pulls import check, pull
from tests.support.hub.server import QUOTA, serving

PULLS = 60
SHARE = 0.05
CASES = {
    "Nothing is running": (8, False),
    "All have 8 checks, running and changing": (8, True),
    "All have 120 checks, running and changing": (120, True),
}


async def watch(hub, env, checks, changing):
    """Gives the points, and the longest that any pull request went unseen."""
    hub.clock = clock = Clock()
    github, sessions, gaps = GitHub(Scheduler("github.com", clock), env, "background"), {}, []
    made = [pull(hub, f"acme/r{n}", "Work", "work") for n in range(PULLS)]

    def note(id, seen):
        assert sum(seen.counts.values()) == checks
        session = sessions.get(id) or Session(id, "", "", "", "", "", clock(), clock())
        gaps.append(clock() - (session.pull or seen).freshness.at)
        sessions[id] = Session(id, "", "", "", "", "", clock(), clock(), pull=after_look(session, seen, clock())[0])

    def watched():
        return {id: Watched(github, session.pull) for id, session in sessions.items()}

    for one in made:
        one["checks"] += [check(hub, f"c{n}", None if changing else "SUCCESS") for n in range(checks)]
    for id, seen in (await standings(github, [one["id"] for one in made])).found.items():
        note(id, seen)
    # Executing on the schema is slow, so the failed check takes turns with one other, and answers are made once each.
    failures, turn, execute = [[check(hub, "c0", "FAILURE") for _ in made] for _ in range(2)], 0, hub.execute
    answer = functools.cache(lambda query, variables, turn: execute(query, json.loads(variables)))
    hub.execute = lambda query, variables: answer(query, json.dumps(variables), turn)
    watcher, end, before = Watcher(note, clock), clock() + timedelta(hours=1), len(hub.calls)
    while (due := watcher.next_round(watched())) <= end:
        clock.at = due
        if changing:
            turn = 1 - turn
            for one, failure in zip(made, failures[turn], strict=True):
                one["checks"][0] = failure
        await watcher.round(watched())
    return sum(call.cost for call in hub.calls[before:]), max(gaps)


async def measure(row):
    for name, (checks, changing) in CASES.items():
        with (
            tempfile.TemporaryDirectory() as home,
            serving(Path(home), env := {"HOME": home, "PATH": "/usr/bin:/bin"}) as hub,
        ):
            points, gap = await watch(hub, env, checks, changing)
        told = f"{points} points ({points / QUOTA:.1%}), each seen every {gap.total_seconds():.0f} s"
        row(name, told, target=f"at most {SHARE:.0%} of the quota", met=points <= SHARE * QUOTA)


def main():
    asyncio.run(measure(table("60 pull requests, watched for an hour", "Measured")))
