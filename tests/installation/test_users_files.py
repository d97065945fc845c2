"""Setup adds its pieces to the hosts' files, uninstall takes them out, and all else stays."""

import errno
import json
import os
import re
import struct
import subprocess
import sys
import threading
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from splashdeck.installation import applying, server
from splashdeck.installation.hosts import hosts
from splashdeck.installation.pieces import Item, Member
from splashdeck.mcp import arguments, tools
from splashdeck.model.problems import DeckError, failed
from splashdeck.system.documents import parse_document

CODEX, CLAUDE, RULES = ".codex/config.toml", ".claude.json", ".claude/settings.json"
GEMINI, OPENCODE = ".gemini/settings.json", ".config/opencode/opencode.jsonc"
TOML = """\
# My settings
model = 'one'   # the good one

[mcp_servers.docs] # first
command  =  "docs"

# The second
[mcp_servers.db]
command = "db"
note = '''
[not.a.table]
'''
"""
SAMPLES = [
    ("codex", CODEX, TOML),
    ("codex", CODEX, 'mcp_servers.docs.command = "docs"\nmodel = "one"\n'),
    ("codex", CODEX, 'mcp_servers = { docs = { command = "docs" } } # inline\n'),
    ("codex", CODEX, "[mcp_servers]\n"),
    ("codex", ".codex/AGENTS.md", "# Rules\n\nBe brief.\n"),
    ("claude", CLAUDE, '{\n  "n": 1.50,\n  "name": "\\u00e9",\n  "mcpServers": {}\n}\n'),
    ("claude", CLAUDE, '{"mcpServers":{"docs":{"command":"a//b"}}}\n'),
    (
        "claude",
        RULES,
        '{\n    "permissions": {\n        "allow": ["Read"],\n        "deny": ["Bash(rm:*)"]\n    }\n}\n',
    ),
    ("claude", RULES, ""),
    ("gemini", GEMINI, '// Mine\n{\n\t"ui": {} // plain, }\n\t/* "mcpServers": {} */\n}\n'),
    ("gemini", GEMINI, '{ "mcpServers": { /* none yet */ } }\n'),
    ("opencode", OPENCODE, '{\n  "mcp": {\n    "docs": {}, // mine\n  },\n  "permission": {"*": "ask"},\n}\n'),
]
SAVED = {
    "as typed": lambda text: text,
    "on Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "with no last line end": lambda text: text.removesuffix("\n"),
}


def is_within(old, new):
    rest = iter(new)
    return all(character in rest for character in old)


def problem_of(act, *arguments):
    with pytest.raises(DeckError) as caught:
        act(*arguments)
    return caught.value.problem


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(("host", "name", "sample"), SAMPLES)
def test_setup_only_adds_and_uninstall_restores_every_byte(home, host, name, sample, saved):
    home.write(name, text := SAVED[saved](sample)).chmod(0o640)
    before = home.state()

    home.set_up(host)
    after = home.state()
    assert "splashdeck" in home.text(name)
    assert is_within(text.replace(" ", ""), home.text(name))
    assert "\r\n" not in text or not re.search("(?<!\r)\n", home.text(name))
    assert after[name][0] == before[name][0]
    assert [file.read_bytes() for file in home.book.backups.iterdir()] == [text.encode()]

    assert (home.set_up(host), home.state()) == ([], after)
    home.uninstall(host)
    assert home.state() == before


@pytest.mark.parametrize("host", hosts())
def test_an_empty_home_is_empty_again_even_after_the_command_has_moved(home, host):
    home.set_up(host)
    assert home.set_up(host, "/new/splashdeck") == [("update", "server")]
    assert not any(b"/opt/bin" in data for _, data in home.state().values() if data)
    home.uninstall(host)
    assert home.state() == {}


def test_what_the_user_has_added_since_stays_with_its_comments(home):
    original = {CODEX: TOML, GEMINI: '{\n  "ui": {} // plain\n}\n', ".codex/AGENTS.md": "Be brief.\n"}
    for name, text in original.items():
        home.write(name, text)
    for host in ("codex", "gemini", "claude"):
        home.set_up(host)
    home.append(CODEX, later := '\n# Trusted\n[projects."/shop"]\ntrust_level = "trusted"\n')
    home.append(".codex/AGENTS.md", "\nBe kind.\n")
    home.replace(GEMINI, '"ui": {}', '"ui": {"theme": 1}')
    home.replace(RULES, '"mcp__splashdeck__apply"', '"mcp__splashdeck__apply",\n      "Read"')

    for host in ("codex", "gemini", "claude"):
        home.uninstall(host)

    assert {name: data.decode() for name, (_, data) in home.state().items() if data} == {
        CODEX: TOML + later,
        ".codex/AGENTS.md": "Be brief.\n\nBe kind.\n",
        GEMINI: '{\n  "ui": {"theme": 1} // plain\n}\n',
        RULES: '{\n  "permissions": {\n    "allow": [\n      "Read"\n    ]\n  }\n}\n',
    }


def test_pieces_that_the_user_has_edited_or_had_before_are_kept(home):
    home.write(RULES, own_rule := '{"permissions": {"allow": ["mcp__splashdeck__status"]}}')
    home.set_up("claude")
    home.replace(CLAUDE, "120000", "5000")
    home.append(".claude/skills/splashdeck/SKILL.md", "Mine.\n")
    home.replace(".claude/CLAUDE.md", "small edits", "all edits")
    edited = home.state()
    kept = [("keep", "server"), ("keep", "skill"), ("keep", "instructions")]

    assert (home.set_up("claude"), home.state()) == (kept, edited)
    assert sorted(home.uninstall("claude")) == sorted([*kept, ("remove", "approval")])
    assert home.state() == edited | {RULES: (edited[RULES][0], own_rule.encode())}


@pytest.mark.parametrize(
    ("host", "name", "text", "cause"),
    [
        ("claude", RULES, '{\n  "permissions": {"deny": ["Bash"]},\n}\n', "line 2: not valid JSON"),
        ("claude", CLAUDE, "{\n  // no\n}", "line 2: not valid JSON"),
        ("gemini", GEMINI, '{\n  // yes\n  "ui": {},\n}', "line 3: not valid JSON"),
        ("opencode", OPENCODE, '{\n  "a": 1\n  "b": 2\n}', "line 3: not valid JSON"),
        ("codex", CODEX, "a = 1\nb = [\n", "line 2: not valid TOML"),
        ("codex", ".codex/AGENTS.md", "Mine\n<!-- splashdeck:begin -->\nMine too\n", "line 2: Splashdeck's marks"),
        ("claude", RULES, '{"permissions": {"allow": "Read"}}', "permissions.allow is not a list"),
        ("codex", CODEX, '[mcp_servers.splashdeck]\ncommand = "other"\n', "already has a server named splashdeck"),
        ("claude", CLAUDE, '{"mcpServers": {"splashdeck": {"url": "x"}}}', "already has a server named splashdeck"),
    ],
)
def test_a_file_that_cannot_be_taken_as_it_is_stops_the_whole_host(home, host, name, text, cause):
    path, before = home.write(name, text), home.state()
    message = problem_of(home.set_up, host).message
    assert message.startswith(str(path))
    assert cause in message
    assert (home.uninstall(host), home.state()) == ([], before)


@pytest.mark.parametrize(("text", "cause"), [("a\u00a0= 1\n", "no-break space"), ("```toml\na = 1\n```\n", "```")])
def test_a_mistake_that_came_with_copied_text_is_named(home, text, cause):
    home.write(CODEX, text)
    assert cause in problem_of(home.set_up, "codex").hint


def test_a_file_that_broke_after_setup_is_not_touched_by_uninstall(home):
    home.set_up("claude")
    home.replace(RULES, 'apply"', 'apply",')
    before = home.state()
    assert "line 11: not valid JSON" in problem_of(home.uninstall, "claude").message
    assert home.state() == before


def test_a_read_only_file_is_refused(home):
    home.write(RULES, "{}").chmod(0o444)
    before = home.state()
    assert problem_of(home.set_up, "claude").message.endswith("settings.json is read-only.")
    assert home.state() == before


def test_links_stay_links_and_a_shared_block_goes_with_its_last_host(home):
    shared = home.write("dotfiles/AGENTS.md", "Be brief.\n")
    os.link(home.write("dotfiles/codex.toml", TOML), home.write(".codex/x", "").with_name("config.toml"))
    home.write(RULES, "{}")
    for name in (".codex/AGENTS.md", ".claude/CLAUDE.md"):
        (home / name).symlink_to(shared)
    before = home.state()

    for host in ("codex", "claude", "opencode"):
        home.set_up(host)
    assert home.text("dotfiles/codex.toml") == home.text(CODEX) != TOML
    assert not (home / ".config/opencode/AGENTS.md").exists(), "It would hide CLAUDE.md from OpenCode."
    for host in ("codex", "opencode", "claude"):
        assert shared.read_text().count("splashdeck:begin") == 1
        home.uninstall(host)
    assert home.state() == before


@pytest.mark.parametrize("moved", [CODEX, ".codex/AGENTS.md", ".codex"])
def test_what_is_moved_into_dotfiles_after_setup_is_followed_there(home, moved):
    home.write(CODEX, TOML)
    home.set_up("codex")
    (home / moved).symlink_to((home / moved).rename(home / "dotfiles"))
    before = home.state()

    assert (home.set_up("codex"), home.state()) == ([], before)
    home.uninstall("codex")
    assert ((home / moved).is_symlink(), (home / moved).exists(), home.text(CODEX)) == (True, True, TOML)
    assert not any(b"splashdeck" in data for _, data in home.state().values() if data)


def test_without_its_backup_a_file_is_still_left_as_valid_json(home):
    home.write(CLAUDE, "{}\n")
    home.set_up("claude")
    for backup in home.book.backups.iterdir():
        backup.unlink()
    home.uninstall("claude")
    assert json.loads(home.text(CLAUDE)) == {}


def test_a_file_keeps_its_access_list(home):
    # Linux's form of it: the owner, one more user who may read, the group, the mask, and all others.
    rules = ((0x01, 6, -1), (0x02, 4, os.getuid()), (0x04, 0, -1), (0x10, 4, -1), (0x20, 0, -1))
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *rule) for rule in rules)
    os.setxattr(path := home.write(CODEX, TOML), "system.posix_acl_access", acl)
    home.set_up("codex")
    assert (home.text(CODEX) != TOML, os.getxattr(path, "system.posix_acl_access")) == (True, acl)


def test_a_file_with_two_names_is_whole_after_a_write_that_had_no_room(home):
    os.link(path := home.write(CODEX, TOML), home / "other")
    code = f"""
import pathlib, resource
from splashdeck.installation.files import Content, read_file, replace_file
resource.setrlimit(resource.RLIMIT_FSIZE, ({len(TOML) + 9},) * 2)
replace_file(path := pathlib.Path({str(path)!r}), read_file(path), Content(b"#" * 999))
"""
    assert "Cannot write" in subprocess.run([sys.executable, "-B", "-c", code], capture_output=True, text=True).stderr
    assert home.text(CODEX) == TOML


def test_a_file_that_is_mounted_into_a_container_is_edited_in_place(home, monkeypatch):
    mounted, rename = home.write(CLAUDE, '{"a": 1}'), Path.replace

    def replace(source, target):
        if target == mounted:
            raise OSError(errno.EBUSY, "Device or resource busy")
        return rename(source, target)

    before = home.state()
    monkeypatch.setattr(Path, "replace", replace)
    home.set_up("claude")
    assert set(json.loads(home.text(CLAUDE))) == {"a", "mcpServers"}
    home.uninstall("claude")
    assert home.state() == before


def test_files_go_where_the_host_will_read_them(home):
    home.write("moved/AGENTS.override.md", "Mine.\n")
    home.set_up("codex", CODEX_HOME=str(home / "moved"))
    assert sorted(name for name, (_, data) in home.state().items() if data) == [
        "moved/AGENTS.override.md",
        "moved/config.toml",
        "moved/skills/splashdeck/SKILL.md",
    ]


def test_a_failed_write_is_rolled_back_and_one_that_is_cut_off_can_be_undone(home, monkeypatch):
    home.write(CLAUDE, '{"a": 1}')
    before, real, writes = home.state(), applying.replace_file, []

    def disk_is_full_at(*failing):
        def replace_file(*arguments, **options):
            writes.append(arguments)
            if len(writes) in failing:
                raise failed("No space left.")
            real(*arguments, **options)

        writes.clear()
        monkeypatch.setattr(applying, "replace_file", replace_file)

    disk_is_full_at(4)
    problem_of(home.set_up, "claude")
    assert home.state() == before

    disk_is_full_at(3, 4)
    problem_of(home.set_up, "claude")
    assert "splashdeck" in home.text(CLAUDE)
    disk_is_full_at()
    home.uninstall("claude")
    assert home.state() == before


def test_what_claude_writes_under_its_lock_is_not_overwritten(home, monkeypatch):
    home.write(CLAUDE, "{}")
    (lock := home / f"{CLAUDE}.lock").mkdir()
    waiting = threading.Event()
    monkeypatch.setattr("splashdeck.installation.files.time.sleep", lambda _: waiting.set())
    claude = threading.Thread(target=lambda: (waiting.wait(30), home.write(CLAUDE, '{"new": 1}'), lock.rmdir()))
    claude.start()
    assert "changed by another program" in problem_of(home.set_up, "claude").message
    claude.join()
    assert home.text(CLAUDE) == '{"new": 1}'


def test_only_the_task_tools_are_approved_and_a_wait_fits_the_timeout(home):
    home.write(OPENCODE, '{"permission": {"*": "ask", "splashdeck_apply": "deny"}}')
    for host in hosts():
        home.set_up(host)
    codex = tomllib.loads(home.text(CODEX))["mcp_servers"]["splashdeck"]
    assert set(server.TOOLS) == set(tools.TOOLS) == set(codex["tools"])
    assert codex["default_tools_approval_mode"] == "prompt"
    assert codex["tool_timeout_sec"] > 2 * arguments.MAX_WAIT_SECONDS
    assert {"SPLASHDECK_WORKER", "SPLASHDECK_DEPTH"} < set(codex["env_vars"])
    assert json.loads(home.text(RULES)) == {"permissions": {"allow": [f"mcp__splashdeck__{t}" for t in server.TOOLS]}}
    allowed = {f"splashdeck_{tool}": "allow" for tool in server.TOOLS}
    assert json.loads(home.text(OPENCODE))["permission"] == allowed | {"*": "ask", "splashdeck_apply": "deny"}


def test_opencode_gets_no_rules_that_would_pass_for_the_users_own(home):
    home.set_up("opencode")
    assert set(json.loads(home.text(".config/opencode/opencode.json"))) == {"$schema", "mcp"}


def test_opencodes_rules_go_once_they_stand_alone_and_never_outrank_the_users_for_our_tools(home):
    home.write(OPENCODE, '{"permission": {"bash": "ask", "splashdeck_d*": "deny"}}')
    home.set_up("opencode")
    allowed = {name for name, rule in json.loads(home.text(OPENCODE))["permission"].items() if rule == "allow"}
    assert allowed == {f"splashdeck_{tool}" for tool in server.TOOLS} - {"splashdeck_delegate", "splashdeck_diff"}
    home.replace(OPENCODE, '"bash": "ask", "splashdeck_d*": "deny", ', "")
    home.set_up("opencode")
    assert json.loads(home.text(OPENCODE))["permission"] == {}


_TEXTS = st.sampled_from(["a", "mcp", "// no", '"}', "é,", "/*"])
_LEAVES = _TEXTS | st.integers(0, 1)


def _holding(values):
    return _LEAVES | st.lists(values, max_size=2) | st.dictionaries(_TEXTS, values, max_size=2)


_VALUES = _holding(_holding(_LEAVES))


@settings(max_examples=120)
@given(
    st.dictionaries(_TEXTS, st.dictionaries(_TEXTS, _VALUES, max_size=2), max_size=3),
    st.sampled_from([None, 0, 2, "\t"]),
    st.sampled_from(["", " // c, }", " /* c */"]),
    st.booleans(),
)
def test_any_layout_of_json_takes_a_piece_and_gives_it_back(document, indent, comment, has_last_comma):
    strict = json.dumps(document, indent=indent) + "\n"
    loose = re.sub(r"([^{\[,\s])(\n\s*[}\]])", r"\1,\2", strict) if has_last_comma else strict
    for piece, text, form in (
        (Member("f", "server", {"b": [1]}, "jsonc", ("mcp", "ours")), loose.replace("\n", f"{comment}\n"), "jsonc"),
        (Item("f", "approval", "ours", ("mcp", "allow")), strict, "json"),
    ):
        added = piece.put_in(text)
        assert piece.found_in(added) == piece.value
        back = piece.taken_from(added, text)
        assert parse_document(back, Path("f"), form) == document
        assert "".join(back.split()) == "".join(text.split())
