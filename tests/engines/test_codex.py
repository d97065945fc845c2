"""What the real Codex cannot be made to send against a scripted model, and its settings."""

import json
from pathlib import Path

import pytest

from splashdeck.engines.acp import account as acp
from splashdeck.engines.base import Deaf, Launch
from splashdeck.engines.codex import history, requests
from splashdeck.engines.codex.account import Allowances, account_of
from splashdeck.engines.codex.describe import describe
from splashdeck.engines.codex.line import turn_error
from splashdeck.engines.codex.options import Options
from splashdeck.engines.codex.prompts import turn_input
from splashdeck.engines.codex.tools import tool_change, typed_command
from splashdeck.engines.codex.translate import Translator
from splashdeck.model.accounts import Account
from splashdeck.model.agents import too_old, untested
from splashdeck.model.attachments import Upload
from splashdeck.model.changes import Said, ToolChanged, Unrecognized
from splashdeck.model.diffs import FileDiff
from splashdeck.model.limits import LimitReached
from splashdeck.model.problems import DeckError
from splashdeck.model.prompts import Prompt
from splashdeck.services.agents.catalogue import catalogue, require_usable
from splashdeck.system.catalogue import built_in
from splashdeck.system.config import Config
from splashdeck.system.jsonrpc import RemoteError
from tests.support.steps import PNG

CODEX = built_in()["codex"]
COMMAND = {"type": "commandExecution", "id": "c", "command": "/bin/bash -lc 'npm start'", "status": "inProgress"}
PLUS = {"requiresOpenaiAuth": True, "account": {"type": "chatgpt", "email": "Kim@example.test", "planType": "plus"}}


class Choosing(Deaf):
    def __init__(self, choice):
        self.choice = choice

    async def permit(self, tool, choices):
        self.tool = tool
        return self.choice


def test_a_patch_becomes_diffs_and_names_both_ends_of_a_move():
    moved = "@@ -1 +1 @@\n--- a\n+b\n"
    changes = [
        {"path": "/r/a", "kind": {"type": "update", "move_path": "/out/b"}, "diff": f"{moved}\n\nMoved to: /out/b"},
        {"path": "/r/old", "kind": {"type": "delete"}, "diff": "gone\n"},
        {"path": "/r/new", "kind": {"type": "add"}, "diff": "@@ text\n"},
    ]
    call = tool_change({"type": "fileChange", "id": "e", "changes": changes}, done=False)
    assert call.paths == ("/out/b", "/r/a", "/r/old", "/r/new")
    assert call.diffs == (
        FileDiff("/out/b", "renamed", moved, 1, 1, old_path="/r/a"),
        FileDiff("/r/old", "deleted", "@@ -1,1 +0,0 @@\n-gone\n", 0, 1),
        FileDiff("/r/new", "added", "@@ -0,0 +1,1 @@\n+@@ text\n", 1, 0),
    )


@pytest.mark.parametrize("line", ["./bash -lc ls", "/tmp/bash -c ls", "/bin/bash -lc ls more", "/bin/bash -lc 'open"])
def test_only_the_systems_shell_is_left_out_of_a_command(line):
    assert (typed_command(line), typed_command("/bin/zsh -lc 'ls -l'")) == (line, "ls -l")


def test_the_finished_message_completes_or_replaces_what_was_streamed():
    def said(whole):
        translator = Translator()
        list(translator.translate("item/agentMessage/delta", {"itemId": "m", "delta": "Hel"}))
        return list(translator.item({"type": "agentMessage", "id": "m", "text": whole}, done=True))

    assert (said("Hel"), said("Hello")) == ([], [Said("agent", "lo", "m")])
    assert said("Bye") == [Said("agent", "", "m", clears=True), Said("agent", "Bye", "m")]


def test_a_subagent_shows_its_calls_alone_and_an_unknown_item_is_kept():
    def shown(item, ours):
        return [type(change) for change in Translator().translate("item/completed", {"item": item}, ours=ours)]

    assert shown({"type": "agentMessage", "text": "Hi"}, ours=False) == []
    assert (shown(COMMAND, ours=False), shown({"type": "hologram"}, ours=True)) == ([ToolChanged], [Unrecognized])


@pytest.mark.parametrize(("stopped", "statuses"), [(False, ["completed", "failed"]), (True, [])])
def test_a_command_that_outlasts_its_turn_makes_no_stray_call_and_stays_open_after_a_stop(stopped, statuses):
    translator = Translator()
    list(translator.item(COMMAND, done=False))
    changes = [
        *translator.end_turn(stopped=stopped),
        *translator.translate("item/commandExecution/outputDelta", {"itemId": "c", "delta": "late"}),
        *translator.item(COMMAND | {"status": "failed"}, done=True),
    ]
    assert [change.status for change in changes] == statuses


@pytest.mark.parametrize("params", [None, [], {"item": 3}, {"item": {"type": "fileChange", "changes": [{}, 1]}}])
def test_a_malformed_notification_raises_nothing(params):
    for method in ("item/started", "item/completed", "turn/plan/updated", "item/agentMessage/delta"):
        assert len(list(Translator().translate(method, params))) <= 1


async def test_a_request_shows_all_that_it_would_grant():
    listener, open = Choosing(None), {"e": {}}
    reply = await requests.answer(
        listener, "item/fileChange/requestApproval", {"itemId": "e", "grantRoot": "/"}, open, "/r"
    )
    assert (reply, listener.tool.asked.kind) == ({"decision": "cancel"}, "other")
    elsewhere = {"itemId": "e", "command": "rm -r *", "cwd": "/home"}
    await requests.answer(listener, "item/commandExecution/requestApproval", elsewhere, open, "/r")
    assert (listener.tool.asked.command, listener.tool.asked.description) == ("rm -r *", "It runs in /home")
    wanted = {"permissions": {"network": {"enabled": True}, "fileSystem": None}}
    replies = [
        await requests.answer(Choosing(choice), "item/permissions/requestApproval", wanted, {}, "/r")
        for choice in ("acceptForSession", "decline", None)
    ]
    nothing = {"permissions": {}, "scope": "turn"}
    assert replies == [{"permissions": {"network": {"enabled": True}}, "scope": "session"}, nothing, nothing]
    with pytest.raises(RemoteError, match="secret"):
        await requests.answer(listener, "item/tool/requestUserInput", {"questions": [{"isSecret": True}]}, {}, "/r")


def test_a_turn_keeps_the_users_own_sandbox_settings_and_never_goes_without_one():
    options = Options(Launch(CODEX, (), Path("/r"), Path("/r"), {}, mode="workspace-write"))
    assert options.for_thread(("/extra",))["runtimeWorkspaceRoots"] == ("/r", "/extra")
    own = {"writable_roots": ["/cache"], "network_access": True}
    options.opened({"model": "own"}, None, {"config": {"sandbox_workspace_write": own}})
    sandbox = options.for_turn()["sandboxPolicy"]
    assert (sandbox["writableRoots"], sandbox["networkAccess"]) == (["/extra", "/cache"], True)
    assert [option.id for option in options.all] == ["model", "mode", "approval_policy", "collaboration_mode"]
    options.set("mode", "external")
    assert options.for_turn()["sandboxPolicy"]["type"] == "readOnly"


def test_a_prompt_is_retold_as_the_user_wrote_it():
    image = Upload("image.png", PNG)
    sent = turn_input(Prompt("See @a", (image, Upload("n.txt", b"words")), ("/r/a",), notes=("Be brief.",)))
    assert list(history.retold({"items": [{"type": "userMessage", "content": sent}]})) == [Prompt("See @a", (image,))]


def test_the_account_says_how_work_is_billed_and_never_whose_it_is():
    allowances = Allowances()
    window = {"usedPercent": 100, "windowDurationMins": 300}
    allowances.read({"rateLimits": {"primary": window, "credits": {"hasCredits": True, "unlimited": False}}})
    allowances.read({"rateLimits": {"primary": None, "credits": None}})
    plan = account_of(PLUS, allowances)
    assert (plan.billing, plan.spends_credits, [limit.exceeded for limit in plan.limits]) == (
        "subscription",
        True,
        [True],
    )
    assert "kim" not in repr(plan).lower()
    assert account_of(PLUS | {"requiresOpenaiAuth": False}, allowances) == Account(True)
    assert account_of(PLUS | {"account": {"type": "apiKey"}}, allowances) == Account(True, "api_key")
    assert [account_of(reply, allowances).signed_in for reply in (PLUS | {"account": None}, None)] == [False, None]

    status = {"state": "authenticated", "accounts": [{"label": "ChatGPT Plus", "email": "kim@example.test"}]}
    announced = {"kind": "account", "label": "ChatGPT Plus", "account": {"plan": "plus"}}
    assert acp.account_of(status, announced, ()) == Account(True, "subscription", "ChatGPT Plus", plan.identity)
    assert acp.account_of(status, None, ()).billing == "unknown"


@pytest.mark.parametrize(
    ("info", "is_limit", "kind"),
    [
        ("usageLimitExceeded", True, "failed"),
        ("projectSpendLimitExceeded", True, "failed"),
        ("rateLimitExceeded", False, "failed"),
        ({"responseTooManyFailedAttempts": {"httpStatusCode": 429}}, False, "failed"),
        ({"httpConnectionFailed": {"httpStatusCode": 401}}, False, "blocked"),
        (None, False, "failed"),
    ],
)
def test_only_a_used_up_allowance_is_a_limit(info, is_limit, kind):
    error = turn_error(CODEX, {"message": "Try again at 2:16 AM.", "codexErrorInfo": info})
    assert (isinstance(error, LimitReached) and error.worded is not None, error.problem.kind) == (is_limit, kind)


def test_the_log_leaves_out_what_no_redactor_could_check():
    parts = {"delta": "hush", "config": {"key": "hush"}, "input": [{"url": "data:hush"}], "account": {"email": "hush"}}
    assert "hush" not in json.dumps(describe({"id": 1, "result": parts}))


def test_versions_are_judged_by_the_tested_range():
    versions = ("0.99.0", "0.147.0", "0.177.4", "0.178.0-alpha.1", "0.0.0", None)
    assert [bool(too_old(CODEX, version)) for version in versions] == [True, False, False, False, False, False]
    assert [bool(untested(CODEX, version)) for version in versions] == [True, False, False, True, True, False]


def test_an_old_codex_is_refused_with_its_upgrade_and_doctor_names_a_new_one(world):
    def install(version):
        reply = json.dumps({"id": 1, "result": {"userAgent": f"splashdeck/{version} (Linux)"}})
        later = json.dumps({"id": 2, "result": {"requiresOpenaiAuth": True, "account": {"type": "apiKey"}}})
        script = f"read a; echo '{reply}'; read a; read a; echo '{later}'; read a"
        world.program("codex", f'[ "$1" = --version ] && echo codex-cli {version} && exit\n{script}')

    install("0.146.0")
    result = world.cli("exec", "Go", "--agent", "codex")
    assert (result.code, "0.146.0 is too old" in result.err, f"npm install -g {CODEX.package}" in result.err) == (
        3,
        True,
        True,
    )
    install("0.200.0")
    report = " ".join(world.cli("doctor", env={"COLUMNS": "200"}).out.split())
    assert "Codex 0.200.0 is outside the tested range" in report
    assert "0.200.0 yes yes API key" in report


def configured(tmp_path, text):
    (path := tmp_path / "config.toml").write_text(text)
    agent = catalogue(config := Config(path))["codex"]
    require_usable(agent, config)
    return agent


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[codex]\nsandbox = "danger-full-access"', "line 2: codex.sandbox cannot be full access"),
        ('[agents.codex]\nmode = "agent-full-access"', "line 2: agents.codex.mode cannot be full access"),
        ('[agents.codex]\nmode = "external"', "line 2: Codex has no mode 'external'"),
        ('[agents.codex]\ncommand = ["/opt/codex"]', "line 2: the command of codex lacks app-server"),
    ],
)
def test_settings_that_codex_cannot_take_are_refused_by_line(tmp_path, text, message):
    with pytest.raises(DeckError, match=message):
        configured(tmp_path, text)


@pytest.mark.parametrize(
    ("command", "engine"),
    [
        (["codex-acp", "-c", "a=1"], "acp"),
        (["npx", "@agentclientprotocol/codex-acp"], "acp"),
        (["~/bin/wrapper"], "acp"),
        (["~/bin/wrapper", "app-server"], "codex"),
    ],
)
def test_a_command_of_the_users_own_gets_the_engine_that_it_speaks_to(tmp_path, command, engine):
    agent = configured(tmp_path, f"[agents.codex]\ncommand = {json.dumps(command)}")
    assert (agent.id, agent.engine, agent.usual_mode) == (
        "codex",
        engine,
        "workspace-write" if engine == "codex" else None,
    )
