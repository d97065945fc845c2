"""The real hosts, after setup. Codex and Claude go on to delegate in the tests of the MCP server."""

import pytest

from splashdeck.installation.connecting import Hookup
from splashdeck.installation.hosts import hosts
from splashdeck.installation.machine import Machine
from splashdeck.installation.server import this_server
from tests.support.own_interface import install_claude


@pytest.mark.thorough
async def test_each_host_reads_the_registration_back_and_the_server_answers(world, model):
    for id in ("codex-acp", "gemini", "opencode"):
        world.use_real_agent(id, model)
    install_claude(world, model)
    hookup = Hookup(Machine(world.env, world.data), (), this_server(world.data, world.env))
    hookup.apply()
    await hookup.check()
    assert [(one.host, one.connected, one.problem) for one in hookup.outcomes] == [(id, True, None) for id in hosts()]
