import asyncio
import json
import os
import shutil
import sqlite3

import pytest

from splashdeck.api.events import SessionChanged
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import DeckError
from splashdeck.model.transcript import Message, Notice, Permission, ToolCall, TurnEnd
from tests.support import steps as s
from tests.support.commands import api
from tests.support.live import live
from tests.support.world import is_alive, wait_until


async def test_stop_answers_open_requests_as_cancelled_and_a_late_click_is_refused(world):
    world.play(s.ask(s.command("one", "a"), s.command("two", "b")), s.say("I finished anyway."))
    async with live(world) as session:
        await session.send()
        first, _ = await session.pending(2)
        assert (await session.session()).state == "waiting"
        await session.call(api.Cancel(session.id))
        with pytest.raises(DeckError, match="no longer waiting"):
            await session.call(api.Answer(session.id, first.id, "yes"))
        assert [reply["result"] for reply in world.received("result")] == [{"outcome": {"outcome": "cancelled"}}] * 2
        assert [permission.state for permission in session.of(Permission)] == ["cancelled"] * 2
        assert session.of(TurnEnd)[0].outcome == "cancelled"
        assert (await session.session()).connected


async def test_denying_one_tool_does_not_cancel_the_turn(world):
    world.play(s.edit("a.txt", "a"), s.edit("b.txt", "b"), s.say("Done."))
    async with live(world) as session:
        await session.send()
        for choice in ("no", "yes"):
            [request] = await session.pending()
            await session.call(api.Answer(session.id, request.id, choice))
            await session.until(lambda: session.entries[request.id].state != "pending")  # noqa: B023
        assert (await session.until(lambda: session.of(TurnEnd)))[0].outcome == "completed"
    assert [(world.repo / name).exists() for name in ("a.txt", "b.txt")] == [False, True]


async def test_a_grant_ends_with_its_turn(world):
    world.play(s.say("Done."), s.answer(), s.edit("late.txt", "x"))
    async with live(world) as session:
        await session.turn(policy=Policy("all"))
        await session.pending()


def test_allowing_edits_does_not_follow_a_link_out_of_the_folder(world):
    (world.repo / "out").symlink_to(world.home)
    world.play(s.edit("out/a.txt", "a"), s.edit("../b.txt", "b"), s.edit("inside.txt", "c"))
    result = world.cli("exec", "Go", "--allow", "edit", "--json")
    assert (result.code, result.json["denied"]) == (3, ["Edit out/a.txt", "Edit ../b.txt"])
    assert (world.repo / "inside.txt").exists()


async def test_stop_ends_an_agent_that_ignores_it_and_the_session_goes_on(world):
    world.manner({"stubborn": True})
    world.play(s.SPAWN_ORPHAN, s.say("Stuck."), s.HANG)
    async with live(world) as session:
        await session.send()
        await session.until(lambda: len(session.of(Message)) == 2)
        await session.call(api.Cancel(session.id))
        states = [event.session.state for event in session.events if isinstance(event, SessionChanged)]
        assert list(dict.fromkeys(states[states.index("working") :])) == ["working", "stopping", "idle"]
        assert session.of(TurnEnd)[0].outcome == "cancelled"
        assert list(map(is_alive, world.agent_pids())) == [False, False]
        assert (await session.turn()).outcome == "completed"


async def test_stop_while_the_agent_starts_keeps_the_prompt(world):
    world.manner({"initialize": [s.HANG]})
    async with live(world) as session:
        sending = asyncio.create_task(session.send("My words"))
        await session.until(world.methods)
        await session.call(api.Cancel(session.id))
        with pytest.raises(DeckError, match="stopped while it was starting"):
            await sending
        found = await session.session()
        assert (found.state, found.draft, is_alive(world.agent_pids()[0])) == ("idle", "My words", False)


async def test_a_second_prompt_in_mid_turn_is_refused(world):
    world.play(s.WAIT_FOR_CANCEL)
    async with live(world) as session:
        await session.send()
        with pytest.raises(DeckError, match="still in a turn"):
            await session.send()


async def test_a_turn_cut_off_by_a_killed_daemon_is_saved_and_shown_as_interrupted(world):
    world.play(s.ask(s.command("make")), s.say("Half an answer"), s.tool("open"), s.ask(s.command("more", "2")), s.HANG)
    async with live(world) as session:
        await session.send()
        [first] = await session.pending()
        await session.call(api.Answer(session.id, first.id, "yes"))
        await session.until(lambda: len(session.of(Permission)) == 2)
        await session.call(api.GetPage(session.id, 1))  # a read waits for the writes before it
        world.kill_daemon()
    async with live(world, session.id) as after:
        assert (await after.session()).state == "interrupted"
        assert after.of(Message)[-1].text == "Half an answer"
        assert [permission.state for permission in after.of(Permission)] == ["allowed", "cancelled"]
        assert {tool.status for tool in after.of(ToolCall)} == {"cancelled"}
        assert [end.outcome for end in after.of(TurnEnd)] == ["interrupted"]


def test_a_message_is_saved_while_it_still_streams(world):
    world.play(s.repeat(5000, s.say("more "), s.sleep(0.05)))
    world.start("exec", "Go")
    wait_until(lambda: "session/prompt" in world.methods())
    database = sqlite3.connect(world.data.database)
    query = "SELECT length(body) FROM entries WHERE id = 2"
    first = wait_until(lambda: database.execute(query).fetchone())
    wait_until(lambda: database.execute(query).fetchone() > first)


def test_stopping_the_daemon_interrupts_the_turn(world):
    world.play(s.say("Working"), s.WAIT_FOR_CANCEL)
    running = world.start("exec", "Go")
    wait_until(lambda: "session/prompt" in world.methods())
    world.cli("stop")
    assert world.finish(running).code == 1
    assert [session["state"] for session in world.cli("sessions", "list", "--json").json] == ["interrupted"]


def test_a_crash_shows_the_exit_status_and_recent_stderr(world):
    world.play(s.say("Last words"), s.stderr("fatal: out of luck\n"), s.crash(3))
    result = world.cli("exec", "Go")
    assert (result.code, result.out) == (1, "Last words\n")
    assert "fake exited with status 3.\n    fatal: out of luck\n" in result.err


async def test_an_agent_that_dies_between_turns_is_shown_as_failed(world):
    world.play(s.say("Done."), s.answer(), s.wait_for_file(world.root / "now"), s.crash(9))
    async with live(world) as session:
        await session.turn()
        (world.root / "now").touch()
        await session.until(
            lambda: (
                getattr(session.events[-1], "session", None)
                and not getattr(session.events[-1].session, "connected", True)
            )
        )
        found = await session.session()
        assert (found.state, found.problem.message) == ("failed", "fake exited with status 9.")


def test_a_turn_with_no_output_is_not_a_success(world):
    world.play(s.stderr("upstream said 401\n"), s.sleep(0.2))
    result = world.cli("exec", "Go", "--json")
    assert (result.code, result.json["state"], result.json["outcome"]) == (1, "failed", "empty")
    assert result.json["error"]["detail"] == "upstream said 401"


def test_opening_a_saved_session_starts_no_agent(world):
    session = world.cli("exec", "Hello", "--json").json["session"]
    world.cli("stop")
    assert "> Hello\nHello\n" in world.cli("sessions", "show", session[:6]).out
    assert len(world.agent_pids()) == 1


def test_a_failed_reconnect_keeps_the_id_history_and_draft(world):
    id = world.cli("exec", "Hello", "--json").json["session"]
    before = world.show(id)
    world.manner({"session/load": [s.error(-32002, "Unknown session")]})
    result = world.cli("exec", "My long prompt", "--resume", id)
    assert (result.code, "--fresh" in result.err) == (1, True)
    after = world.show(id)
    assert (after["agent_session"], after["entries"], after["draft"]) == (
        "fake-session",
        before["entries"],
        "My long prompt",
    )
    assert world.methods().count("session/new") == 1

    assert world.cli("exec", "Anew", "--resume", id, "--fresh").code == 0
    assert "no memory" in world.entries(id, "notice")[0]["text"]


def test_a_start_that_timed_out_or_died_does_not_spoil_the_next(world):
    id = world.cli("exec", "Hello", "--json").json["session"]
    for manner in ({"initialize": [s.HANG]}, {"session/load": [s.answer(), s.crash(1)]}):
        world.manner(manner)
        assert world.cli("exec", "Go", "--resume", id, "--timeout", "2").code == 1
        world.manner({})
        assert world.cli("exec", "Go", "--resume", id).code == 0


async def test_an_agent_that_cannot_resume_is_given_a_recap(world):
    world.manner({"capabilities": {}})
    async with live(world) as session:
        await session.turn("First")
        await session.call(api.Disconnect(session.id))
        world.play(s.update("session_info_update", title="<splashdeck-context>\nFrom Spl…"), s.say("Yes."))
        await session.turn("Second")
        assert (await session.session()).title == "First"
        assert ["given a recap" in notice.text for notice in session.of(Notice)] == [True]
    recap, prompt = (block["text"] for block in world.prompts()[1])
    assert ("User:\n> First" in recap, "Second" in recap, prompt) == (True, False, "Second")


def test_a_session_whose_folder_is_gone_does_not_move(world):
    result = world.cli("exec", "Hello", "--worktree", "--json").json
    shutil.rmtree(result["folder"])
    again = world.cli("exec", "Go", "--resume", result["session"])
    assert (again.code, result["branch"] in again.err, len(world.agent_pids())) == (3, True, 1)


def test_no_secret_is_stored_or_sent(world):
    value, token = "made-up-value-93417", "ghp_" + "Zq7" * 12
    world.env["SHOP_API_KEY"] = value
    world.play(
        *(s.say(character) for character in f"It is {value}, or {token}."),
        s.think(value),
        s.tool("1", value, value[:14], rawInput={"command": f"git push https://me:{value[::-1]}@host.invalid"}),
        s.sleep(0.1),
        s.tool_update("1", value, status="completed"),
        s.tool("2"),
        *(s.tool_update("2", _meta={"terminal_output": {"data": part}}) for part in (token[:9], token[9:])),
        s.update("plan", entries=[{"content": value, "status": "pending"}]),
        s.update("session_info_update", title=value),
        s.update("odd_kind", text=value),
        s.edit("leak.txt", value),
    )
    world.play(s.stderr(value[:9]), s.sleep(0.1), s.stderr(value[9:]), s.raw(f"{token}\n".encode()), s.crash(1))
    run = world.cli(
        "run", f"Use {value}", "--verify", f"echo $SHOP_API_KEY {token}; false", "--output-format", "stream-json"
    )
    assert world.received()[2]["params"]["prompt"][0]["text"] == f"Use {value}"
    assert token[4:12] not in json.dumps(world.prompts())
    [task] = world.cli("status", "--json").json["tasks"]
    assert world.messages(task["session"])[1] == ("agent", "It is [redacted], or ghp_[redacted].")
    commands = [("sessions", "show", task["session"]), ("explain", task["task"]), ("diff", task["task"]), ("status",)]
    shown = run.out + run.err + "".join(world.cli(*command, "--json").out for command in commands)
    stored = b"".join(file.read_bytes() for file in world.data.root.iterdir() if file.is_file())
    for secret in (value[:12], value[::-1], token[4:12]):
        assert secret not in shown + world.git("branch")
        assert secret.encode() not in stored


def test_with_history_off_nothing_of_a_conversation_is_written(world):
    world.configure("[history]\nenabled = false")
    assert world.cli("exec", "heliotrope").code == 0
    assert [file for file in world.data.root.rglob("*") if file.is_file() and b"heliotrope" in file.read_bytes()] == []


def test_a_folder_outside_git_works_in_place(world):
    world.play(s.edit("note.txt", "x"))
    assert world.cli("exec", "Go", "--cwd", world.home, "--allow", "edit", env={"PATH": os.devnull}).code == 0
    assert (world.home / "note.txt").exists()


def test_a_secret_cut_by_a_tool_call_loses_its_remainder(world):
    world.env["MY_API_KEY"] = "madeup0123456789abcdefghijklmnop"
    world.play(s.say("It is made"), s.tool("1"), s.say("up0123456789abcdefghijklmnop."))
    assert world.cli("exec", "Go", "--json").json["text"] == "It is made\n\n[redacted]."


def test_a_prompt_is_kept_if_the_daemon_dies_while_the_agent_starts(world):
    world.manner({"session/new": [s.HANG]})
    world.start("exec", "Title\nand a long body")
    wait_until(lambda: "session/new" in world.methods())
    world.show(id := world.cli("sessions", "list", "--json").json[0]["id"])
    world.kill_daemon()
    assert [world.show(id)[key] for key in ("state", "draft")] == ["idle", "Title\nand a long body"]
