"""The adapters that speak both versions of ACP give the same transcript in each."""

import json

import pytest

from splashdeck.model.permissions import Policy
from splashdeck.model.transcript import Message, Notice, Permission, ToolCall, Unknown
from splashdeck.model.transcript import Plan as PlanEntry
from splashdeck.system.catalogue import built_in
from tests.support.commands import api
from tests.support.live import live
from tests.support.scripted_model import Edit, Plan, Shell, Step

NAME = "a é.txt"


def gist(entry):
    """Without what the adapters word or number differently in the two versions."""
    match entry:
        case Message():
            return entry.role, entry.text.partition("[[")[0].strip()
        case ToolCall():
            diffs = [(d.path, d.status, d.added, d.removed, d.patch.partition("\n")[2]) for d in entry.diffs]
            return entry.kind, entry.status, entry.command or entry.title, entry.output.strip()[-5:], diffs
        case Permission():
            return entry.state, entry.tool.kind, entry.tool.command, [diff.path for diff in entry.tool.diffs]
        case PlanEntry():
            return entry.items
        case Notice() | Unknown():
            return entry
        case _:
            return entry.outcome


@pytest.mark.parametrize("agent", ["claude", pytest.param("codex-acp", marks=pytest.mark.thorough)])
async def test_a_conversation_goes_on_in_v2_as_it_began_in_v1(world, model, agent):
    world.use_real_agent(agent, model)
    world.tap(built_in()[agent].command[0])
    path = world.repo / NAME
    turns, options = [], []
    async with live(world, agent=agent) as session:
        for version in (1, 2):
            world.configure(f"[agents.{agent}]\nprotocol = {version}")
            path.write_text("red\n")
            steps = [
                Step(think="Let me see.", call=Plan([("Recolour", "in_progress")])),
                Step(text="Editing.", call=Edit(str(path), "red", "green")),
                Step(call=Shell("touch made; echo é-$((6 * 7)); exit 3", escalate=True)),
                Step(text="Done."),
            ]
            known = max(session.entries, default=0)
            await session.send(f"Recolour it. {model.add(steps)}", policy=Policy("edit"))
            [request] = await session.pending()
            allow = next(choice.id for choice in request.choices if choice.kind == "allow_once")
            await session.call(api.Answer(session.id, request.id, allow))
            await session.turns_ended(version)
            assert path.read_text() == "green\n"
            turns.append([gist(entry) for id, entry in sorted(session.entries.items()) if id > known])
            controls = await session.controls()
            assert controls.usage.context_used
            assert controls.commands
            assert (controls.abilities.images, controls.abilities.steering) == (True, True)
            options.append({o.id: (o.category, o.current, {v.id for v in o.values}) for o in controls.options})
            await session.call(api.Disconnect(session.id))

        assert turns[1] == turns[0]
        assert options[1] == options[0]
        command = session.of(ToolCall)[-1]
        assert ("é-42" in command.output, command.exit_code, turns[1][-1]) == (True, 3, "completed")
    assert [m["params"]["protocolVersion"] for m in world.received() if m["method"] == "initialize"] == [1, 2]
    assert any(json.dumps(request.body).count("Recolour it.") > 1 for request in model.requests)
