"""What the composer offers, with the vendors' own programs."""

import json

import pytest

from splashdeck.model.permissions import Policy
from splashdeck.model.transcript import Message
from tests.support.commands import api
from tests.support.live import live
from tests.support.scripted_model import Call, Shell, Step
from tests.support.steps import IMAGE_BLOCK, PNG

ATTACHED = ("heliotrope", IMAGE_BLOCK["data"][:20])


async def attach(session):
    files = {"shot.png": PNG, "notes.txt": b"Remember the word heliotrope."}
    return tuple([(await session.call(api.AddAttachment(session.id, *file))).id for file in files.items()])


def told(model):
    return json.dumps([request.body for request in model.requests])


@pytest.mark.parametrize("agent", ["claude", pytest.param("codex-acp", marks=pytest.mark.thorough)])
async def test_steering_and_attachments_reach_the_model_within_one_turn(world, model, agent):
    world.use_real_agent(agent, model)
    waiting = Shell("touch started; until [ -e go ]; do sleep 0.1; done", escalate=True)
    limits = {"x-codex-primary-used-percent": "40", "x-codex-primary-window-minutes": "300"}
    script = model.add([Step(call=waiting), Step(text="Tabs it is.", headers=limits)])
    async with live(world, agent=agent) as session:
        await session.send(f"See @colour.txt {script}", policy=Policy("all"), attachments=await attach(session))
        await session.until((world.repo / "started").exists)
        assert await session.send("Use tabs, please", if_busy="steer")
        (world.repo / "go").touch()
        [end] = await session.turns_ended(1)
        said = [(message.text, message.origin) for message in session.of(Message)][1:]
        reported = (await session.controls()).usage.limits
    assert (end.outcome, said) == ("completed", [("Use tabs, please", "steer"), ("Tabs it is.", "turn")])
    for part in ("Use tabs, please", *ATTACHED, f"{world.repo}/colour.txt"):
        assert part in told(model)
    assert [limit.used for limit in reported or ()] == ([0.4] if agent == "codex-acp" else [])


@pytest.mark.thorough
async def test_gemini_gets_an_image_beside_a_mention_and_a_file(world, model):
    world.use_real_agent("gemini", model)
    async with live(world, agent="gemini") as session:
        await session.turn(f"See @colour.txt {model.add([Step(text='Seen.')])}", attachments=await attach(session))
    assert [part for part in (*ATTACHED, f"{world.repo}/colour.txt") if part not in told(model)] == []


async def test_claudes_question_is_a_form_whose_answer_reaches_the_model(world, model):
    world.use_real_agent("claude", model)
    options = [{"label": "Teal", "description": "Calm"}, {"label": "Ochre", "description": "Warm"}]
    asked = {"questions": [{"question": "Which colour?", "header": "Colour", "options": options, "multiSelect": False}]}
    async with live(world, agent="claude") as session:
        await session.send(model.add([Step(call=Call("AskUserQuestion", asked)), Step(text="Noted.")]))
        [question] = await session.pending()
        colour, other = question.fields
        assert (question.text, [choice.label for choice in colour.choices]) == ("Which colour?", ["Teal", "Ochre"])
        await session.call(api.AnswerQuestion(session.id, question.id, {colour.id: "1", other.id: "Not too dark"}))
        await session.turns_ended(1)
    answer = json.dumps(model.requests[-1].body["messages"]).rpartition("tool_result")[2]
    assert ("Ochre" in answer, "Not too dark" in answer, "Teal" in answer) == (True, True, False)
