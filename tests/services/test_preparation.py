import asyncio
import json
import os
import pty
from pathlib import Path

import pytest

from splashdeck.model.problems import DeckError
from splashdeck.model.transcript import ToolCall
from tests.support import steps as s
from tests.support.commands import api
from tests.support.live import live
from tests.support.tasks import CHECK, GREEN, outcome, run
from tests.support.world import is_alive, wait_until


def write_file(world, **keys):
    text = "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
    world.commit({".splashdeck.toml": text, ".gitignore": ".env\nmade\n"})


def trust(world):
    digest = world.call("projects/file", folder=str(world.repo))["digest"]
    world.call("projects/trust", folder=str(world.repo), digest=digest)


def test_nothing_acts_until_the_user_trusts_exactly_that_content(world):
    (world.repo / ".env").write_text("mine\n")
    write_file(
        world, setup='cp .env made; echo "$PORT $SPLASHDECK_PORT" >>made', copy=[".env"], verify="grep mine made"
    )
    world.play(GREEN)
    ignored = run(world)
    assert outcome(ignored) == (0, "finished", "passed")
    assert "is not trusted" in ignored.err
    assert not {".env", "made"} & {path.name for path in Path(ignored.json["folder"]).iterdir()}

    nested = world.cli("run", "Go", "--trust", env={"SPLASHDECK_DEPTH": "1"})
    assert (nested.code, "an agent started cannot trust" in nested.err) == (3, True)

    world.play(GREEN, s.shell("""echo "$PORT" >port; echo 'setup = "false"' >.splashdeck.toml"""))
    trusted = world.cli("run", "Go", "--trust", "--json")
    assert outcome(trusted) == (0, "finished", "passed")
    assert trusted.json["contract"]["checks"] == ["grep mine made"]
    ports = [world.show(result.json["session"])["worktree"]["port"] for result in (trusted, ignored)]
    folder = Path(trusted.json["folder"])
    assert (folder / "made").read_text() == f"mine\n{ports[0]} {ports[0]}\n"
    assert int((folder / "port").read_text()) == ports[0] != ports[1]

    with (world.repo / ".splashdeck.toml").open("a") as file:
        file.write("# A comment changes no meaning.\n")
    seen = world.call("projects/file", folder=str(world.repo))
    assert seen["trusted"]
    write_file(world, setup="touch made")
    assert not world.call("projects/file", folder=str(world.repo))["trusted"]
    with pytest.raises(AssertionError, match="changed since it was shown"):
        world.call("projects/trust", folder=str(world.repo), digest=seen["digest"])

    write_file(world, allow="all")
    refused = world.cli("exec", "Go", "--worktree", "--trust")
    assert (refused.code, "line 1: unknown setting allow" in refused.err) == (2, True)
    world.play(s.say("Done"))
    passed_over = world.cli("exec", "Go", "--worktree")
    assert (passed_over.code, "Going on without .splashdeck.toml" in passed_over.err) == (0, True)


def test_a_terminal_is_asked_and_sees_hidden_characters(world):
    write_file(world, setup="touch made #\u202e")
    world.play(s.say("Done"))
    ours, theirs = pty.openpty()
    process = world.start("exec", "Go", "--worktree", "--json", stdin=theirs, stderr=theirs)
    shown = b""
    while b"[y/N]" not in shown:
        shown += os.read(ours, 4096)
    os.write(ours, b"y\n")
    folder = json.loads(process.communicate(timeout=200)[0])["folder"]
    os.close(ours)
    os.close(theirs)
    assert b"touch made #<U+202E>" in shown
    assert Path(folder, "made").exists()


def test_a_failed_setup_blocks_and_is_not_the_agents_fault(world):
    allowed = world.root / "allowed"
    write_file(world, setup=f"sleep 0.5; ls {allowed}")
    blocked = run(world, "--trust")
    assert outcome(blocked) == (3, "blocked", "unverified")
    assert "Setting up: sleep" in blocked.err
    assert "No such file" in blocked.json["error"]["detail"]
    assert world.agent_pids() == []

    allowed.touch()
    world.play(GREEN)
    assert world.cli("exec", "Go", "--resume", blocked.json["session"], "--allow", "edit").code == 0
    allowed.unlink()
    checked = world.cli("verify", blocked.json["task"], "--json")
    assert outcome(checked) == (3, "blocked", "unverified")
    assert checked.json["error"]["message"].startswith("Setup failed")


def test_neither_setups_changes_nor_copied_files_pass_for_the_agents_work(world):
    (world.repo / ".env").write_text("mine\n")
    world.commit({"app/main.txt": "x"})
    write_file(world, setup="echo locked >lock", copy=".env", verify=CHECK)
    world.play(s.say("Nothing to do."))
    idle = run(world, "--trust", check="true")
    assert (idle.code, idle.json["reason"]) == (5, "Nothing changed but what setup did, to lock.")
    with world.calling() as call:
        heir = call("handoff/open", id=idle.json["session"], agent="fake")["id"]
        assert call("tasks/get", id=call("work/verify", id=heir)["id"], wait=True)["reason"] == idle.json["reason"]

    world.play(s.shell("echo green >../colour.txt"))
    below = world.cli("run", "Go", "--repo", world.repo / "app", "--json")
    assert below.json["reason"] == "The check passed. The work includes what setup did to lock."

    Path(below.json["folder"]).with_name(".gitignore").write_text("")
    exposed = world.cli("verify", below.json["task"], "--json")
    assert (exposed.code, "would commit .env" in exposed.json["reason"]) == (5, True)


async def test_a_prompt_waits_for_setup_which_stop_and_a_dead_daemon_end(world):
    gate, pid = world.root / "gate", world.root / "pid"
    write_file(world, setup=f"echo $$ >{pid}; echo $MY_TOKEN; until test -e {gate}; do sleep 0.05; done")
    world.env["MY_TOKEN"] = "a-very-secret-value"
    trust(world)
    async with live(world, worktree=True) as deck:
        await deck.until(lambda: [tool for tool in deck.of(ToolCall) if tool.output == "[redacted]\n"])
        await deck.call(api.Cancel(deck.id))
        session = await deck.session()
        assert (session.state, session.preparation.state) == ("idle", "failed")
        assert not is_alive(int(pid.read_text()))
        with pytest.raises(DeckError, match="Setup was stopped"):
            await deck.send("Keep me")
        assert (await deck.session()).draft == "Keep me"
        await deck.call(api.Prepare(deck.id))
        await deck.until(lambda: [tool for tool in deck.of(ToolCall) if tool.is_open and tool.output])
        world.kill_daemon()
    wait_until(lambda: not is_alive(int(pid.read_text())))

    async with live(world, deck.id) as deck:
        assert (await deck.session()).preparation.problem.message == "The daemon stopped during setup."
        assert not any(tool.is_open for tool in deck.of(ToolCall))
        await deck.call(api.Prepare(deck.id))
        world.play()
        turn = asyncio.create_task(deck.turn("Early"))
        await deck.until(lambda: [tool for tool in deck.of(ToolCall) if tool.is_open and tool.output])
        assert world.agent_pids() == []
        gate.touch()
        # Setup's step is no use of a tool by the agent, which did nothing.
        assert (await turn).outcome == "empty"
        assert deck.of(ToolCall)[-1].status == "completed"
        assert (await deck.session()).worktree.port == session.worktree.port
