import json

import pytest

from splashdeck.model.problems import DeckError
from splashdeck.model.transcript import Message, Question, Request
from tests.support.commands import api
from tests.support.live import live
from tests.support.steps import WAIT_FOR_CANCEL, ask, command, question, say, send, visit, wait_for_file

SECRET = "ghp_" + "a1B2" * 9
FORM = question(
    "How should it go?",
    required=["colour"],
    colour={"type": "string", "oneOf": [{"const": "r", "title": "Red"}, {"const": "g", "title": "Green"}]},
    sizes={"type": "array", "items": {"type": "string", "enum": ["s", "m", "l"]}, "default": ["m"]},
    count={"type": "integer", "title": "Count", "minimum": 1},
    token={"type": "string", "default": SECRET},
)


def replies(world):
    return [
        record.get("result") or record["error"]["code"] for record in world.received("id") if "method" not in record
    ]


async def test_a_form_is_checked_and_answered_in_the_agents_own_values(world):
    world.play(FORM)
    async with live(world) as session:
        await session.send()
        [asked] = await session.pending()
        assert (await session.call(api.WatchSession(session.id))).pending == (asked,)
        assert (await session.session()).state == "waiting"
        assert [(f.kind, f.value) for f in asked.fields] == [
            ("one", None),
            ("many", ("1",)),
            ("integer", None),
            ("text", "ghp_[redacted]"),
        ]
        with pytest.raises(DeckError, match="Count must be at least 1"):
            await session.call(api.AnswerQuestion(session.id, asked.id, {"colour": "1", "count": 0}))
        values = {"colour": "1", "sizes": ("0", "2"), "token": "ghp_[redacted]"}
        await session.call(api.AnswerQuestion(session.id, asked.id, values))
        await session.turns_ended(1)
        [answered] = session.of(Question)
        assert (answered.state, [f.value for f in answered.fields]) == (
            "answered",
            ["1", ("0", "2"), None, "ghp_[redacted]"],
        )
        with pytest.raises(DeckError, match="no longer waiting"):
            await session.call(api.AnswerQuestion(session.id, asked.id, values))
    assert replies(world) == [{"action": "accept", "content": {"colour": "g", "sizes": ["s", "l"], "token": SECRET}}]


async def test_only_a_web_address_is_offered_and_stop_cancels_the_question(world):
    world.play(visit("Go", "javascript:alert(1)"), visit("Sign in", "https://login.invalid/a"), WAIT_FOR_CANCEL)
    async with live(world) as session:
        await session.send()
        [asked] = await session.pending()
        await session.call(api.Cancel(session.id))
        await session.turns_ended(1)
        assert (asked.url, session.entries[asked.id].state) == ("https://login.invalid/a", "cancelled")
    assert replies(world) == [-32602, {"action": "cancel"}]


def test_a_question_is_declined_where_nobody_can_be_asked_whatever_is_allowed(world):
    world.play(FORM)
    result = world.cli("exec", "Go", "--allow", "all", "--json")
    assert (result.code, json.loads(result.json["text"])) == (0, {"action": "decline"})


async def test_a_request_that_the_agent_withdraws_stops_waiting(world):
    permission = {"toolCall": command("ls"), "options": [{"optionId": "y", "name": "Yes", "kind": "allow_once"}]}
    world.play(
        send(id="a", method="session/request_permission", params=permission),
        send(id="b", method="elicitation/create", params=FORM[1]),
        wait_for_file(world.root / "go"),
        *(send(method="$/cancel_request", params={"requestId": id}) for id in "ab"),
        say("Never mind."),
        ask(command("pwd", "other")),
    )
    async with live(world) as session:
        await session.send()
        await session.pending(2)
        (world.root / "go").touch()
        await session.until(lambda: len(session.of(Message)) == 2)
        await session.pending(1)
        assert [request.state for request in session.of(Request)] == ["cancelled", "cancelled", "pending"]
        assert await session.until(lambda: replies(world)[1:] and replies(world)) == [-32800, -32800]
