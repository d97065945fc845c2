import json

import msgspec
import pytest

from splashdeck.engines.acp.describe import describe
from splashdeck.engines.base import Confined, Launch
from splashdeck.model.agents import HANDOVER
from splashdeck.services.agents.handing import with_handover
from splashdeck.system.catalogue import built_in
from splashdeck.system.config import Config
from splashdeck.system.redaction import Redactor
from tests.support.builtin import KEY, use_builtin


@pytest.mark.parametrize(("chosen", "provider"), [(None, "chat"), ("messages:two", "messages")])
async def test_a_worker_gets_one_key_and_neither_its_environment_nor_the_log_has_any(world, model, chosen, provider):
    use_builtin(world, model, '[agents.other]\ncommand = ["other"]\nenv = { ITS = "private" }')
    config, env = Config(world.config), world.env | {"OPENAI_API_KEY": "another-key-0123"}
    confined = Confined((), "", lambda: None)
    launch = Launch(built_in()["builtin"], (), world.repo, world.repo, env, confined, config=config, model=chosen)
    launch = with_handover(launch, config, Redactor(), keeps=False)
    handed = await launch.handover(None)
    assert set(env) - set(launch.env) == {"SCRIPTED_KEY", "OPENAI_API_KEY"}
    assert (list(handed.keys), handed.keeps, handed.settings.agents) == ([provider], False, {})

    greeting = {"method": "initialize", "params": {"_meta": {HANDOVER: msgspec.to_builtins(handed)}}}
    assert KEY in json.dumps(greeting)
    assert KEY not in json.dumps(describe(greeting))
