"""A conversation that another client began is listed, copied, refreshed, continued and deleted."""

import json

import pytest

from splashdeck.api.launcher import stop_daemon
from splashdeck.model.permissions import Policy
from splashdeck.model.transcript import Message, Notice, ToolCall, Unknown
from splashdeck.system.paths import DataFolder
from tests.support.commands import api
from tests.support.live import live
from tests.support.scripted_model import Shell, Step


@pytest.fixture
def outside(world):
    """The same user and agent, through a data folder of which ours knows nothing."""
    data = DataFolder(world.root / "outside")
    yield lambda *words: world.cli("exec", *words, "--allow=all", "--json", env={"SPLASHDECK_DATA_DIR": str(data.root)})
    stop_daemon(data)


@pytest.mark.parametrize("agent", ["claude"])
@pytest.mark.thorough
async def test_a_conversation_from_outside_is_copied_refreshed_continued_and_deleted(world, model, outside, agent):
    world.use_real_agent(agent, model)
    first = f"Count the geese. {model.add([Step(call=Shell('echo $((6 * 7))')), Step(text='Forty-two.')])}"
    there = outside(first, "--agent", agent).json["session"]
    async with world.client() as client:
        [row] = (await client.call(api.ListHistory(agent))).rows
        assert (row.listed.folder, row.session) == (str(world.repo), None)
        requests = len(model.requests)
        preview = await client.call(api.PreviewHistory(agent, row.listed.id))
        id = (await client.call(api.KeepPreview(preview.session.id))).session.id
        assert len(model.requests) == requests

    async with live(world, id) as session:
        second = f"And the ducks? {model.add([Step(text='Seven.')])}"
        assert outside(second, "--resume", there).code == 0
        assert (await session.call(api.RefreshHistory(id))).standing == "behind"
        third = f"And the swans? {model.add([Step(text='None.')])}"
        assert (await session.turn(third, policy=Policy("all"))).outcome == "completed"
        assert any(all(word in json.dumps(r.body) for word in ("geese", "Seven.", "swans")) for r in model.requests)
        await session.call(api.Disconnect(id))
        assert not (await session.call(api.CheckHistory(id))).history.newer
        assert (await session.call(api.RefreshHistory(id))).standing == "same"

        said = [message.text for message in session.of(Message)]
        assert said == [first, "Forty-two.", second, "Seven.", third, "None."]
        assert ["42" in tool.output for tool in session.of(ToolCall)] == [True]
        assert (len(session.of(Notice)), session.of(Unknown)) == (1, [])
        await session.call(api.DeleteHistory(id, row.listed.id))
        assert (await session.call(api.ListHistory(agent, refresh=True))).rows == ()
