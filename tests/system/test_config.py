import pytest

from splashdeck.model.problems import DeckError
from splashdeck.services.agents.catalogue import catalogue
from splashdeck.system.config import Config

GOOD = """\
theme = "dark"
default_agent = "mine"

[history]
enabled = true

[agents.mine]  # mine
command = ["my-agent", "--acp"]
env = { MY_SETTING = "é" }

[codex]
sandbox = "read-only"

[providers.local]
kind = "openai-compatible"
"""


def load(tmp_path, content):
    path = tmp_path / "config.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    config = Config(path)
    catalogue(config)
    return config.settings


@pytest.mark.parametrize("saved", [GOOD.encode("utf-8-sig"), GOOD.replace("\n", "\r\n"), GOOD.rstrip(), f"\n\n{GOOD}"])
def test_a_file_as_editors_save_it_means_the_same(tmp_path, saved):
    settings = load(tmp_path, saved)
    assert settings == load(tmp_path, GOOD)
    assert settings.agents["mine"].env == {"MY_SETTING": "é"}


@pytest.mark.parametrize(
    ("old", "new", "line", "fix"),
    [
        ('"dark"', "dark", 1, 'key = "text"'),
        ('"dark"', "\u201cdark\u201d", 1, "straight quotes"),
        ('"dark"', '"dark"\nschema_version = 2\nnewer = true', 2, "splashdeck update"),
        ('"dark"', '"dark"\nschema_version = "1"', 2, "1, without quotes"),
        ('"dark"', '"blue"', 1, '"system"'),
        ('= "mine"', '= "claud"', 2, "Did you mean claude?"),
        ("enabled = true", 'enabled = "false"', 5, "true or false"),
        ("enabled = true", "enabeld = false", 5, "Did you mean enabled?"),
        ("enabled = true", 'theme = "light"', 5, "top of the file"),
        ("enabled = true", "enabled = true\nenabled = false", 6, "already set"),
        ('command = ["my-agent", "--acp"]', "", 7, "Add command"),
        ('["my-agent", "--acp"]', '"my-agent --acp"', 8, "a list of words"),
        ('["my-agent", "--acp"]', "[]", 8, "a list of words"),
        ('"my-agent"', '"C:\\my-agent"', 8, "single quotes"),
        *(("env = {", f"protocol = {value}\nenv = {{", 9, "1 or 2, without") for value in ("3", '"2"', "true", "2.0")),
        ('"é"', "1", 9, "text in quotes"),
        ('"read-only"', '"danger-full-access"', 12, '"workspace-write"'),
        ("[providers.local]", "[agents.other]\ncommand = [\n  'x',\n  2,\n]\n[providers.local]", 15, "a list of words"),
    ],
)
def test_a_mistake_is_reported_with_its_file_line_and_fix(tmp_path, old, new, line, fix):
    with pytest.raises(DeckError) as caught:
        load(tmp_path, GOOD.replace(old, new))
    assert caught.value.problem.message.startswith(f"{tmp_path / 'config.toml'}, line {line}: ")
    assert fix in caught.value.problem.hint


@pytest.mark.parametrize(
    ("content", "cause"),
    [(GOOD.encode("utf-16"), "not UTF-8"), (GOOD.encode("latin-1"), "line 9"), (b"#" * 300_000, "larger than 256 KiB")],
    ids=["utf-16", "latin-1", "huge"],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, content, cause):
    with pytest.raises(DeckError, match=cause):
        load(tmp_path, content)


@pytest.mark.parametrize("daemon_runs", [False, True])
def test_a_command_reports_a_bad_config_and_leaves_it_alone(world, daemon_runs):
    if daemon_runs:
        world.daemon()
    world.config.write_text("# mine\ntheme = blue\n")
    result = world.cli("exec", "Hello", "--json")
    assert (result.code, result.json["state"]) == (2, "failed")
    assert f"{world.config}, line 2" in result.err
    assert world.config.read_text() == "# mine\ntheme = blue\n"
