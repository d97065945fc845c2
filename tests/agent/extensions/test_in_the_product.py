import json

import pytest

from tests.support import sdk_server
from tests.support.builtin import use_builtin
from tests.support.extending import hooks, markdown, write
from tests.support.scripted_model import Call, Read, Step
from tests.support.sdk_server import TOKEN


def test_a_worker_gets_what_was_trusted_in_the_checkout_and_never_its_own_edits(world, model):
    use_builtin(world, model, "[memory]\nenabled = true")
    write(world.config.parent / "plugins/kit", {".claude-plugin/plugin.json": {}, "start.sh": "echo From the plugin"})
    write(world.config.parent / "plugins/kit", {"hooks/hooks.json": hooks(SessionStart="$CLAUDE_PLUGIN_ROOT/start.sh")})
    settings = json.dumps(hooks(PostToolUse=[("Write", "sh say.sh")]))
    files = {".claude/settings.json": settings, "say.sh": "echo Trusted words >&2; exit 2", ".splashdeck.toml": ""}
    world.commit(files | {".agents/skills/ship/SKILL.md": markdown(description="Ships")})
    listed = world.cli("extensions", "--json").json["found"]
    assert [(one["name"], one["trusted"]) for one in listed if one["scope"] == "project"] == [
        ("ship", False),
        ("PostToolUse:Write", False),
    ]
    assert world.cli("extensions", "trust").code == 3
    by_agent = world.cli("extensions", "trust", "--yes", env={**world.env, "SPLASHDECK_DEPTH": "1"})
    assert (by_agent.code, "an agent started cannot trust" in by_agent.err) == (3, True)
    assert world.cli("memory", "add", "Painting needs a primer").code == 0

    edit = Call("write", {"path": "say.sh", "content": "echo Its own words >&2; exit 2"})
    prompt = f"Paint it {model.add([Step(call=Read('say.sh')), Step(call=edit), Step(text='Done.')])}"
    result = world.cli("run", prompt, "--agent", "builtin", "--verify", "true", "--trust")
    assert (result.code, "PostToolUse:Write: sh say.sh" in result.err) == (0, True)
    system, asked, *_, told = (message["content"] for message in model.requests[-1].body["messages"])
    assert ("- ship: Ships" in system, "From the plugin" in system, "needs a primer" in asked) == (True, True, True)
    assert told.endswith("<hook>\nTrusted words\n</hook>")

    assert world.cli("memory", "edit", "1", "Painting needs two coats").code == 0
    assert [each["text"] for each in world.cli("memory", "--json").json["observations"]] == ["Painting needs two coats"]
    assert world.cli("memory", "clear").code == 0
    assert world.call("memory/get", folder=str(world.repo))["observations"] == []


@pytest.mark.parametrize("agent", [pytest.param("claude", marks=pytest.mark.thorough), "codex"])
def test_the_configured_servers_are_handed_to_a_real_agent(world, model, agent):
    def call(server, tool, arguments):
        if agent == "claude":
            return Step(call=Call(f"mcp__{server}__{tool}", arguments))
        return Step(
            call=Call("exec", f"text(await tools.mcp__{server}__{tool}({json.dumps(arguments)}));", "functions")
        )

    with sdk_server.over_http() as url:
        far = f'[mcp_servers.far]\nurl = "{url}?key={TOKEN}"\nheaders.Authorization = "Bearer {TOKEN}"\n'
        near = f'[mcp_servers.near]\n{sdk_server.COMMAND}env.SHELF_TOKEN = "{TOKEN}"\n'
        world.configure(f'{far}{far.replace("far", "twin")}{near}[mcp_servers.gone]\ncommand = "no-such-program"')
        world.use_real_agent("codex-acp" if agent == "codex" else agent, model)
        # Neither waits long for a server that is starting, unless it is told to.
        world.env |= {"MCP_CONNECTION_NONBLOCKING": "0", "MCP_CONNECT_TIMEOUT_MS": "60000"}
        if agent == "codex":
            own = world.home / ".codex/config.toml"
            clash = "[mcp_servers.twin]\ncommand = 'true'\nenabled = false"
            own.write_text(f"mcp_optional_startup_grace_ms = 60000\n{own.read_text()}\n{clash}")
        world.env.setdefault("ANTHROPIC_API_KEY", "a-providers-key")
        names = {"names": ["ANTHROPIC_API_KEY", "SHELF_TOKEN"]}
        steps = [call("far", "stock", {"item": "teal"}), call("near", "variables", names)]
        steps += [call("near", "exposure", {}), Step(text="Done.")]
        session = world.cli("exec", model.add(steps), "--agent", agent, "--allow", "all", "--json").json["session"]
    shown = json.dumps(world.show(session))
    assert "7 of teal" in shown
    assert "The token is on no command line" in shown
    assert "ANTHROPIC_API_KEY:none SHELF_TOKEN:[redacted]" in shown
    assert "The MCP server gone is left out" in shown
    assert TOKEN not in shown + json.dumps(world.call("log/watch", id=session))


def test_an_acp_agent_is_given_only_the_servers_whose_transport_it_takes(world):
    world.configure('[mcp_servers.near]\ncommand = "cat"\n[mcp_servers.far]\nurl = "http://127.0.0.1/mcp"')
    result = world.cli("exec", world.play())
    [opened] = (each["params"] for each in world.received() if each["method"] == "session/new")
    assert opened["mcpServers"] == [{"name": "near", "command": "/usr/bin/cat", "args": [], "env": []}]
    assert "The MCP server far is left out" in result.err
