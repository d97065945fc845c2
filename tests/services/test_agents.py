import json
import re
import shlex

from splashdeck.system.catalogue import built_in
from tests.support import steps as s

TWENTY = """amp autohand claude codex copilot devin dirac droid gemini glue
goose hermes junie kimi letta opencode openhands pi pool vibe"""


def reports(world, *ids):
    return {report["id"]: report for report in world.cli("agents", *ids, "--json").json}


def install(world, name):
    return world.program(name, f"exec {shlex.join(world.fake_command)}")


def test_every_agent_is_listed_with_its_fix(world):
    found = reports(world)
    assert set(found) == {*TWENTY.split(), "codex-acp", "builtin", "fake", "load"}
    assert all(found[id]["source"] == "missing" and found[id]["problem"]["hint"] for id in TWENTY.split())
    assert (found["builtin"]["source"], "providers add" in found["builtin"]["problem"]["hint"]) == ("installed", True)
    assert [found["fake"][key] for key in ("version", "handshake", "signed_in", "default")] == [
        "1.2.3",
        True,
        None,
        True,
    ]


def test_an_installed_program_is_preferred_to_npx_which_is_not_run_unasked(world):
    npx = world.program("npx", f"touch {world.root / 'fetched'}")
    gemini = install(world, "gemini")
    found = reports(world)
    assert found["gemini"]["command"] == [str(gemini), "--acp"]
    assert (found["claude"]["source"], found["claude"]["command"][0], found["claude"]["handshake"]) == (
        "npx",
        str(npx),
        None,
    )
    assert f"--package={built_in()['claude'].package}" in found["claude"]["command"]
    assert not (world.root / "fetched").exists()


def test_with_no_default_set_it_is_the_agent_whose_cli_the_user_has(world):
    world.config.unlink()
    world.program("codex", "exit 0")
    assert [id for id, report in reports(world).items() if report["default"]] == ["codex"]


def test_npx_runs_outside_the_repository_and_its_agent_inside(world):
    fetched = world.program("gemini", f"exec {shlex.join(world.fake_command)}", world.root / "cache").parent
    world.program("npx", f'pwd > {world.root / "npx-ran-in"}; shift 3; PATH={fetched}:$PATH exec "$@"')
    world.play(s.edit("made.txt", "x"))
    assert world.cli("exec", "Go", "--agent", "gemini", "--allow", "edit").code == 0
    assert ((world.root / "npx-ran-in").read_text(), (world.repo / "made.txt").exists()) == ("/\n", True)


def test_a_node_that_is_too_old_is_named(world):
    world.program("node", "echo v20.11.1")
    world.program("codex-acp", "echo 'SyntaxError: Unexpected token' >&2; exit 1")
    world.program("codex", "exit 1")
    message = "needs Node.js 22 or newer, and its PATH has 20.11.1"
    assert message in reports(world, "codex-acp")["codex-acp"]["problem"]["message"]
    result = world.cli("exec", "Go", "--agent", "codex-acp")
    assert (result.code, message in result.err, "SyntaxError" in result.err) == (3, True, True)
    findings = world.cli("doctor").out
    assert "warning  node" in findings
    assert re.search(rf"ok +runtime +Python 3\.\d+.* SQLite 3.*\nok +data +{re.escape(str(world.data.root))}", findings)
    assert re.search(r"ok +gh +2\.\d+", findings)


def test_being_signed_out_is_learned_from_the_cli_without_keeping_its_output(world):
    install(world, "claude-agent-acp")
    world.program("claude", "echo someone@example.test; exit 1")
    report = reports(world, "claude")["claude"]
    assert (report["signed_in"], report["problem"]["hint"]) == (False, "Run: claude auth login")
    assert "someone" not in json.dumps(report)


def test_an_agent_with_no_check_is_signed_in_by_its_file_or_a_variable(world):
    def pool():
        (report,) = world.call("agents/list", probe=True, only=["pool"])
        return report["signed_in"], report["problem"] and report["problem"]["hint"]

    install(world, "pool")
    assert pool() == (False, "Run: pool login")
    world.env["POOLSIDE_API_KEY"] = "dummy"
    assert pool() == (True, None)
    world.env |= {"POOLSIDE_API_KEY": "", "XDG_CONFIG_HOME": str(world.home / "moved")}
    world.program("credentials.json", "", world.home / "moved/poolside")
    assert pool() == (True, None)


def test_being_signed_out_is_learned_from_the_agent(world):
    world.manner({"session/new": [s.error(-32000, "Authentication required")]})
    assert reports(world, "fake")["fake"]["signed_in"] is False
    assert world.cli("exec", "Go").code == 3


def test_a_missing_or_unknown_agent_makes_no_session(world):
    missing, unknown = (world.cli("run", "Go", "--agent", id) for id in ("gemini", "gemeni"))
    assert (missing.code, "npm install -g @google/gemini-cli@" in missing.err) == (3, True)
    assert (unknown.code, "Did you mean gemini?" in unknown.err) == (2, True)
    assert (world.cli("sessions", "list", "--json").json, world.git("branch")) == ([], "* main")


def test_each_session_gets_its_own_callers_environment_without_agent_markers(world):
    world.configure('env = { FROM_CONFIG = "1" }')
    world.cli("exec", "Go", env={"CLAUDECODE": "1", "CODEX_SANDBOX": "x", "GIT_DIR": "/nowhere", "FIRST": "1"})
    world.cli("exec", "Go", env={"SECOND": "1", "PATH": f"{world.home}/venv/bin:/usr/bin:/bin"})
    first, second = (record["env"] for record in world.received("env"))
    names = {"CLAUDECODE", "CODEX_SANDBOX", "GIT_DIR", "FIRST", "SECOND", "FROM_CONFIG"}
    assert (names & set(first), names & set(second)) == ({"FIRST", "FROM_CONFIG"}, {"SECOND", "FROM_CONFIG"})
    assert f"{world.home}/venv/bin" in second["PATH"]


def test_agents_start_agents_only_so_deep(world):
    assert world.cli("exec", "Go", env={"SPLASHDECK_DEPTH": "2"}).code == 0
    assert world.cli("exec", "Go", env={"SPLASHDECK_DEPTH": "3"}).code == 3
    assert world.cli("exec", "Go").code == 0
    assert [record["env"]["SPLASHDECK_DEPTH"] for record in world.received("env")] == ["3", "1"]
