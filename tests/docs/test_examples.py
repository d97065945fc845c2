"""The manual's files load through the product's own readers, and the messages that it quotes are the product's."""

import json
import re

import msgspec
import pytest
import yaml

from splashdeck.agent.extensions.discovery import own_extensions
from splashdeck.cli.stream import InLine
from splashdeck.mcp.results import Standing
from splashdeck.model.plan_files import read_blueprint
from splashdeck.model.problems import DeckError
from splashdeck.model.settings import Settings
from splashdeck.services.agents.catalogue import catalogue
from splashdeck.services.evaluation.suites import read_suite
from splashdeck.services.projects.project_files import read_recipe
from splashdeck.system.catalogue import built_in
from splashdeck.system.config import Config
from tests.support import streams
from tests.support.manual.commands import SHELLS, fault_in
from tests.support.manual.pages import ROOT, manual, parse, read

PROSE = (*SHELLS, "text")


def suite(path):
    (path.parent / "repo").mkdir()
    (path.parent / "repo/old.py").touch()
    read_suite(str(path.parent))


def extension(path):
    found = own_extensions(next(folder.parent for folder in path.parents if folder.name == ".claude"))
    assert (found.problems, len(found.pieces)) == ([], 1)


def editor(path):
    for server in json.loads(path.read_text())["agent_servers"].values():
        assert (server["command"], fault_in(server["args"])) == ("splashdeck", None)


def result(path):
    msgspec.json.decode(path.read_text(), type=Standing)
    assert json.loads(path.read_text()).keys() <= set(Standing.__struct_fields__)


def lines(reader):
    return lambda path: [reader(line) for line in path.read_text().splitlines()]


READERS = {
    "config.toml": lambda path: catalogue(Config(path)),
    ".splashdeck.toml": read_recipe,
    "task.toml": suite,
    "plan.json": lambda path: read_blueprint(path.read_text(), built_in()),
    "input.jsonl": lines(lambda line: msgspec.json.decode(line, type=InLine)),
    "output.jsonl": lines(streams.checked),
    "result.json": result,
    "zed.json": editor,
    ".claude/hooks.json": extension,
    ".claude/skills/release/SKILL.md": extension,
    ".claude/agents/migrator.md": extension,
    "workflow.yml": lambda path: yaml.safe_load(path.read_text())["jobs"],
}
"""By the name in `<!-- file: NAME -->`."""
UNMARKED = {"toml": "config.toml", "yaml": "workflow.yml"}


def unread(page, folder):
    for block in page.blocks:
        place, name = f"{page.name}:{block.line}", block.file or UNMARKED.get(block.language)
        if not block.language:
            yield f"{place}: Name the block's language after its ```: sh for commands, text for output."
        elif block.not_run or (block.language in PROSE and not name):
            continue
        elif name not in READERS:
            marks = f"<!-- file: NAME -->, with one of {', '.join(READERS)}; or <!-- not run: THE REASON -->"
            yield f"{place}: Say what reads this block, on the line above it: {marks}"
        else:
            (path := folder / page.name / str(block.line) / name).parent.mkdir(parents=True)
            path.write_text(block.text)
            try:
                READERS[name](path)
            except Exception as error:
                yield f"{place}: As {name}: {error.problem if isinstance(error, DeckError) else str(error)[:400]}"


def test_every_example_loads(tmp_path):
    if faults := [fault for page in manual() for fault in unread(page, tmp_path)]:
        pytest.fail("\n".join(faults), pytrace=False)


@pytest.mark.parametrize(
    "text",
    [
        "```toml\n[tasks]\nat_twice = 2\n```",
        '<!-- file: .splashdeck.toml -->\n```toml\ntheme = "dark"\n```',
        '<!-- file: plan.json -->\n```json\n{"title": "No tasks"}\n```',
        '<!-- file: .claude/hooks.json -->\n```json\n{"hooks": {"Never": []}}\n```',
        "```json\n{}\n```",
        "```\nsplashdeck status\n```",
    ],
)
def test_a_wrong_example_is_caught(text, tmp_path):
    assert len(list(unread(parse("new.md", text), tmp_path))) == 1


def test_every_setting_is_in_the_manual():
    def names(shape):
        for field in getattr(shape, "fields", ()):
            yield field.encode_name
            yield from names(field.type)
        for inner in (*getattr(shape, "types", ()), getattr(shape, "value_type", None)):
            yield from names(inner) if inner else ()

    parts = (text for page in manual() for text in (*(b.text for b in page.blocks), *(code for _, code in page.code)))
    words, settings = set(re.findall(r"\w+", " ".join(parts))), set(names(msgspec.inspect.type_info(Settings)))
    assert {"theme", "hook_seconds", "client_id"} < settings
    assert settings - words == set(), "Describe these in docs/configuration.md, or on the page that it names."


def test_each_message_in_troubleshooting_is_one_that_the_product_gives():
    """It is the code in a row's first cell, where a word in capitals or `…` stands for a part that varies."""
    files = (file for file in (ROOT / "src/splashdeck").rglob("*.py"))
    source = "\n".join(file.read_text(encoding="utf-8") for file in files)
    cells = re.findall(r"(?m)^\| (`.*?`) \|", read("docs/troubleshooting.md").path.read_text(encoding="utf-8"))
    messages = [message for cell in cells for message in re.findall("`(.+?)`", cell)]

    def is_given(message):
        fixed = re.split(r"\b(?!PATH\b|TOML\b|CLI\b|UTF\b)[A-Z]{2,}\b|…", message)
        return re.search(r"\{.*?\}".join(map(re.escape, fixed[not fixed[0] :])), source)

    assert len(messages) > 30
    assert [message for message in messages if not is_given(message)] == []
    assert not is_given("AGENT is not logged in.")
