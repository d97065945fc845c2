"""The vendors' own programs, with only the model scripted."""

import json

import psutil
import pytest

from splashdeck.model.permissions import Policy
from splashdeck.model.transcript import Message, ToolCall, TurnEnd
from splashdeck.system.catalogue import built_in
from tests.support import real_agents
from tests.support.commands import api
from tests.support.live import live
from tests.support.scripted_model import Edit, Plan, Read, Shell, Step
from tests.support.world import is_alive

RED, GREEN, BLUE = "colour = red", "colour = green", "colour = blue"


@pytest.fixture(params=real_agents.CONFIGURE)
def agent(request, world, model):
    world.use_real_agent(request.param, model)
    return request.param


def recolour(model, folder, old, new):
    path = str(folder / "colour.txt")
    return model.add([Step(think="Let me look.", call=Read(path)), Step(call=Edit(path, old, new)), Step(text="Done.")])


async def options_survive_a_reconnect(session, agent):
    await session.call(api.Connect(session.id))
    options = (await session.controls()).options
    expected = {"gemini": ["mode", "model"], "pi": ["effort", "model"]}.get(agent, ["effort", "mode", "model"])
    assert sorted(option.category for option in options if option.category != "other") == expected
    asking = {"claude": ["default"], "codex-acp": ["read-only"], "gemini": ["default"], "opencode": ["build"]}
    assert [option.current for option in options if option.category == "mode"] == asking.get(agent, [])

    wanted = {
        o.id: next(v.id for v in o.values if v.id != o.current) for o in options if o.category in ("mode", "model")
    }
    for id, value in wanted.items():
        await session.call(api.SetOption(session.id, id, value))
    await session.call(api.Disconnect(session.id))
    await session.call(api.Connect(session.id))
    view = await session.call(api.WatchSession(session.id))
    assert {option.id: option.current for option in view.controls.options if option.id in wanted} == wanted
    assert [entry for entry in view.page.entries if isinstance(entry, Message)] == []
    for option in options:
        if option.id in wanted:
            await session.call(api.SetOption(session.id, option.id, option.current))


def an_allowed_edit_is_made(world, model, agent, id):
    prompt = f"Remember the word heliotrope. {recolour(model, world.repo, RED, GREEN)}"
    result = world.cli("exec", prompt, "--resume", id, "--allow", "edit", "--json")
    assert (result.code, result.json["text"]) == (0, "Done."), result.err
    assert (world.repo / "colour.txt").read_text() == f"{GREEN}\n"
    assert [p["state"] for p in world.entries(id, "permission")] == ([] if agent == "pi" else ["allowed"])
    assert [(d["added"], d["removed"]) for t in world.entries(id, "tool") for d in t["diffs"]] == [(1, 1)]
    assert "Edit colour.txt" in [tool["title"] for tool in world.entries(id, "tool")]
    assert [(role, text.strip()) for role, text in world.messages(id)] == [
        ("user", prompt),
        ("thought", "Let me look."),
        ("agent", "Done."),
    ]
    assert world.show(id)["controls"]["usage"]["context_used"] > 0


def an_edit_is_denied_where_nobody_can_be_asked(world, model, id):
    result = world.cli("exec", recolour(model, world.repo, GREEN, BLUE), "--resume", id, "--json")
    assert (result.code, len(result.json["denied"])) == (3, 1), result.err
    assert (world.repo / "colour.txt").read_text() == f"{GREEN}\n"
    _, permission = world.entries(id, "permission")
    assert f"+{BLUE}" in permission["tool"]["diffs"][0]["patch"]


async def stop_ends_a_command(world, model, session):
    steps = [Step(call=Shell(line, escalate=True)) for line in ("echo first-$((6 * 7))", "touch started; sleep 171")]
    prompt = await session.send(model.add(steps), policy=Policy("all"))
    await session.until((world.repo / "started").exists)
    tree = psutil.Process(session.client.server.pid).children
    [sleeper] = await session.until(lambda: [p for p in tree(recursive=True) if p.name() == "sleep"])
    await session.call(api.Cancel(session.id))
    await session.until(lambda: not is_alive(sleeper.pid))
    [end] = await session.until(lambda: [end for end in session.of(TurnEnd) if end.id > prompt])
    first, second = [call for call in session.of(ToolCall) if call.id > prompt]
    assert (first.status, second.status, end.outcome) == ("completed", "cancelled", "cancelled")
    assert "first-42" in first.output
    assert (await session.turn(model.add([Step(text="Back.")]))).outcome == "completed"


def the_conversation_survives_a_restart(world, model, agent, id):
    before = world.messages(id)
    world.cli("stop")
    world.call("sessions/connect", id=id)  # or `exec` would end the agent after its turn
    again = f"And now? {model.add([Step(text='Still here.')])}"
    result = world.cli("exec", again, "--resume", id, "--json")
    assert (result.code, result.json["text"]) == (0, "Still here."), result.err
    assert world.messages(id) == [*before, ("user", again), ("agent", "Still here.")]
    assert any("heliotrope" in body and "And now?" in body for body in (json.dumps(r.body) for r in model.requests))
    assert ("session/load" if agent in ("gemini", "pi") else "session/resume") in world.methods()


@pytest.mark.parametrize(
    "agent",
    [id if id == "claude" else pytest.param(id, marks=pytest.mark.thorough) for id in real_agents.CONFIGURE],
    indirect=True,
)
async def test_a_conversation_goes_through_options_edits_a_stop_a_restart_and_a_failing_model(world, model, agent):
    """One walk, since to start an agent costs more than all of these turns."""
    world.tap(built_in()[agent].command[0])
    async with live(world, agent=agent) as session:
        await options_survive_a_reconnect(session, agent)
    an_allowed_edit_is_made(world, model, agent, id := session.id)
    if agent != "pi":
        an_edit_is_denied_where_nobody_can_be_asked(world, model, id)
    async with live(world, id) as session:
        await stop_ends_a_command(world, model, session)

    if agent == "opencode":
        settings = world.home / ".config/opencode/opencode.json"
        rules = {"permission": {"bash": {"touch *": "deny"}}}
        settings.write_text(json.dumps(json.loads(settings.read_text()) | rules))
    the_conversation_survives_a_restart(world, model, agent, id)
    async with live(world, id) as session:
        if agent == "opencode":
            end = await session.turn(
                model.add([Step(call=Shell("touch made")), Step(text="Done.")]), policy=Policy("all")
            )
            assert (end.outcome, (world.repo / "made").exists()) == ("completed", False), (
                "The user's rule was loosened."
            )
        # Claude Code tries again several times, each with less of the conversation.
        assert (await session.turn(model.add([Step(status=400)] * 20))).outcome in ("failed", "empty")


def test_a_task_is_edited_in_its_worktree_checked_and_landed(world, model, agent):
    planning = [Step(call=Plan([("Recolour", "in_progress")]))] if agent in ("claude", "codex-acp", "gemini") else []
    probe = Shell(f"touch {world.repo}/stray; test -e {world.data.token} || git status --short > status.txt")
    steps = [*planning, Step(call=Read("colour.txt")), Step(call=Edit("colour.txt", RED, GREEN))]
    steps += [Step(call=probe), Step(text="Done.")]
    result = world.cli(
        "run", model.add(steps), "--agent", agent, "--verify", "grep green colour.txt", "--apply", "--json"
    )
    assert (result.code, result.json["state"], result.json["verdict"]) == (0, "applied", "passed"), result.err
    assert world.git("show", "main:colour.txt") == GREEN
    assert (world.git("show", "main:status.txt")[:13], (world.repo / "stray").exists()) == (" M colour.txt", False)
    plans = [plan["items"] for plan in world.entries(result.json["session"], "plan")]
    assert plans == [[{"text": "Recolour", "status": "in_progress"}]] * (agent in ("claude", "codex-acp"))
    assert result.json["denied"] == []


def test_agents_reports_the_pinned_versions_and_who_is_signed_out(world):
    real_agents.require_offline()
    found = world.cli("agents", *real_agents.CONFIGURE, "--json", env=real_agents.INSTALLED).json
    assert {report["id"]: (report["version"], report["handshake"], report["signed_in"]) for report in found} == {
        id: (built_in()[id].package.rpartition("@")[2], True, None if id == "opencode" else False)
        for id in real_agents.CONFIGURE
    }
    for report in found:
        if report["signed_in"] is False:
            assert f"Run: {built_in()[report['id']].sign_in}" in report["problem"]["hint"]


@pytest.mark.parametrize("agent", ["claude", "codex-acp"])
def test_a_signed_out_agent_blocks_with_the_way_to_sign_in(world, agent):
    """Gemini and Pi refuse to open a session, as the report above shows."""
    real_agents.require_offline()
    result = world.cli("exec", "Hello", "--agent", agent, env=real_agents.INSTALLED)
    assert result.code == 3, result.err
    assert f"Run: {built_in()[agent].sign_in}" in result.err
