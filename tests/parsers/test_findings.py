"""What the fuzzer, `scripts/slow_patterns.py` and files as users save them have found."""

import json
import tomllib
from dataclasses import astuple
from pathlib import Path, PurePosixPath

import pytest

from splashdeck.engines.acp.options import Options
from splashdeck.engines.acp.translate import Translator
from splashdeck.engines.codex.tools import typed_command
from splashdeck.engines.fields import as_json
from splashdeck.git.command import missing_tool
from splashdeck.installation.toml_edits import with_table
from splashdeck.model.checking.grafts import without_tests
from splashdeck.model.checking.scripts import may_be_under_test
from splashdeck.model.controls import Usage
from splashdeck.model.plan_files import read_blueprint
from splashdeck.model.problems import DeckError
from splashdeck.providers.waits import wait_of
from splashdeck.services.evaluation.suites import read_suite
from splashdeck.system.config import Config
from splashdeck.system.front_matter import front_matter, words_in
from splashdeck.system.redaction import Redactor, Stream
from splashdeck.verify.scans import readers

LONG = 300_000
"""In time that grows with its square, each of those takes longer than a test may."""
SLOW = {
    "a command": lambda: typed_command("a" * 30 * LONG),
    "a hook's output": lambda: missing_tool("a" * LONG) is None,
    "empty lines": lambda: may_be_under_test(PurePosixPath("a"), "\n" * 2 * LONG + "a"),
    "attributes": lambda: without_tests("#[a]\n" * (LONG // 5)),
    "an open string": lambda: without_tests('#[cfg(test)]\nmod a {"' + '\\"' * LONG) is not None,
    "an open comment": lambda: without_tests("#[cfg(test)]\nmod a {" + "/* " * LONG) is not None,
    "mypy": lambda: not readers.mypy("0:" * LONG, 0).flaws,
    "go vet": lambda: not readers.go_vet("{\n" * LONG, 0).flaws,
    "a quoted field": lambda: front_matter("---\ndescription: " + '"a" #' * LONG + "\n---\n"),
    "leads of tokens": lambda: Redactor().text("sk-ant-" * LONG + " " + "TOKEN=" * LONG),
    "tools": lambda: words_in("a(" * 3 * LONG),
}


@pytest.mark.parametrize("kind", SLOW)
def test_long_input_is_read_in_one_pass(kind):
    assert SLOW[kind]()


def test_a_number_beyond_all_measure_counts_as_absent():
    update = {"sessionUpdate": "usage_update", "used": 2**64, "size": 9, "cost": {"amount": 10**400}}
    assert Translator((), Options()).translate(update).usage == Usage(None, 9)


def test_a_date_beyond_all_measure_names_no_wait():
    assert wait_of({"retry-after": f"Fri, 01 Jan 2027 10:00:{'9' * 20} GMT"}, "") is None


def test_a_secret_too_long_to_hold_back_gets_one_mask():
    stream = Stream(Redactor())
    assert "".join(map(stream.feed, ["TOKEN=", *["9" * 9000] * 4, " end"])) + stream.close() == "TOKEN=[redacted] end"


def test_a_token_whose_lead_ends_the_one_before_is_masked_too():
    assert Redactor().text(f"ghp_{'a' * 36}" * 2) == "ghp_[redacted]_[redacted]"


def test_deep_nesting_is_not_blown_up_by_indentation():
    deep = "[" * 200 + ",".join("1" * 1000) + "]" * 200
    assert as_json(json.loads(deep)) == deep
    assert as_json([[]] * 50).count("\n") == 51


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("theme = 'dark'\na" + ".a" * 100_000 + " = 1", "line 2: not valid TOML: A key has more than 32 parts."),
        ("[a" + ' . "b"' * 40 + "]", "line 1: not valid TOML: A key has more than 32 parts."),
        ("a = " + "9" * 5000, "line 1: not valid TOML: A number has too many digits."),
        ("a = " + "[" * 5000, "line 1: not valid TOML: It is nested too deeply."),
        ("".join(f"a{n or ''} = 1\n" for n in range(15_000)), "line 1: unknown setting a."),
    ],
    ids=("key", "table", "number", "nesting", "many"),
)
def test_settings_past_all_reason_are_refused(tmp_path, written, message):
    (file := tmp_path / "config.toml").write_text(written)
    with pytest.raises(DeckError) as refusal:
        Config(file)
    assert refusal.value.problem.message == f"{file}, {message}"


@pytest.mark.parametrize(
    ("written", "hint"),
    [
        ('{"title": "a", "tasks": [{"id": "a", "prompt": "b", "verify": "make\xa0test"}]}', "no-break space"),
        ('```json\n{"title": "a"}\n```', "Remove the ``` lines"),
        ("{\n“title”: 1}", "straight quotes"),
        ('{"title": "“a”" "tasks": []}', "JSON has double quotes"),
    ],
)
def test_what_came_along_with_a_copied_plan_is_named(written, hint):
    with pytest.raises(DeckError) as refusal:
        read_blueprint(written)
    assert hint in refusal.value.problem.hint


def test_a_hidden_check_with_a_no_break_space_is_refused_since_it_would_fail_all_work(tmp_path):
    (tmp_path / "repo").mkdir()
    (tmp_path / "task.toml").write_text('prompt = "a"\nhidden = "make\xa0test"\n', encoding="utf-8")
    with pytest.raises(DeckError, match="line 2: The check"):
        read_suite(str(tmp_path))


@pytest.mark.parametrize(
    ("written", "fields"),
    [
        ('name: "a #1" # why', {"name": "a #1"}),
        (r'description: "caf\u00e9\n\ud83d\ude00 C:\\a \d"', {"description": r"café 😀 C:\a \d"}),
        ('description: >\n  "a" or "b"', {"description": '"a" or "b"'}),
        ('"tools": Read', {"tools": "Read"}),
        ("  name: a\n  tools: Read", {"name": "a", "tools": "Read"}),
        ("tools:\xa0Read\ndisallowedTools\xa0: Bash", {"tools": "Read", "disallowedtools": "Bash"}),
    ],
)
def test_front_matter_as_it_is_typed_or_generated(written, fields):
    assert front_matter(f"---\n{written}\n---\nBody") == (fields, "Body")


def test_a_tool_whose_bracket_is_left_open_is_not_granted_whole():
    assert words_in("Read, Bash(git status") == ["Read", "Bash(git status"]


@pytest.mark.parametrize("server", ["acp", "mcp"])
def test_a_message_with_no_end_is_refused(world, server):
    with Path("/dev/zero").open("rb") as endless:
        code, _, errors = astuple(world.cli(server, stdin=endless))
    assert (code, errors) == (2, "error: A message is larger than 64 MiB.\nAttach less.\n")


@pytest.mark.parametrize("word", ["\x7f", "/my tools/a-b", "a" * 200])
def test_any_word_is_written_to_toml_whole(word):
    table = {"args": [word] * 30}
    assert tomllib.loads(with_table("", ("servers", "ours"), table)) == {"servers": {"ours": table}}
