import json
import shlex
import subprocess

import pytest

from tests.support import real_agents
from tests.support import steps as s
from tests.support.editor import Editor
from tests.support.tasks import CHECK, GREEN
from tests.support.world import SPLASHDECK


def diffs_in(call):
    return [
        (one["path"].rpartition("/")[2], one["oldText"], one["newText"]) for one in call["content"] if "path" in one
    ]


def ending(reply):
    facts = reply.get("data") or reply["_meta"]["splashdeck"]
    return reply.get("stopReason", "error"), facts["verdict"], facts["landed"]


def test_a_thread_fails_goes_on_lands_on_an_answer_and_loads_again(world):
    editor = Editor(world, "--verify", CHECK, "--max-passes", "1")
    editor.open()
    world.manner({"capabilities": {"loadSession": True, "promptCapabilities": {"image": True}}})
    world.play(s.think("Blue is near."), s.edit("colour.txt", "colour = blue\n"), s.say("All checks pass!"))
    link = {"type": "resource_link", "name": "colour.txt", "uri": (world.repo / "colour.txt").as_uri()}
    notes = {"type": "resource", "resource": {"uri": "file:///elsewhere/notes.md", "text": "Like grass."}}
    reply = editor.prompt("Make ", link, " green", notes, s.IMAGE_BLOCK)

    assert ending(reply) == ("error", "failed", False)
    assert editor.text("agent_thought") == "Blue is near."
    assert editor.said.index("All checks pass!") < editor.said.index("**Not passed: a check failed.**")
    edit, *_, verdict = [call for call in editor.updates("tool_call", "tool_call_update") if call["content"]]
    assert (diffs_in(edit), verdict["status"]) == ([("colour.txt", "colour = red\n", "colour = blue\n")], "failed")
    assert [status for step, status in editor.plan.items() if step.startswith(("Write", "Tests", "Verdict"))] == [
        *("completed", "pending", "pending")
    ]
    sent = json.dumps(world.prompts()[0])
    assert ('Make @\\"colour.txt\\" green' in sent, "Like grass." in sent, str(world.repo) in sent) == (
        True,
        True,
        False,
    )
    assert s.IMAGE_BLOCK in world.prompts()[0]
    assert editor.prompt("/apply")["data"] == {"exit": 6}

    world.play(GREEN, s.say("Greener."))
    editor.answers = ["no"]
    assert ending(second := editor.prompt("Greener, please")) == ("end_turn", "passed", False)
    assert second["_meta"]["splashdeck"]["task"] == reply["data"]["task"]
    assert diffs_in(editor.asked[0]["toolCall"]) == [("colour.txt", "colour = red\n", "colour = green\n")]
    assert ("All checks pass!" in editor.said, world.git("show", "main:colour.txt")) == (False, "colour = red")
    editor.prompt("/diff")
    assert diffs_in(editor.updates("tool_call")[0]) == [("colour.txt", "colour = red\n", "colour = green\n")]
    editor.prompt("/explain")
    assert "Verdict: failed" in editor.said
    assert ending(editor.prompt("/apply")) == ("end_turn", "passed", True)
    assert (world.repo / "colour.txt").read_text() == "colour = green\n"

    world.play(s.edit("shade.txt", "dark\n"))
    editor.answers = ["yes"]
    assert ending(third := editor.prompt("Add a shade")) == ("end_turn", "passed", True)
    assert third["_meta"]["splashdeck"]["task"] != reply["data"]["task"]
    editor.close()

    again = Editor(world)
    [row] = again.request("session/list", cwd=str(world.repo))["sessions"]
    again.open(row["sessionId"])
    assert row["sessionId"] == editor.thread
    assert [words in again.text("user_message") for words in ("Make ", "Greener, please", "Add a shade")] == [True] * 3
    assert (again.said.count("Greener."), again.said.count("Passed, and landed.")) == (1, 2)
    assert (world.repo / "shade.txt").exists()
    again.prompt("/undo")
    assert not (world.repo / "shade.txt").exists()


def test_requests_go_to_the_editor_and_work_survives_a_cancel_a_dead_daemon_and_a_closed_editor(world):
    editor = Editor(world, "--verify", CHECK, "--allow", "edit", "--apply", forms=True)
    editor.open()
    form = s.question("Which?", ["shade"], shade={"type": "string", "enum": ["dark", "light"]})
    world.play(s.ask(s.command("make")), form, s.ask(s.command("make install", "second")), s.WAIT_FOR_CANCEL)
    editor.answers = ["no", {"shade": "1"}]
    turn = editor.begin("Make it green")
    editor.until(lambda frame: "id" in frame and "make install" in json.dumps(frame))
    editor.send(method="session/cancel", params={"sessionId": editor.thread})
    assert editor.reply(turn)["stopReason"] == "cancelled"
    assert [record["result"] for record in world.received("result")][:2] == [
        {"outcome": {"outcome": "selected", "optionId": "no"}},
        {"action": "accept", "content": {"shade": "light"}},
    ]
    assert "$/cancel_request" in [frame.get("method") for frame in editor.frames]

    world.play(*(s.tool(str(n), "Lost") for n in range(5)), s.say("At it again."), s.HANG)
    turn = editor.begin("/resume")
    editor.until_said("At it again.")
    world.kill_daemon()
    assert "daemon went away" in editor.reply(turn)["message"]
    lost = {call["toolCallId"] for call in editor.updates("tool_call")}

    world.daemon()
    ended = s.tool_update("long", status="completed")
    world.play(s.say("A third time."), s.tool("long", status="in_progress"), s.ask(s.command("make")), ended, GREEN)
    editor.begin("/resume")
    editor.until(lambda frame: frame.get("method") == "session/request_permission")
    assert "A third time." in editor.said
    assert lost.isdisjoint(call["toolCallId"] for call in editor.updates("tool_call"))
    editor.close()

    again = Editor(world)
    again.open(editor.thread)
    assert ("A third time." in again.said, "Still running." in again.said) == (True, True)
    [long] = [call["toolCallId"] for call in again.updates("tool_call") if call["title"] == "A tool"]
    again.answers = ["yes"]
    assert ending(again.prompt("/resume")) == ("end_turn", "passed", True)
    assert "A third time." not in again.said
    assert [call["status"] for call in again.updates("tool_call_update") if call["toolCallId"] == long] == ["completed"]


def test_mistakes_start_nothing_trust_is_typed_and_a_task_that_never_began_is_left(world):
    world.commit({".splashdeck.toml": f'verify = ["{CHECK}"]\n'})
    editor = Editor(world)
    [agents, _] = editor.open()["configOptions"]
    assert {"fake", "load", "builtin"} <= {one["value"] for one in agents["options"]}
    for parts, words in (
        (["/aply"], "no command /aply"),
        (["/diff"], "no task yet"),
        (["/apply --force"], "'--force' is not understood"),
        (["/agent nobody"], "no choice for agent"),
        ([" "], "prompt is empty"),
        ([{"type": "audio", "mimeType": "audio/wav", "data": ""}], "'audio'"),
        ([s.IMAGE_BLOCK | {"data": "!"}], "Base64"),
    ):
        assert words in editor.prompt(*parts)["message"]
    assert editor.request("session/load", sessionId="none", cwd=str(world.repo), mcpServers=[])["code"] == -32002
    chosen = editor.request("session/set_config_option", sessionId=editor.thread, configId="agent", value="load")
    assert chosen["configOptions"][0]["currentValue"] == "load"

    for is_trusted in (False, True):
        editor.prompt("/trust")
        assert world.call("projects/file", folder=str(world.repo))["trusted"] == is_trusted
        assert (CHECK in editor.said) != is_trusted
    assert world.call("tasks/list") == []

    editor.prompt("/agent fake")
    blind = editor.prompt("Make it so", s.IMAGE_BLOCK)
    world.play(s.say("GIVING UP: No paint."))
    gave_up = editor.prompt("Make it green")
    assert ("takes no images" in blind["message"], gave_up["data"]["state"]) == (True, "gave_up")
    assert blind["data"]["task"] != gave_up["data"]["task"]


def test_it_refuses_to_be_its_own_worker(world):
    world.configure(f"[agents.loop]\ncommand = {json.dumps([SPLASHDECK, 'acp'])}")
    result = world.cli("exec", "Make it green", "--agent", "loop")
    assert (result.code, "cannot be a worker" in result.err, world.call("tasks/list")) == (1, True, [])


@pytest.mark.thorough
def test_acpx_drives_it_and_exits_with_0_only_for_work_that_passed(world):
    world.daemon()
    agent = shlex.join([SPLASHDECK, "acp", "--verify", CHECK, "--max-passes", "1"])
    env = world.env | {"PATH": f"{real_agents.SEARCH_PATH}:{world.env['PATH']}"}

    def drive(*steps):
        world.play(*steps)
        command = [real_agents.MODULES / ".bin/acpx", "--approve-all", "--agent", agent, "exec", "Make it green"]
        done = subprocess.run(command, cwd=world.repo, env=env, input="", capture_output=True, text=True)
        return done.returncode, (world.repo / "colour.txt").read_text(), done.stdout

    *failed, told = drive(s.edit("colour.txt", "colour = blue\n"))
    assert (failed, "Not passed" in told) == ([1, "colour = red\n"], True)
    *passed, told = drive(GREEN, s.say("It is green."))
    assert (passed, "It is green." in told, "Passed, and landed." in told) == ([0, "colour = green\n"], True, True)
