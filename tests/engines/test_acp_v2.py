import base64
import json

import pytest

from splashdeck.model.permissions import Policy
from splashdeck.model.transcript import Message, Notice, Permission, Plan, ToolCall, Unknown
from splashdeck.system.redaction import MASK
from tests.support import steps as s
from tests.support.commands import api
from tests.support.live import live

SECRET = "ghp_" + "a1B2" * 9
V2 = {"v2": {"session": {}}}


@pytest.fixture(autouse=True)
def offered_v2(world):
    world.configure("protocol = 2")
    world.manner(V2)


def whole(id, *texts):
    return s.update("agent_message", messageId=id, content=[{"type": "text", "text": text} for text in texts])


def printed(id, text):
    return s.update("terminal_output_chunk", terminalId=id, data=base64.b64encode(text.encode()).decode())


def more(id, text):
    content = {"type": "content", "content": {"type": "text", "text": text}}
    return s.update("tool_call_content_chunk", toolCallId=id, content=content)


def plan(id, **entries):
    listed = [{"content": text, "status": status, "priority": "low"} for text, status in entries.items()]
    return s.update("plan_update", plan={"type": "items", "planId": id, "entries": listed})


def of_subagent(step):
    return s.send(method="session/update", params={"sessionId": "child", "update": step[1]})


def about(id, *changes, patch=None, **fields):
    diff = {"type": "diff", "changes": changes, "patch": patch and {"format": "git_patch", "text": patch}}
    call = {"toolCallId": id, "kind": "edit", **({"content": [diff]} if changes else {}), **fields}
    return {"title": id, "subject": {"type": "tool_call", "toolCall": call}}


async def test_updates_keep_clear_replace_and_append(world):
    world.play(
        *s.v2_turn(
            s.say(f"A draft {SECRET[:20]}", messageId="a"),
            s.sleep(0.1),
            whole("b", "Wrong."),
            whole("a", "Key: ", SECRET[:9]),
            s.say(f"{SECRET[9:]} is", messageId="a"),
            whole("a", f"Key: {SECRET} is it."),
            s.update("agent_message", messageId="a"),
            s.update("agent_message", messageId="b", content=None),
            s.update("agent_thought", messageId="a", content=[{"type": "text", "text": "Hm."}, s.IMAGE_BLOCK]),
            s.update("terminal_update", terminalId="t", command="make"),
            printed("t", f"early\r\n{SECRET[:9]}"),
            s.tool_update("run", kind="execute", content=[{"type": "terminal", "terminalId": "t"}]),
            printed("t", f"{SECRET[9:]}\r\n"),
            s.update("terminal_update", terminalId="t", exitStatus={"exitCode": 2}),
            s.tool_update("run", status="failed"),
            s.tool_update("look", "old", title="Look", kind="fetch", rawInput={"a": 1}, locations=[{"path": "/a"}]),
            s.tool_update("look", content=None, rawInput=None, locations=None),
            more("look", "one, "),
            more("look", "two"),
            s.update("subagent_update", sessionId="child", title="Explore", state={"state": "running"}),
            of_subagent(s.tool_update("look", title="Its own", status="completed")),
            of_subagent(s.say("On the way.", messageId="z")),
            of_subagent(s.say("For the parent.", messageId="a")),
            of_subagent(s.idle()),
            s.update("tool_call_content_chunk", toolCallId="look", content={"type": "_hologram"}),
            s.tool_update("look", status="completed"),
            plan("p", first="completed", dropped="cancelled"),
            plan("q", second="pending"),
            s.update("plan_removed", planId="q"),
            s.update("_weather", sky="blue"),
            s.update("state_update", state="_dreaming"),
        )
    )
    async with live(world) as session:
        assert (await session.turn()).outcome == "completed"
        assert [(message.role, message.text, len(message.attachments)) for message in session.of(Message)[1:]] == [
            ("agent", f"Key: ghp_{MASK} is it.", 0),
            ("agent", "", 0),
            ("thought", "Hm.", 0),
            ("thought", "", 1),
        ]
        run, look, subagent, own = session.of(ToolCall)
        assert (run.command, run.output, run.exit_code, run.status) == ("make", f"early\nghp_{MASK}\n", 2, "failed")
        assert look == ToolCall(look.id, "Look", "fetch", "completed", output="one, two")
        assert subagent == ToolCall(subagent.id, "Explore", "think", "completed", output="For the parent.")
        assert own.title == "Its own"
        assert [(item.text, item.status) for item in session.of(Plan)[0].items] == [("first", "completed")]
        assert [entry.kind for entry in session.of(Unknown)] == ["tool_call_content", "_weather", "state_update"]
        assert SECRET[4:12] not in str(session.events)


async def test_allow_edit_grants_only_plain_changes_inside_the_folder(world):
    inside, outside = str(world.repo / "a.txt"), str(world.root / "b.txt")
    modify = {"operation": "modify", "path": inside}
    command = {"type": "command", "command": "rm -r src", "cwd": str(world.repo)}
    granted = [about("edit", modify), about("move", {"operation": "move", "oldPath": f"{inside}~", "path": inside})]
    denied = [
        about("outside", modify, {"operation": "delete", "path": outside}),
        about("move in", {"operation": "move", "oldPath": outside, "path": inside}),
        about("copy in", {"operation": "copy", "oldPath": outside, "path": inside}),
        about("link", {"operation": "add", "path": inside, "fileType": "symlink"}),
        about("new operation", {"operation": "_chown", "path": inside}),
        about("new kind", modify, kind="_launch"),
        about("unlisted", modify, patch="diff --git a/c b/c\n--- a/c\n+++ b/c\n@@ -1 +1 @@\n-a\n+b\n"),
        about("outside", locations=[{"path": inside}], content=None),
        about("edit", kind=None),
        {"title": "For an edit", "subject": {**command, "toolCallId": "move"}},
        {"title": "Run it?", "subject": command},
        {"title": "New subject", "subject": {"type": "_other", "toolCall": {"toolCallId": "move"}}},
        {"title": "Go on?", "description": f"With {SECRET}"},
    ]
    world.play(*s.v2_turn(*map(s.ask, [*granted, *denied])))
    async with live(world) as session:
        await session.turn(policy=Policy("edit", ask=False))
        requests = session.of(Permission)
        assert [request.state for request in requests] == ["allowed"] * len(granted) + ["denied"] * len(denied)
        assert [reply["result"]["outcome"]["optionId"] for reply in world.received("result")] == [
            "yes" if request.state == "allowed" else "no" for request in requests
        ]
        assert (requests[-3].tool.command, requests[-1].tool.title) == ("rm -r src", f"Go on?\nWith ghp_{MASK}")
        assert (session.of(ToolCall)[1].title, session.of(ToolCall)[1].kind) == ("Edit a.txt", "edit")


async def test_a_turn_ends_as_its_own_idle_state_says(world):
    said = [s.answer(), s.RUNNING, s.say("Half", messageId="a")]
    endings = [
        ([s.idle(), s.answer(), s.idle(), s.sleep(0.2), *said[1:], s.idle("max_tokens")], "failed", "token limit"),
        ([*said, s.idle("error")], "failed", "provider answered with an error"),
        ([*said, s.idle("error", error={"code": -32603, "message": "Overloaded"})], "failed", "Overloaded"),
        ([*said, s.idle("error", error={"code": -32000, "message": "Who?"})], "failed", "not signed in"),
        ([*said, s.idle("_budget")], "failed", "_budget"),
        ([s.error(-32602, "Too long")], "failed", "Too long"),
        ([s.answer(), s.RUNNING, s.idle()], "empty", "no output"),
        ([*said, s.crash(7)], "failed", "7"),
    ]
    async with live(world) as session:
        for steps, outcome, cause in endings:
            world.play(*steps)
            end = await session.turn()
            assert (end.outcome, cause in end.problem.message) == (outcome, True), end

        world.play(*s.v2_turn(s.update("compaction_update", compactionId="c", status="completed")))
        assert (await session.turn("/compact")).outcome == "completed"
        await session.call(api.Disconnect(session.id))

        before = len(session.of(Message))
        world.manner(V2 | {"session/resume": [whole("a", "Half"), s.tool_update("old"), s.idle()]})
        world.play(*s.v2_turn(s.question("Which?", name={"type": "string"})))
        await session.send()
        [question] = await session.pending()
        await session.call(api.AnswerQuestion(session.id, question.id, {"name": "This"}))
        assert (await session.turns_ended(len(endings) + 2))[-1].outcome == "completed"
        _, answer = session.of(Message)[before:]
        assert (json.loads(answer.text)["content"], session.of(ToolCall)[1:]) == ({"name": "This"}, [])


async def test_a_turn_waits_for_the_prompt_that_steers_it_and_can_be_stopped(world):
    async with live(world) as session:
        world.play(*s.v2_turn(s.say("First.", messageId="a"), s.wait_for_file(world.repo / "steered")))
        await session.send()
        await session.until(lambda: session.of(Message)[1:])
        world.play(s.shell("touch steered"), s.sleep(0.3), *s.v2_turn(s.say("Second.", messageId="b")))
        assert await session.send("And this", if_busy="steer")
        [end] = await session.turns_ended(1)
        assert [m.text for m in session.of(Message) if m.id < end.id] == ["Go", "First.", "And this", "Second."]

        for count, steps in enumerate(
            (
                [s.answer(), s.RUNNING, s.WAIT_FOR_CANCEL, s.idle("cancelled")],
                [s.WAIT_FOR_CANCEL, s.error(-32800, "Cancelled")],
            ),
            3,
        ):
            world.play(*steps)
            await session.send()
            await session.until(lambda count=count: len(world.prompts()) == count)
            await session.call(api.Cancel(session.id))
            assert (await session.turns_ended(count - 1))[-1].outcome == "cancelled"
        assert (session.of(Notice), (await session.session()).connected) == ([], True)

        world.play(*s.v2_turn(s.say("Third.", messageId="c"), s.wait_for_file(world.repo / "refused")))
        await session.send()
        await session.until(lambda: session.of(Message)[-1].text == "Third.")
        world.play(s.error(-32600, "Busy"), s.shell("touch refused"))
        await session.send("And that", if_busy="steer")
        assert (await session.turns_ended(4))[-1].outcome == "completed"
        assert "did not take the prompt that was to steer it" in session.of(Notice)[0].text


async def test_an_agent_that_answers_1_goes_on_in_v1(world):
    world.manner({})
    async with live(world) as session:
        assert (await session.turn("Echo")).outcome == "completed"
        assert "does not speak ACP v2, so v1 is used" in session.of(Notice)[0].text
        assert [m["params"]["protocolVersion"] for m in world.received() if m["method"] == "initialize"] == [2, 1]
