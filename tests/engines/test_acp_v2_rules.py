import base64
import subprocess

import jsonschema
import pytest

from splashdeck.engines.acp.describe import describe
from splashdeck.engines.acp.v2.options import TypedOptions
from splashdeck.engines.acp.v2.patches import read_diff
from splashdeck.engines.acp.v2.terminals import Terminal
from splashdeck.engines.acp.v2.turn import Turn
from tests.support import acp_schema

ODD = ["plain.txt", "two words b/c.txt", 'quo"te\\.txt', "tab\tand\nline", "é 中.txt", "b/plain.txt"]


@pytest.mark.parametrize("options", [[], ["--no-prefix"]])
@pytest.mark.parametrize("quote", ["true", "false"])
def test_each_part_of_a_patch_by_git_reaches_its_own_file(tmp_path, options, quote):
    def git(*arguments):
        command = ["git", "-c", f"core.quotePath={quote}", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env={"PATH": "/usr/bin:/bin"}).decode()

    def tree(files):
        for name, content in files.items():
            (path := tmp_path / name).parent.mkdir(exist_ok=True)
            path.unlink() if content is None else path.write_text(content)
        git("add", "-A")
        return git("write-tree").strip()

    odd = ODD[:-1] if options else ODD  # without prefixes, b/plain.txt reads as plain.txt
    git("init", "-q")
    old = tree({**dict.fromkeys(odd, "-- old\n"), "gone é": "bye\n", "from é": "same\n", "a pic": "\0a"})
    edits = {name: f"++ diff --git {place}\n" for place, name in enumerate(odd)}
    new = tree({**edits, "gone é": None, "from é": None, "to here": "same\n", "a pic": "\0b", "empty é": ""})
    operations = {**dict.fromkeys([*odd, "a pic"], "modify"), "gone é": "delete", "empty é": "add"}
    changes = [{"operation": operation, "path": f"/r/{name}"} for name, operation in operations.items()]
    changes.append({"operation": "move", "oldPath": "/r/from é", "path": "/r/to here"})
    patch = {"format": "git_patch", "text": git("diff", "-M", *options, old, new)}

    diff = read_diff({"changes": changes, "patch": patch})
    files = {file.path.removeprefix("/r/"): file for file in diff.files}
    assert (diff.is_plain, diff.sources, set(files)) == (True, ("/r/from é",), {*operations, "to here"})
    for name, content in edits.items():
        assert (files[name].patch, files[name].added, files[name].removed) == (
            f"@@ -1 +1 @@\n--- old\n+{content}",
            1,
            1,
        )
    assert (files["gone é"].status, files["gone é"].removed, files["empty é"].status) == ("deleted", 1, "added")
    assert (files["to here"].status, files["to here"].old_path, files["a pic"].binary) == ("renamed", "/r/from é", True)


def test_terminal_output_is_the_same_wherever_it_is_cut():
    data = "é\r\n中 50%\r100%\r\n".encode()
    for cut in range(len(data)):
        terminal = Terminal()
        parts = [terminal.append(base64.b64encode(part).decode()) for part in (data[:cut], data[cut:])]
        assert "".join(parts) == terminal.output == "é\n中 50%\r100%\n"


@pytest.mark.parametrize(
    ("busy", "events", "ends"),
    [
        (False, "taken work idle", 1),
        (False, "idle taken idle work idle", 1),
        (True, "idle taken work idle", 1),
        (True, "taken idle", 1),
        (False, "echo work idle taken", 1),
        (False, "taken work steer taken idle", 1),
        (False, "taken work steer idle taken work idle", 2),
        (False, "taken work steer idle refused", 1),
    ],
)
async def test_a_turn_ends_only_with_the_work_that_follows_its_prompts(busy, events, ends):
    turn = Turn(busy=busy)
    turn.sent()
    actions = {
        "taken": lambda: turn.answered("id"),
        "refused": lambda: turn.answered(None),
        "echo": lambda: turn.echoed("id"),
        "steer": turn.sent,
        "work": turn.working,
        "idle": lambda: turn.idle({}),
    }
    for event in events.split():
        assert not turn.over.done()
        actions[event]()
    assert len(turn.over.result()) == ends


def test_a_switch_is_offered_as_a_choice_and_set_as_a_boolean():
    options = TypedOptions()
    options.read({"configOptions": [{"configId": "fast", "name": "Fast", "type": "boolean", "currentValue": False}]})
    [option] = options.all
    assert (option.id, option.current, [value.id for value in option.values]) == ("fast", "off", ["off", "on"])
    assert options.request("fast", "on")[1] == {"configId": "fast", "type": "boolean", "value": True}


@pytest.mark.parametrize(
    "update",
    [
        {"sessionUpdate": "agent_message", "content": [{"text": "private"}, {"data": "private"}]},
        {"sessionUpdate": "agent_thought", "content": [{"text": "private"}]},
        {"sessionUpdate": "tool_call_content_chunk", "content": {"type": "content", "content": {"text": "private"}}},
        {"sessionUpdate": "terminal_output_chunk", "data": "private"},
        {"sessionUpdate": "terminal_update", "output": {"data": "private"}},
    ],
)
def test_the_protocol_log_leaves_out_streams_and_base64(update):
    shown = str(describe({"method": "session/update", "params": {"update": update}}))
    assert "private" not in shown
    assert "(7 characters)" in shown


def test_the_schema_check_follows_the_version():
    hello = {"method": "initialize", "params": {"protocolVersion": 2, "info": {"name": "a", "version": "1"}}}
    as_in_v1 = {"method": "session/set_config_option", "params": {"sessionId": "s", "configId": "a", "value": "b"}}
    hello, as_in_v1 = ({"jsonrpc": "2.0", "id": 1, **frame} for frame in (hello, as_in_v1))
    acp_schema.validate([as_in_v1, hello])
    with pytest.raises(jsonschema.ValidationError):
        acp_schema.validate([hello, as_in_v1])
