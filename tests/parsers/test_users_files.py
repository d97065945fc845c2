import contextlib
import copy
import json
import tempfile
import tomllib
from pathlib import Path

import tomlkit
import yaml

from splashdeck.installation import json_edits, toml_edits
from splashdeck.model.plan_files import blueprint_text, read_blueprint
from splashdeck.model.plan_places import fault_in
from splashdeck.model.problems import DeckError
from splashdeck.services.projects.project_files import read_recipe
from splashdeck.system.config import Config
from splashdeck.system.config_changes import change_settings, with_changes
from splashdeck.system.documents import parse_document
from splashdeck.system.front_matter import front_matter, words_in
from tests.support.properties import ODD_TEXTS, bent_json, damaged, holds, json_value, text

CONFIG = """\
theme = "dark" # mine
[agents.mine]
command = [
  "a", # first
]
env = { A = "1" }

# Limits
[tasks]
max_passes = 3
max_cost = 1.5
"""
PROJECT = 'setup = "a"\ncopy = [".env"]\nverify = ["b"]\n[tasks]\nmax_passes = 3\n'
TOML = ("[", "]", "{", "}", "=", ".", '"""', "\\u0074", "nan", "1e999", "0x", "[" * 2000, ".a" * 2000, "1979-05-27")
TOML += tuple(f"\nmax_tokens = {value}\n" for value in ("9" * 5000, "[" * 2000, "{a=" * 400, "-inf"))
TASK = {"id": "a", "prompt": "b", "verify": ["c"], "acceptance": [{"statement": "d"}], "tier": "light"}
PLAN = {"title": "a", "tasks": [TASK, {"id": "b", "prompt": "c", "depends_on": ["a"]}]}


@holds(400)
def test_any_settings_are_read_or_refused_with_their_file(dice):
    read, sample = dice.choice(((Config, CONFIG), (read_recipe, PROJECT)))
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "a.toml")).write_bytes(damaged(dice, sample, *TOML).encode())
        try:
            read(file)
        except DeckError as error:
            refusal = error.problem.message
            assert str(file) in refusal


@holds(100)
def test_a_changed_setting_is_read_back_and_all_else_stays(dice):
    words = [text(dice, "a", "#", '"""', most=4) for _ in range(dice.randrange(1, 3))]
    changes = dice.choice(
        (
            {("agents", "mine", "command"): words},
            {("agents", "mine", "env", words[0]): words[-1]},
            {("agents", words[0], "command"): words, ("theme",): None},
            {("default_agent",): words[0], ("tasks", "max_cost"): None},
        )
    )
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "a.toml")).write_text(CONFIG, newline=dice.choice(("\n", "\r\n")))
        try:
            change_settings(Config(file), changes, "")
        except DeckError:
            changes = {}
            assert not all(map(str.isprintable, words))
        assert Config(file).written == with_changes(tomllib.loads(CONFIG), changes)
        assert all(comment in file.read_text() for comment in ("# mine", "# Limits"))


@holds(300)
def test_a_plan_is_read_back_as_written_or_refused_at_one_of_its_lines(dice):
    given = bent_json(dice, PLAN).replace(", ", ",\n")
    given = damaged(dice, given, "{", "]", ",") if dice.random() < 0.3 else given
    if fault := fault_in(given):
        assert fault.line is None or 1 <= fault.line <= given.count("\n") + 1
        (fault.problem.message + fault.problem.hint).encode()
    else:
        assert read_blueprint(blueprint_text(read_blueprint(given))) == read_blueprint(given)


@holds(300)
def test_front_matter_is_read_as_yaml_reads_it(dice):
    def words():
        return " ".join("".join(dice.choices(("a", "é", ": ", " #", "'", '"', "\\", "-", " "), k=9)).split()) + "a"

    fields = {"name": words(), "description": words(), "tools": dice.sample(("Read", "Bash", "mcp__a"), 2)}
    style = {"default_style": dice.choice((None, "'", '"', ">", "|")), "default_flow_style": dice.random() < 0.5}
    lines = (
        f"{name}: {yaml.dump(value, allow_unicode=dice.random() < 0.5, **style)}" for name, value in fields.items()
    )
    written = "".join(lines).replace("\n...\n", "\n").replace("tools: -", "tools:\n-")
    with contextlib.suppress(yaml.YAMLError):
        if yaml.safe_load(written) == fields and (
            isinstance(fields["tools"], list) and "- |" not in written and "- >" not in written
        ):
            found, body = front_matter(f"---\n{written}---\nBody\n")
            assert ({**found, "tools": words_in(found["tools"])}, body) == (fields, "Body")
    front_matter(damaged(dice, f"---\n{written}---\nBody\n", "---\n", ":"))


@holds(300)
def test_a_member_is_added_to_any_json_and_taken_out_with_no_other_change(dice):
    document = {"a": json_value(dice), "servers": {"b": json_value(dice)}, "list": [json_value(dice)]}
    document = {name: value for name, value in document.items() if dice.random() < 0.8}
    before = json.dumps(document, indent=dice.choice((None, 2, "\t")), ensure_ascii=dice.random() < 0.5)
    before = before.replace("\n", dice.choice(("\n", "\r\n", ' // a, "b}\n', " /* ] */\n")))
    value, expected = json_value(dice), copy.deepcopy(document)
    expected.setdefault("servers", {})["ours"] = value
    added = json_edits.with_member(before, ("servers", "ours"), value)
    assert parse_document(added, Path(), "jsonc") == expected
    after = json_edits.without(added, ("servers", "ours"))
    assert (
        after == before
        if "servers" in document
        else parse_document(after, Path(), "jsonc") == {**document, "servers": {}}
    )
    with contextlib.suppress(DeckError):
        parse_document(damaged(dice, before, "[" * 2000, "/*"), Path(), "jsonc")


@holds(100)
def test_a_table_is_added_to_any_toml_and_taken_out_with_no_other_change(dice):
    words = [text(dice, "a", "[servers.ours]", "\n", most=4, odd=ODD_TEXTS[:-1]).replace("\x1b", "") for _ in "abc"]
    document = {"a": words[0], "servers": {"b": {"command": words[1]}}}
    before, table = tomlkit.dumps(document), {"command": words[2], "args": [words[2]] * dice.choice((1, 30))}
    added = toml_edits.with_table(before, ("servers", "ours"), table)
    assert tomllib.loads(added) == {**document, "servers": {**document["servers"], "ours": table}}
    assert toml_edits.without(added, ("servers", "ours")) == before
