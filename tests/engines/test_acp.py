import json
import sys

import jsonschema
import pytest

from splashdeck.model.controls import SlashCommand, Usage
from splashdeck.model.problems import DeckError
from splashdeck.model.transcript import PREVIEW_CHARS, Message, Notice, ToolCall, Unknown
from tests.support import acp_schema
from tests.support import steps as s
from tests.support.commands import api
from tests.support.live import live

COMMANDS = s.update(
    "available_commands_update", availableCommands=[{"name": "plan", "description": "Plan", "input": None}]
)
MODES = {
    "modes": {"currentModeId": "auto", "availableModes": [{"id": id, "name": id} for id in ("auto", "default", "plan")]}
}


@pytest.mark.parametrize("size", [70_000, (64 << 20) - 300])
async def test_a_large_frame_arrives_whole_and_is_listed_short(world, size):
    world.play(s.tool("big", output="x" * size, status="completed"))
    async with live(world) as session:
        assert (await session.turn()).outcome == "completed"
        [tool] = session.of(ToolCall)
        assert (len(tool.output), tool.clipped) == (PREVIEW_CHARS, True)
        assert len((await session.call(api.GetEntry(session.id, tool.id))).output) == size


async def test_an_endless_frame_fails_that_session_alone(world):
    async with live(world) as bystander, live(world) as session:
        await bystander.turn()
        world.play(s.ENDLESS_LINE)
        end = await session.turn()
        assert (end.outcome, end.problem.message) == (
            "failed",
            "fake sent a message of more than 64 MiB, and was stopped.",
        )
        assert (await bystander.session()).connected
        assert (await bystander.turn()).outcome == "completed"


async def test_noise_between_frames_goes_to_the_diagnostics(world):
    log_line = s.raw(b'{"level": "info", "id": 3}\n')  # the id of the prompt
    noise = s.raw(b'Welcome!\n\n"bare"\n42\n[]\n{}\n{"cut\n\xff\xfe\n\x1b[2J\n\x1b]0;title\x07')
    world.play(
        s.say("Before. "),
        s.repeat(20, s.stderr("chatter\n" * 10_000)),
        s.sleep(0.5),
        log_line,
        s.sleep(0.3),
        noise,
        s.say("After."),
    )
    async with live(world) as session:
        await session.turn()
        assert session.of(Message)[-1].text == "Before. After."
        assert 'Not a message: Welcome!\nNot a message: "bare"' in await session.call(api.GetDiagnostics(session.id))


def test_a_line_separator_and_half_a_surrogate_pair_do_not_lose_a_frame(world):
    frame = {"method": "session/update", "params": {"sessionId": "fake-session", "update": s.say("a\u2028b")[1]}}
    world.play(s.raw(json.dumps(frame, ensure_ascii=False).encode() + b"\r\n"), s.say(" cut \ud83d"))
    assert world.cli("exec", "Go", "--json").json["text"] == "a\u2028b cut ?"


@pytest.mark.parametrize("steps", [[COMMANDS], [s.answer(), COMMANDS]], ids=["before", "after"])
async def test_commands_announced_around_the_session_id_appear(world, steps):
    world.manner({"session/new": steps})
    async with live(world) as session:
        await session.turn()
        assert (await session.call(api.WatchSession(session.id))).controls.commands == (SlashCommand("plan", "Plan"),)


async def test_what_is_usable_of_odd_updates_is_kept(world):
    world.play(
        s.update("usage_update", used=5, size=100, cost={"amount": 1, "currency": "USD"}),
        s.update("usage_update", used=7, size=None, cost=None),
        s.update("future_kind", answer=42),
        s.tool_update("unseen", "Its output", status="completed", kind="new-kind", locations=[None, {"path": 3}]),
        s.send(method="session/update", params=None),
        s.send(id="x", method="fs/write_text_file", params={}),
        s.say("Fine."),
    )
    async with live(world) as session:
        assert (await session.turn()).outcome == "completed"
        assert (await session.call(api.WatchSession(session.id))).controls.usage == Usage(7, 100, 1.0, "USD")
        assert [json.loads(kept.payload) for kept in session.of(Unknown)] == [
            {"sessionUpdate": "future_kind", "answer": 42}
        ]
        assert session.of(ToolCall) == [ToolCall(3, status="completed", output="Its output")]
        await session.until(lambda: [reply["error"]["code"] for reply in world.received("error")] == [-32601])


async def test_text_after_the_turn_is_shown(world):
    world.play(s.say("Done."), s.answer(), s.sleep(0.5), s.say("One more thing."))
    async with live(world) as session:
        await session.turn()
        await session.until(lambda: session.of(Message)[-1].text == "One more thing.")


def test_a_tool_id_used_again_is_a_new_call(world):
    world.play(s.tool("1", "First", status="completed"), s.tool("1", "Second"), s.tool_update("1", status="failed"))
    session = world.cli("exec", "Go", "--json").json["session"]
    assert [(t["title"], t["status"]) for t in world.entries(session, "tool")] == [
        ("First", "completed"),
        ("Second", "failed"),
    ]


@pytest.mark.parametrize("variant", ["before", "after", "late", "on resume", "never"])
def test_a_replay_leaves_the_saved_transcript_as_it_is(world, variant):
    world.play(s.say("Answer 0"))
    session = world.cli("exec", "Question 0", "--json").json["session"]
    world.play(s.say("Answer 1"))
    world.cli("exec", "Question 1", "--resume", session)
    saved = world.messages(session)
    assert len(saved) == 4
    replay = [s.user_said("<session_context>"), *(s.user_said(t) if role == "user" else s.say(t) for role, t in saved)]
    world.manner(
        {
            "before": {"session/load": replay},
            "after": {"session/load": [s.answer(), *replay]},
            "on resume": {"capabilities": {"sessionCapabilities": {"resume": {}}}, "session/resume": replay},
        }.get(variant, {})
    )
    world.play(*(replay if variant == "late" else []), s.say("Something new"))
    world.cli("exec", "Again", "--resume", session)
    assert world.messages(session) == [*saved, ("user", "Again"), ("agent", "Something new")]


@pytest.mark.parametrize(
    ("starts_in", "setting", "set_to"),
    [("auto", "", ["default"]), ("plan", "", []), ("default", 'mode = "auto"', ["auto"])],
)
def test_an_agent_starts_in_a_mode_that_asks_unless_the_user_chose(world, starts_in, setting, set_to):
    world.configure(f"[agents.claude]\ncommand = {json.dumps(world.fake_command)}\n{setting}")
    world.manner({"offers": {"modes": {**MODES["modes"], "currentModeId": starts_in}}})
    assert world.cli("exec", "Go", "--agent", "claude").code == 0
    assert [sent["params"]["modeId"] for sent in world.received() if sent["method"] == "session/set_mode"] == set_to


def test_no_prompt_is_sent_if_the_asking_mode_cannot_be_set(world):
    world.configure(f"[agents.claude]\ncommand = {json.dumps(world.fake_command)}")
    world.manner({"offers": MODES, "session/set_mode": [s.error(-32603, "No")]})
    assert world.cli("exec", "Go", "--agent", "claude").code == 1
    assert "session/prompt" not in world.methods()


async def test_an_option_value_that_is_not_offered_is_refused(world):
    world.manner({"offers": MODES})
    async with live(world) as session:
        with pytest.raises(DeckError, match="has no mode 'yolo'"):
            await session.call(api.SetOption(session.id, "mode", "yolo"))


async def test_a_banner_and_a_queue_notice_are_not_an_answer(world):
    world.configure(f"[agents.pi]\ncommand = {json.dumps(world.fake_command)}")
    world.manner({"offers": {"_meta": {"piAcp": {"startupInfo": "pi v1\n---\n"}}}})
    world.play(s.say("pi v1\n---\n"), s.say("Queued message (position 1)."))
    async with live(world, agent="pi") as session:
        assert (await session.turn()).outcome == "empty"
        assert [notice.text for notice in session.of(Notice)] == [
            "Pi never asks before it edits files or runs commands.",
            "pi v1",
            "Queued message (position 1).",
        ]


def test_another_protocol_version_is_named(world):
    world.manner({"initialize": [s.answer(protocolVersion=2)]})
    result = world.cli("exec", "Go")
    assert (result.code, "speaks ACP version 2" in result.err) == (3, True)


def test_an_agent_built_on_the_official_sdk_is_understood(world):
    agent = world.program(
        "sdk-agent",
        f"""#!{sys.executable}
import asyncio, acp
from acp import schema

class Agent:
    def on_connect(self, client):
        self.client = client
    async def initialize(self, protocol_version, **_):
        return schema.InitializeResponse(protocol_version=protocol_version)
    async def new_session(self, cwd, **_):
        return schema.NewSessionResponse(session_id="one")
    async def prompt(self, prompt, session_id, **_):
        option = schema.PermissionOption(option_id="go", name="Go", kind="allow_once")
        call = schema.ToolCallUpdate(tool_call_id="1", title="Try")
        reply = await self.client.request_permission(session_id=session_id, tool_call=call, options=[option])
        text = schema.TextContentBlock(type="text", text=prompt[0].text + " " + reply.outcome.option_id)
        chunk = schema.AgentMessageChunk(session_update="agent_message_chunk", content=text)
        await self.client.session_update(session_id=session_id, update=chunk)
        return schema.PromptResponse(stop_reason="end_turn")

asyncio.run(acp.run_agent(Agent()))
""",
    )
    world.configure(f'[agents.sdk]\ncommand = ["{agent}"]')
    result = world.cli("exec", "Hello", "--agent", "sdk", "--allow", "all")
    assert (result.code, result.out) == (0, "Hello go\n"), result.err


def test_the_schema_check_that_ends_every_test_can_fail():
    with pytest.raises(jsonschema.ValidationError):
        acp_schema.validate([{"jsonrpc": "2.0", "id": 1, "method": "session/new", "params": {"cwd": "/"}}])


def test_only_a_diff_of_whole_files_has_line_numbers(world):
    diffs = [{"type": "diff", "path": "a", "oldText": f"x{end}", "newText": f"y{end}"} for end in ("\n", "")]
    world.play(s.tool("1", content=diffs))
    [tool] = world.entries(world.cli("exec", "Go", "--json").json["session"], "tool")
    assert [diff["patch"] for diff in tool["diffs"]] == ["@@ -1,1 +1,1 @@\n-x\n+y\n", "@@\n-x\n+y\n"]
