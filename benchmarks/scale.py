"""Fifty agents that all stream, with a browser and a terminal interface that each show one of them."""

import itertools
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
from playwright.sync_api import expect, sync_playwright

from benchmarks.harness import cpu_of, mib_of, table, world_in
from benchmarks.terminal import running
from tests.support.load_agent import END_MARK
from tests.web.browser import Tab, launch

SESSIONS = 50
CHUNKS = 1500
"""Of each turn, at 50 a second."""
BETWEEN_PROMPTS = 0.1
BETWEEN_CALLS = 0.01
MOST_MS, MOST_MIB = 50, 200


def calls(sessions):
    """What a face asks as its user moves about: from memory, from the store, from the index, and a write."""
    for number, id in enumerate(itertools.cycle(sessions)):
        yield "library/shelf", {"latest": 20}
        yield "sessions/watch", {"id": id}
        yield "sessions/unwatch", {"id": id}
        yield "sessions/page", {"id": id, "before": 1000}
        yield "library/rename", {"id": id, "title": f"Session {number}"}
        yield "library/search", {"words": "paced"}


def probe(world, sessions, is_over):
    """For each call: when it was sent, and the milliseconds to its answer."""
    samples = []
    with world.calling() as call:
        for method, params in itertools.takewhile(lambda _: not is_over(), calls(sessions)):
            time.sleep(BETWEEN_CALLS)
            began = time.monotonic()
            call(method, **params)
            samples.append((began, 1000 * (time.monotonic() - began)))
    return samples


def latency(name, times, row):
    p99 = statistics.quantiles(times, n=100, method="inclusive")[-1]
    figure = f"{p99:.0f} ms (median {statistics.median(times):.1f}, worst {max(times):.0f}, of {len(times):,})"
    row(name, figure, target=f"at most {MOST_MS} ms", met=p99 <= MOST_MS)


def groups_of(daemon, interface):
    keepers = [child for child in daemon.children() if any("keeper" in word for word in child.cmdline())]
    agents = [agent for keeper in keepers for agent in keeper.children()]
    assert len(keepers) == len(agents) == SESSIONS
    browser = [one for one in psutil.Process().children(recursive=True) if "chrom" in one.name()]
    return {
        "The daemon": [daemon],
        f"{SESSIONS} keepers": keepers,
        f"{SESSIONS} trivial agents": agents,
        "The terminal interface": [interface],
        "Chromium, all its processes": browser,
    }


def stream(world, call, sessions, tab, run):
    """Gives the time in which all were streaming, and for each group of processes its share of a core, and its MiB."""
    prompt = f"paced {CHUNKS}"
    run.wire.command("send-keys", "Enter")
    tab.send(prompt)
    for id in sessions[1:]:
        call("sessions/prompt", id=id, text=prompt)
        time.sleep(BETWEEN_PROMPTS)
    while call("sessions/watch", id=sessions[-1])["page"]["entries"][-1].get("role") != "agent":
        time.sleep(0.1)
    call("sessions/unwatch", id=sessions[-1])
    groups = groups_of(psutil.Process(world.daemon().pid), run.process)

    def used():
        return [sum(map(cpu_of, group)) for group in groups.values()]

    began, before = time.monotonic(), used()
    time.sleep(CHUNKS / 50 / 2)
    ended, after = time.monotonic(), used()
    assert [session["state"] for session in call("sessions/list")] == ["working"] * SESSIONS, "The machine is too busy."
    costs = {
        name: ((late - early) / (ended - began), sum(one.memory_full_info().pss for one in group) / 2**20)
        for (name, group), early, late in zip(groups.items(), before, after, strict=True)
    }
    while any(session["state"] == "working" for session in call("sessions/list")):
        time.sleep(1)
    return began, ended, costs


def measure(world, row):
    with sync_playwright() as playwright, world.calling() as call, running(world) as run, ThreadPoolExecutor() as pool:
        tab = Tab(launch(playwright).new_page(viewport={"width": 1440, "height": 900}), world)
        sessions = [tab.start_session(agent="load")["id"]]
        # The terminal interface makes its own.
        for _ in range(SESSIONS - 2):
            sessions.append(call("sessions/create", folder=str(world.repo), agent="load", worktree=True)["id"])
            call("sessions/connect", id=sessions[-1])
        run.prepare(f"paced {CHUNKS}")
        over = []
        probing = pool.submit(probe, world, sessions, lambda: over)
        try:
            began, ended, costs = stream(world, call, sessions, tab, run)
        finally:
            over.append(True)
        samples, peak = probing.result(), mib_of(psutil.Process(world.daemon().pid), "VmHWM")
        expect(tab.transcript.get_by_text(END_MARK)).to_be_in_viewport()
        run.terminal.sees(END_MARK)
        assert tab.unexpected_errors() == []
        for session in call("sessions/list"):
            assert world.messages(session["id"])[-1][1].count("**Sent**") == CHUNKS
    latency("A call while all stream, p99", [ms for at, ms in samples if began <= at <= ended], row)
    latency("The same, with their turns' starts and ends", [ms for _, ms in samples], row)
    row("The daemon's peak RSS", f"{peak:.0f} MiB", target=f"at most {MOST_MIB} MiB", met=peak <= MOST_MIB)
    for name, (share, mib) in costs.items():
        row(f"{name}: CPU and PSS", f"{share:.0%} of a core, {mib:.0f} MiB")


def main():
    with world_in(None) as world:
        measure(world, table(f"{SESSIONS} sessions at 50 chunks a second", "Measured"))
