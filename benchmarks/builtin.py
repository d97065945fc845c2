"""The built-in agent beside OpenCode."""

import asyncio
import contextlib
import statistics
import time
from subprocess import DEVNULL, PIPE

import psutil

from benchmarks.harness import table, world_in
from splashdeck.system.catalogue import built_in
from splashdeck.system.jsonrpc import Peer
from tests.support import real_agents
from tests.support.builtin import use_builtin
from tests.support.scripted_model import Edit, Read, ScriptedModel, Shell, Step

ROUNDS = 5
FILES = 10
MOST = 0.5


async def allow(method, params):
    chosen = next(option["optionId"] for option in params["options"] if option["kind"] == "allow_once")
    return {"outcome": {"outcome": "selected", "optionId": chosen}}


def family(pid):
    return [process := psutil.Process(pid), *process.children(recursive=True)]


def clocks(pid):
    """Wall time, and the CPU of the agent with all that it has started."""
    cpu = 0
    for process in family(pid):
        with contextlib.suppress(psutil.NoSuchProcess):
            cpu += sum(process.cpu_times()[:4])
    return time.perf_counter(), cpu


async def sample(world, model, command):
    """One process: a session, a first answer, and then a read, an edit and a command for each file."""
    files = [world.repo / f"file_{number}.txt" for number in range(FILES)]
    for file in files:
        file.write_text("".join(f"line {number}.\n" for number in range(100)))
    env = world.env | {"PATH": f"{real_agents.SEARCH_PATH}:{world.env['PATH']}"}
    started = time.perf_counter(), 0
    agent = await asyncio.create_subprocess_exec(
        *command, cwd=world.repo, env=env, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, limit=1 << 26
    )
    statuses = {}

    def told(method, params):
        if "status" in (update := params.get("update", {})):
            statuses[update["toolCallId"]] = update["status"]

    peer = Peer(lambda frame: agent.stdin.write(frame + b"\n"), on_request=allow, on_notification=told)

    async def listen():
        async for line in agent.stdout:
            await peer.receive(line)
        peer.close()

    async def turn(*calls):
        script = model.add([*(Step(call=call) for call in calls), Step(text="Done.")])
        reply = await peer.request("session/prompt", {"sessionId": id, "prompt": [{"type": "text", "text": script}]})
        assert reply["stopReason"] == "end_turn"
        return clocks(agent.pid)

    listening = asyncio.create_task(listen())
    try:
        await peer.request("initialize", {"protocolVersion": 1, "clientCapabilities": {}})
        id = (await peer.request("session/new", {"cwd": str(world.repo), "mcpServers": []}))["sessionId"]
        opened, answered = clocks(agent.pid), await turn()
        calls = [(Read(str(file)), Edit(str(file), "line 7.", "seven"), Shell(f"wc -l {file.name}")) for file in files]
        worked = await turn(*(call for three in calls for call in three))
        mib = sum(process.memory_info().rss for process in family(agent.pid)) / 2**20
    finally:
        for process in family(agent.pid):
            process.kill()
        await agent.wait()
        await listening
    assert list(statuses.values()) == ["completed"] * 3 * FILES, statuses
    assert all("seven" in file.read_text() for file in files)
    spans = ((started, opened, 1), (started, answered, 1), (answered, worked, 3 * FILES))
    return [*((end[clock] - start[clock]) / count for start, end, count in spans for clock in (0, 1)), mib]


def measure(outer, row):
    """The two take turns, so that a change in the machine's load reaches both alike."""
    with world_in(outer.root) as world, ScriptedModel() as model:
        use_builtin(world, model, builtin='mode = "auto"')  # as OpenCode, which asks nothing
        world.env |= real_agents.configure_opencode(world.home, model.url)
        commands = built_in()["builtin"].command, (str(real_agents.MODULES / ".bin/opencode"), "acp")
        rounds = [[asyncio.run(sample(world, model, command)) for command in commands] for _ in range(ROUNDS + 1)]
    ours, theirs = ([*map(statistics.median, zip(*each, strict=True))] for each in zip(*rounds[1:], strict=True))
    spans = "From launch to a session", "From launch to a first answer", "A tool call"
    names = [*(f"{span}, {clock}" for span in spans for clock in ("wall", "CPU")), "RSS after the calls"]
    for name, own, other in zip(names, ours, theirs, strict=True):
        cells = (f"{value:.0f} MiB" if "RSS" in name else f"{value * 1000:,.0f} ms" for value in (own, other))
        bound = {} if "answer" in name else {"target": f"at most {MOST}", "met": own / other <= MOST}
        row(name, *cells, f"{own / other:.2f}", **bound)


def main():
    with world_in(None) as world:
        measure(world, table("The built-in agent", "Ours", "OpenCode", "Ratio"))
