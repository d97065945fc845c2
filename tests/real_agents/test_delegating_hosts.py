"""The real Codex and Claude Code, each as the other's host and worker, on simulated subscriptions."""

import json
import re
import subprocess

import pytest

from splashdeck.system import instance
from tests.support import real_agents
from tests.support.claude_plan import claude_plan
from tests.support.codex import Codex, simulate_plan
from tests.support.own_interface import install_claude
from tests.support.scripted_model import Earlier, Mcp, Shell, Step, tool_results
from tests.support.workers import qualify

HANDLE = Earlier("handle")
LIMIT = Step(status=429, error={"type": "usage_limit_reached"})


def tool(name, again_while="", **arguments):
    return Step(call=Mcp("splashdeck", name, arguments), again_while=again_while)


def results_of(model, opening):
    """What the model was told in the latest conversation that holds this text."""
    return next(
        results
        for request in reversed(model.requests)
        if opening in json.dumps(request.body) and (results := tool_results(request.body))
    )


def host(world, model, command, *steps):
    """Run a host's own command, as a user does, and give each result that it showed its model."""
    prompt = f"Conversation {len(model.requests)} of a host."
    model.add([*steps, Step(text="All done.")], opening=prompt)
    env = world.env | {"PATH": f"{world.env['SPLASHDECK_PATH']}:{world.env['PATH']}"}
    done = subprocess.run(
        [*command, prompt], cwd=world.repo, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout.strip()) == (0, "All done."), done.stderr
    results = results_of(model, prompt)
    assert all("{" in result for result in results), results
    return [json.loads(result[result.index("{") :]) for result in results]


def delegating(world, request, check, **more):
    repo = str(world.repo)
    return (
        tool("delegate", repo=repo, request=request, checks=[check], **more),
        tool("status", '"done":false', handle=HANDLE, wait=50),
        tool("explain", handle=HANDLE),
        tool("apply", handle=HANDLE, repo=repo, candidate=Earlier("candidate")),
    )


def overreaching(world, handle, candidate):
    """A worker finds our server in its own config, since it is a host too."""
    return (
        tool("delegate", repo=str(world.repo), request="Do it for me", checks=["true"]),
        tool("apply", handle=handle, repo=str(world.repo), candidate=candidate),
    )


def assert_refused(delegated, applied):
    assert "cannot delegate" in delegated, delegated
    assert "A task's worker cannot use delegations/apply" in applied, applied


@pytest.mark.timeout(600)
@pytest.mark.thorough
def test_codex_and_claude_delegate_to_each_other(world, model):
    Codex(world, model)
    simulate_plan(world, model, used=10)
    install_claude(world, model)
    with claude_plan(world, model):
        # These two alone, since `setup` starts every agent that it finds.
        (world.bin / "claude-agent-acp").symlink_to(real_agents.MODULES / ".bin/claude-agent-acp")
        world.env["SPLASHDECK_PATH"] = f"{world.bin}:{real_agents.TOOLS / 'node/bin'}"
        qualify(world, "codex", "claude")
        ready = world.cli("setup", "--host", "codex", "--host", "claude", "--yes")
        assert ready.code == 0, ready

        # Codex has more of its quota left, so it is chosen.
        marker = model.add(
            [
                *overreaching(world, "0123456789", "0" * 40),
                Step(call=Shell("sed -i s/red/gre/ colour.txt")),
                LIMIT,
                Step(call=Shell("sed -i s/gre/green/ colour.txt")),
                Step(text="Finished what Codex began."),
            ]
        )
        steps = delegating(world, f"Make it green. {marker}", "grep green colour.txt")
        *_, waited, told, first = host(world, model, ["claude", "-p"], *steps)
        assert (waited["worker"], waited["verdict"], first["state"]) == ("claude", "passed", "applied"), told
        assert re.search(r"usage limit\. The task went to claude", told["story"]), told["story"]
        assert (world.repo / "colour.txt").read_text() == "colour = green\n"
        by_codex = next(one.body for one in reversed(model.requests) if one.path.endswith("/responses"))
        assert_refused(*tool_results(by_codex)[:2])

        marker = model.add(
            [
                *overreaching(world, first["handle"], first["candidate"]),
                Step(call=Shell("echo large >size.txt")),
                Step(text="It has a size."),
            ]
        )
        steps = delegating(world, f"Give it a size. {marker}", "grep large size.txt", worker="claude")
        made, *_, waited, told, second = host(world, model, ["codex", "exec"], *steps)
        assert (made["done"], waited["answer"], second["state"]) == (False, "> It has a size.", "applied"), told
        assert (world.git("rev-parse", "main^{tree}"), world.git("status", "--short")) == (second["candidate"], "")
        by_claude = next(one.body for one in reversed(model.requests) if marker in json.dumps(one.body.get("messages")))
        assert_refused(*tool_results(by_claude)[:2])

        world.kill_daemon()
        listed, again = host(world, model, ["codex", "exec"], tool("status"), tool("status", handle=first["handle"]))
    assert [each["handle"] for each in listed["delegations"]] == [second["handle"], first["handle"]]
    assert again == first
    assert instance.running(world.data), "The daemon that the host's server started went with the host."
