import pytest

from tests.support.codex import Codex
from tests.support.designing import GRAVE, PLAN, critique
from tests.support.scripted_model import ScriptedModel, Shell, Step, submitting, tool_results

ONE = PLAN | {"tasks": PLAN["tasks"][:1]}
TRIES = Step(call=Shell("cat colour.txt; echo mine > colour.txt"))


@pytest.mark.thorough
def test_claude_drafts_and_writes_a_plan_that_codex_blocks_until_it_is_revised(world, model):
    with ScriptedModel() as critic:
        world.use_real_agent("claude", model)
        Codex(world, critic)
        # Of several openings that a conversation holds, the last one added answers it.
        model.add([Step(call=Shell("echo colour = green > colour.txt")), Step("Painted.")], opening="Make it green")
        drafts = [TRIES, submitting(title="No tasks"), submitting(**PLAN), Step("Drafted."), submitting(**ONE)]
        model.add([*drafts, Step("Revised.")], opening="Write the plan now")
        readings = [TRIES, submitting(**critique(GRAVE)), Step("Read."), submitting(**critique()), Step("Read.")]
        critic.add(readings, opening="You are the critic")

        first = world.cli("run", "--spec", "A green one", "--agent", "claude", "--critic", "codex", "--json")
        assert (first.code, first.json["needs_override"], first.json["critique"]["agent"]) == (0, True, "codex"), (
            first.err
        )
        id = first.json["plan"]
        second = world.cli("plans", "revise", id, "--json")
        assert (second.code, second.json["revision"], second.json["needs_override"]) == (0, 2, False), second.err
        done = world.cli("plans", "approve", id, "--revision", "2", "--apply", "--json")

    assert (done.code, done.json["state"], done.json["nodes"][0]["agent"]) == (0, "applied", "claude"), done.err
    assert world.git("show", "main:colour.txt") == "colour = green"
    assert second.json["spent"]["tokens"] > first.json["spent"]["tokens"] > 0
    for server in (model, critic):
        told = "\n".join(result for request in server.requests for result in tool_results(request.body))
        assert ("colour = red" in told, "read-only file system" in told.lower(), server.problems) == (True, True, [])
    assert any("has no 'tasks'" in result for request in model.requests for result in tool_results(request.body))
