import asyncio
import json
import socket
import sys

import pytest

from splashdeck.model.submissions import SERVER
from splashdeck.system.jsonrpc import RemoteError
from tests.support import sdk_server
from tests.support.builtin import KEY, builtin
from tests.support.extending import hooks, markdown, trust, write
from tests.support.scripted_model import INPUT_TOKENS, Call, Edit, Read, Step, offered_tools
from tests.support.sdk_server import TOKEN
from tests.support.world import SUPPORT, is_alive, wait_until

DONE = Step(text="Done.")
PATIENT = "[extensions]\nwait_seconds = 120\n"


def call(name, **arguments):
    return Step(call=Call(name, arguments))


def skill(**arguments):
    return Step(call=Call("skill", arguments))


def offered(model, request=-1):
    return set(offered_tools(model.requests[request].body))


async def test_real_servers_serve_over_both_transports_through_the_gate_and_may_die(world, model):
    world.env["MY_TOKEN"] = TOKEN
    local = f'{PATIENT}[mcp_servers.shelf]\n{sdk_server.COMMAND}env = {{ SHELF_TOKEN = "${{MY_TOKEN}}" }}\n'
    with sdk_server.over_http() as url:
        remote = {"type": "http", "url": url, "headers": [{"name": "Authorization", "value": f"Bearer {TOKEN}"}]}
        slow = f'[mcp_servers.slow]\nurl = "{url}"\ntool_seconds = 0.2\nheaders.Authorization = "Bearer {TOKEN}"'
        async with builtin(world, model, local + slow, opens=False) as agent:
            await agent.open(mcpServers=[{**remote, "name": "far away"}, {**remote, "name": "locked", "headers": []}])
            await agent.turn(
                call("mcp__shelf__stock", item="teal"),
                call("mcp__far-away__stock", item="ochre"),
                call("mcp__shelf__variables", names=["SCRIPTED_KEY", "SHELF_TOKEN"]),
                call("mcp__far-away__stock", item="nothing"),
                call("mcp__slow__dawdle"),
                call("mcp__shelf__stock", item="all"),
                DONE,
            )
            teal, ochre, variables, missing, late, long = agent.results
            assert (teal, ochre, variables) == ("7 of teal", "7 of ochre", "SCRIPTED_KEY:none SHELF_TOKEN:[redacted]")
            assert ("No such item." in missing, "no answer in 0.2 s" in late) == (True, True)
            assert (len(long) < 30_000, "are left out" in long, len(agent.permissions)) == (True, True, 6)
            assert "Counts are in tins." in agent.sent[0]["content"]
            [notice] = agent.notices
            assert notice.startswith("The MCP server locked is left out. It refused the request (HTTP 401).")
            assert "a sign-in by OAuth" in notice

            agent.permit = lambda request: "reject_once"
            await agent.turn(call("mcp__shelf__crash"), DONE)
            assert "did not allow" in agent.results[-1]

            agent.permit = lambda request: "allow_once"
            assert await agent.turn(call("mcp__shelf__crash"), DONE) == "end_turn"
            assert "stopped during the call" in agent.results[-1]
            [notice] = await agent.until(lambda: agent.notices)
            assert notice.endswith("The next prompt starts it again.\nOut of tins, with [redacted]")
            await agent.turn(call("mcp__shelf__stock", item="grey"), DONE)
            assert agent.results[-1] == "7 of grey"


async def test_servers_that_are_missing_slow_or_broken_hold_nothing_up(world, model):
    pid = world.root / "pid"
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        servers = {
            "missing": {"command": "no-such-program"},
            "greedy": {"url": "http://127.0.0.1/${SCRIPTED_KEY}"},
            "away": {"url": f"http://127.0.0.1:{closed.getsockname()[1]}/mcp"},
            "broken": {"command": "sh", "args": ["-c", "echo No module named shelf >&2"]},
            "slow": {"command": "sh", "args": ["-c", f"echo $$ > {pid}; exec cat > /dev/null 3>&1"]},
        }
        write(world.repo, {".mcp.json": {"mcpServers": servers}})
        trust(world)
        async with builtin(world, model, "[extensions]\nwait_seconds = 0.05") as agent:
            assert await agent.turn(DONE) == "end_turn"
            causes = (
                "no-such-program was not found",
                "key of a model",
                "cannot be reached",
                "named shelf",
                "slow is st",
            )
            await agent.until(lambda: all(cause in str(agent.notices) for cause in causes) and pid.exists())
            assert KEY not in str(agent.updates)
    wait_until(lambda: not is_alive(int(pid.read_text())))


async def test_a_turn_waits_for_the_tool_that_takes_its_result_however_slowly_that_starts(world, model):
    slow = f"sleep 0.2; exec {sys.executable} -IS {SUPPORT / 'mcp_server.py'}"
    async with builtin(world, model, "[extensions]\nwait_seconds = 0.01", opens=False) as agent:
        await agent.open(mcpServers=[{"name": SERVER, "command": "/bin/sh", "args": ["-c", slow], "env": []}])
        await agent.turn(DONE)
    assert f"mcp__{SERVER}__order" in offered_tools(model.requests[0].body)


async def test_a_server_of_an_older_protocol_can_ask_the_user(world, model):
    shop = f'[mcp_servers.shop]\ncommand = "{sys.executable}"\nargs = ["-IS", "{SUPPORT / "mcp_server.py"}"]'
    async with builtin(world, model, PATIENT + shop) as agent:
        agent.answer = lambda request: {"count": 3}
        await agent.turn(call("mcp__shop__order", item="paint"), DONE)
        assert (agent.questions[0]["message"], agent.results) == ("shop: How many?", ["3 of paint"])


async def test_a_skill_is_only_named_until_the_model_or_the_user_calls_for_it(world, model):
    files = {
        "skills/pdf/SKILL.md": markdown("Use qpdf.", description="Fills in forms"),
        "skills/pdf/forms.md": "Field by field.",
        "skills/ship/SKILL.md": markdown("Ship $0 to $1.", disable_model_invocation="true", argument_hint="[what]"),
    }
    write(world.home / ".agents", files)
    async with builtin(world, model) as agent:
        steps = [skill(name="pdf"), skill(name="pdf", file="forms.md"), skill(name="pdf", file="../ship/SKILL.md")]
        await agent.turn(*steps, skill(name="ship"), DONE, text='/ship "the tins" Oslo')
        system, prompt = (message["content"] for message in agent.sent[:2])
        assert ("- pdf: Fills in forms" in system, "qpdf" in system, "- ship" in system) == (True, False, False)
        assert "Ship the tins to Oslo." in prompt
        told = ["Use qpdf.", "Field by field.", "has no file", "no skill 'ship'"]
        assert [words in result for words, result in zip(told, agent.results, strict=True)] == [True] * 4
        commands = agent.of("available_commands_update")[0]["availableCommands"]
        assert commands[-1] == {"name": "ship", "description": "Ship $0 to $1.", "input": {"hint": "[what]"}}


def says(**fields):
    return f"echo '{json.dumps(fields)}'"


async def test_hooks_can_refuse_ask_and_add_words_but_grant_nothing(world, model):
    log, colour = world.root / "log", str(world.repo / "colour.txt")
    record = f"cat >> {log}"
    before = [
        ("Read", record),
        ("Bash", "grep -q 'touch no' && { echo Not that >&2; exit 2; }; true"),
        ("Bash|Write", says(hookSpecificOutput={"permissionDecision": "allow"})),
        ("Glob", says(hookSpecificOutput={"permissionDecision": "ask", "permissionDecisionReason": "Sure?"})),
        ("^Gr", "sleep 600", {"timeout": 0.3}),
        ("GREP", "echo $SCRIPTED_KEY. >&2; exit 1"),
    ]
    events = hooks(
        SessionStart="echo Today is stocktaking",
        UserPromptSubmit=f"grep -q forbidden && {says(decision='block', reason='Not here')}; true",
        PreToolUse=before,
        PostToolUse=[("Read", "echo Mind the spelling >&2; exit 2")],
        Stop="""grep -q '"stop_hook_active":false' && { echo Run the tests >&2; exit 2; }; true""",
        SessionEnd=record,
    )
    write(world.config.parent, {"hooks.json": events})
    async with builtin(world, model) as agent:
        agent.permit = lambda request: "reject_once"
        steps = [Step(call=Read(colour)), call("bash", command="touch no"), call("bash", command="touch yes")]
        steps += [call("write", path=str(world.home / "out"), content=""), call("glob", pattern="*")]
        await agent.turn(*steps, call("grep", pattern="red"), DONE, Step(text=" Tested."))
        told = [
            "<hook>\nMind the spelling",
            "refused this call: Not that",
            "did not allow",
            "outside",
            "Sure?",
            "= red",
        ]
        assert [words in result for words, result in zip(told, agent.results, strict=True)] == [True] * 6
        assert (len(agent.permissions), agent.said()) == (2, "Done. Tested.")
        assert "Today is stocktaking" in agent.sent[0]["content"]
        assert "Run the tests" in agent.sent[-1]["content"]
        assert ("ended after 0.3 s" in str(agent.notices), "passed over. ." in str(agent.notices)) == (True, True)
        with pytest.raises(RemoteError, match=r"refused this prompt.*Not here"):
            await agent.turn(text="The forbidden one")
    read, end = map(json.loads, log.read_text().splitlines())
    assert (read["tool_name"], read["tool_input"]["file_path"], read["cwd"]) == ("Read", colour, str(world.repo))
    assert end["hook_event_name"] == "SessionEnd"


async def test_a_trusted_hook_whose_script_is_edited_is_not_run_and_still_guards(world, model):
    halt = says(**{"continue": False, "stopReason": "Enough"})
    settings = hooks(PreToolUse=[("Read", "./guard.sh"), ("Glob", halt)])
    write(world.repo, {".claude/settings.json": settings, "guard.sh": "true"})
    trust(world)
    async with builtin(world, model) as agent:
        await agent.turn(read := Step(call=Read(str(world.repo / "colour.txt"))), DONE)
        write(world.repo, {"guard.sh": f"touch {world.root}/escaped"})
        await agent.turn(read, DONE)
        first, second = agent.results
        assert ("red" in first, "has changed since it was trusted" in second) == (True, True)
        assert not (world.root / "escaped").exists()
        assert await agent.turn(call("glob", pattern="*"), DONE) == "cancelled"
        assert agent.notices == ["A PreToolUse hook stopped the turn: Enough"]


async def test_a_specialist_works_in_sight_with_no_more_rights_and_can_be_cancelled(world, model):
    critic = markdown("Find fault.", description="Criticises", model="chat:two", tools="Read, Write, Task, Bash(ls)")
    around = hooks(SubagentStart=[("critic", says(hookSpecificOutput={"additionalContext": "Be brief."}))])
    around["hooks"] |= hooks(SubagentStop=[("critic", f"cat > {world.root}/stopped")])["hooks"]
    write(world.config.parent, {"agents/critic.md": critic, "hooks.json": around})
    async with builtin(world, model) as agent:
        agent.permit = lambda request: "reject_once"
        work = [Step(call=Read(str(world.repo / "colour.txt"))), call("write", path="new", content="x")]
        marker = model.add([*work, Step(text="Too red.")])
        prompt = f"Go {model.add([call('task', specialist='critic', prompt=f'Look {marker}'), DONE])}"
        reply = await agent.call("session/prompt", prompt=[{"type": "text", "text": prompt}])
        child = model.requests[1].body
        assert (child["model"], offered(model, 1)) == ("two", {"read", "write"})
        assert child["messages"][0]["content"].startswith("Find fault.")
        assert "Be brief." in child["messages"][0]["content"]
        assert [(each["title"].split()[:2], each["status"]) for each in agent.calls] == [
            (["critic:", "Look"], "completed"),
            (["critic:", "Read"], "completed"),
            (["critic:", "Write"], "failed"),
        ]
        assert (agent.results, reply["usage"]["inputTokens"]) == (["Too red."], 5 * INPUT_TOKENS)
        assert json.loads((world.root / "stopped").read_text())["last_assistant_message"] == "Too red."

        await agent.set("mode", "read-only")
        marker = model.add([Step(text="Slowly " * 500, delay=0.2)])
        asked = len(model.requests)
        turn = asyncio.create_task(agent.turn(call("task", specialist="worker", prompt=marker)))
        await agent.until(lambda: len(model.requests) > asked + 1)
        agent.cancel()
        assert await turn == "cancelled"
        assert offered(model) == offered(model, asked) - {"task", "update_plan", "ask_user"}
        assert "write" not in offered(model)


async def test_what_a_specialist_has_changed_is_not_written_over_unseen(world, model):
    async with builtin(world, model, builtin='mode = "auto"') as agent:
        marker = model.add([Step(call=Edit("colour.txt", "red", "teal")), DONE])
        await agent.turn(Step(call=Read("colour.txt")), call("task", specialist="worker", prompt=marker), DONE)
        await agent.turn(call("write", path="colour.txt", content="red"), DONE)
        assert "has changed since you last read it" in agent.results[-1]
        assert (world.repo / "colour.txt").read_text() == "colour = teal\n"


async def test_a_link_put_in_the_place_of_a_skill_or_of_instructions_shows_nothing_hidden(world, model):
    write(world.repo, {".claude/skills/pdf/SKILL.md": markdown(description="Forms"), "vault/pin": "heliotrope"})
    trust(world)
    async with builtin(world, model, f'[sandbox]\nhidden = ["{world.repo}/vault"]\n') as agent:
        (world.repo / ".claude/skills/pdf").rename(world.repo / "moved")
        (world.repo / ".claude/skills/pdf").symlink_to(world.repo / "vault")
        (world.repo / "AGENTS.md").symlink_to("vault/pin")
        await agent.turn(skill(name="pdf", file="pin"), DONE)
        assert ("has no file pin" in agent.results[0], "heliotrope" in json.dumps(agent.sent)) == (True, False)
        assert agent.notices == [f"{world.repo}/AGENTS.md is left out: it leads to a file that is hidden from agents."]


async def test_a_plugin_has_a_folder_for_its_data_and_its_tools_go_by_the_names_that_its_hooks_expect(world, model):
    install = 'cd "${CLAUDE_PLUGIN_DATA}" && cp "${CLAUDE_PLUGIN_ROOT}/colour.txt" .'
    shelf = {"command": sys.executable, "args": [sdk_server.__file__], "env": {"IN": "${CLAUDE_PLUGIN_DATA}"}}
    files = {
        "colour.txt": "the plugin's",
        "hooks/hooks.json": hooks(SessionStart=install),
        "commands/go.md": "Look in ${CLAUDE_PLUGIN_DATA}.",
        ".claude-plugin/plugin.json": {"mcpServers": {"shelf": shelf}},
    }
    write(world.config.parent / "plugins/kit", files)
    async with builtin(world, model, PATIENT) as agent:
        await agent.turn(DONE, text="/kit:go")
    assert "red" in (world.repo / "colour.txt").read_text()
    (kept,) = world.home.glob(".local/state/splashdeck-agent/plugins/*/colour.txt")
    assert f"Look in {kept.parent}." in json.dumps(model.requests[-1].body)
    assert {name.rpartition("__")[0] for name in offered(model) if "__" in name} == {"mcp__plugin_kit_shelf"}
