"""The agent as a process of its own, which costs several CPU seconds each time that it is prompted."""

import json
import os
import shlex
import signal
import subprocess
import sys

import psutil
import pytest

from splashdeck.system.catalogue import built_in
from tests.support import real_agents
from tests.support.builtin import failing, use_builtin
from tests.support.commands import api
from tests.support.live import live
from tests.support.scripted_model import Read, Shell, Step
from tests.support.world import wait_until

WORDS = ("heliotrope", "marzipan", "obsidian")


def test_with_no_provider_it_says_how_to_get_one_and_displaces_no_other_agent(world):
    def default():
        return [report["id"] for report in world.call("agents/list") if report["default"]]

    world.config.write_text("")
    result = world.cli("exec", "Go")
    assert (result.code, "splashdeck providers add" in result.err, default()) == (3, True, ["builtin"])
    world.program("npx", "exit 1")
    assert default() == ["claude"]
    world.config.write_text('[builtin]\nmodel = "ollama:one"\n')
    assert default() == ["builtin"]
    world.program("gemini", "exit 1")
    assert default() == ["gemini"]


async def test_a_session_survives_a_kill_goes_back_by_itself_and_meets_its_limit(world, model):
    use_builtin(world, model)
    count = world.repo / "count"

    def sent():
        body = json.dumps(model.requests[-1].body)
        assert "This is a record of it" not in body
        return [word for word in WORDS if word in body], "interrupted" in body

    async with live(world, agent="builtin") as session:
        script = model.add([Step(call=Shell("echo ran >>count; sleep 100"))])
        await session.send(f"Note heliotrope {script}")
        [request] = await session.pending()
        allow = next(choice for choice in request.choices if choice.kind == "allow_once")
        await session.call(api.Answer(session.id, request.id, allow.id))
        await session.until(lambda: count.exists() and count.read_text())
        family = psutil.Process(world.daemon().pid).children(recursive=True)
        os.kill(next(each.pid for each in family if "splashdeck.agent" in each.cmdline()), signal.SIGKILL)
        assert (await session.turns_ended(1))[0].outcome == "failed"

        spent = failing(429, "You exceeded your current quota", "insufficient_quota")
        await session.turn(f"Note marzipan {model.add([spent])}")
        assert (sent(), count.read_text()) == ((["heliotrope", "marzipan"], True), "ran\n")
        assert (await session.session()).limit

        plan = world.call("rewind/preview", id=session.id)
        world.call("rewind/apply", id=session.id, entry=plan["point"]["entry"], conversation=plan["conversation"]["id"])
        assert (await session.turn(f"Note obsidian {model.add([Step(text='Done.')])}")).outcome == "completed"
        assert sent() == (["heliotrope", "obsidian"], True)


def test_the_sdks_schema_is_skipped_until_something_asks_for_it(world):
    script = (
        "import sys; from splashdeck.agent.__main__ import _skip_the_schema; _skip_the_schema();"
        "import splashdeck.agent.server as ours; print('acp.schema' in sys.modules);"
        "from acp import PromptRequest, RequestError; print(RequestError is ours.RequestError)"
    )
    done = subprocess.run([sys.executable, "-c", script], env=world.env, capture_output=True, text=True)
    assert done.stdout.split() == ["False", "True"], done.stderr


@pytest.mark.thorough
def test_acpx_drives_it(world, model):
    use_builtin(world, model)
    script = model.add(
        [Step(call=Read("colour.txt")), Step(call=Shell("echo made >made.txt")), Step(text="It is red.")]
    )
    agent = shlex.join([*built_in()["builtin"].command, "--no-history"])
    command = [real_agents.MODULES / ".bin/acpx", "--approve-all", "--agent", agent, "exec", script]
    env = world.env | {"PATH": f"{real_agents.SEARCH_PATH}:{world.env['PATH']}"}
    done = subprocess.run(command, cwd=world.repo, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert (done.returncode, "It is red." in done.stdout) == (0, True), done.stdout + done.stderr
    assert ((world.repo / "made.txt").read_text(), list(world.home.rglob("*.jsonl"))) == ("made\n", [])


def test_behind_a_wrapper_it_is_still_handed_its_settings_in_a_design_sessions_sandbox(world, model):
    wrapper = world.program("wrapper", f"exec {shlex.join(built_in()['builtin'].command)}")
    use_builtin(world, model, f"[agents.builtin]\ncommand = {json.dumps([str(wrapper)])}\n")
    with world.calling() as call:
        id = call("design/start", folder=str(world.repo), drafter={"agent": "builtin"})["id"]
        call("sessions/prompt", id=id, text=f"Plan it {model.add([Step('Gladly.')])}")
        assert wait_until(lambda: call("sessions/get", id=id)["outcome"]) == "completed"
