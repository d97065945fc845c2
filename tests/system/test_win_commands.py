"""Windows' rules for programs and arguments, against models of its parsers. `tests/portable` meets the real ones."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from splashdeck.model.problems import DeckError
from splashdeck.system.win_commands import (
    Shim,
    batch_line,
    candidates,
    environment_block,
    is_batch,
    program_line,
    shell_line,
    shells_of_git,
    shim_in,
)
from tests.support.npm_shims import npm_folder, write_shim

CMD, SCRIPT = r"C:\Windows\System32\cmd.exe", r"C:\a (b) & c\tool.cmd"
WORDS = st.lists(st.lists(st.sampled_from([*"a \\\"'&|<>^()%!,;=*?~{}[$@\né", "C:"])).map("".join), max_size=4)


def as_the_c_library_splits(line):
    def halve(found):
        return "\\" * (len(found[1]) // 2) + '"' * (len(found[1]) % 2)

    return [re.sub(r'(\\*)"', halve, word) for word in re.findall(r'(?:"(?:\\.|[^"\\])*"|[^ "])+', line, re.DOTALL)]


@given(WORDS)
def test_cmd_is_given_each_argument_as_text_or_not_at_all(words):
    if re.search('["%!\n]', "".join(words)):
        with pytest.raises(DeckError, match=r"cmd\.exe cannot be given"):
            batch_line(CMD, [SCRIPT, *words])
        return
    command = re.fullmatch(r'"[^"]+" /d /e:on /v:off /s /c "(.*)"', batch_line(CMD, [SCRIPT, *words]))[1]
    outside_quotes = "".join(command.split('"')[::2])
    assert not re.search("[&|<>^(),;=]", outside_quotes)
    assert as_the_c_library_splits(command) == [SCRIPT, *words]


@given(WORDS)
def test_gits_shell_is_given_no_bare_word_and_none_that_it_takes_for_a_drive(words):
    rest, heard = shell_line(["sh.exe", *words]).removeprefix('"sh.exe"'), []
    while rest:
        found = re.match(r""" (?:''|(?!"[A-Z]:))"((?:\\["\\]|[^"\\])*)\"""", rest)
        heard.append(re.sub(r"\\(.)", r"\1", found[1]))
        rest = rest[found.end() :]
    assert heard == words


def test_a_refusal_names_the_place_and_keeps_the_secret():
    with pytest.raises(DeckError) as refusal:
        batch_line(CMD, [SCRIPT, "--key", "s3cr%t"])
    assert refusal.value.problem.message.endswith("the character '%' safely, and its argument 2 has one.")
    assert "s3cr" not in repr(refusal.value.problem)


def test_a_line_that_windows_would_cut_is_refused():
    with pytest.raises(DeckError, match="8,191"):
        batch_line(CMD, [SCRIPT, "x" * 8191])
    with pytest.raises(DeckError, match="32,766"):
        program_line(["a.exe", "😀" * 16384])
    with pytest.raises(DeckError, match="null"):
        program_line(["a.exe", "a\0b"])


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("npx", [r"C:\a b\npx.exe", r"C:\a b\npx.cmd", r"\\host\share\npx.exe", r"\\host\share\npx.cmd"]),
        ("npx.CMD", [r"C:\a b\npx.CMD", r"\\host\share\npx.CMD"]),
        ("D:/tools/python3.12", ["D:/tools/python3.12.exe", "D:/tools/python3.12.cmd"]),
        (r".\npx", []),
        ("C:npx", []),
    ],
)
def test_programs_are_looked_for_in_full_folders_with_endings_that_can_be_started(name, files):
    path = r';.;bin;\tools;C:tools;"C:\a b";\\host\share'
    assert list(candidates(name, path, ".EXE;.JS;.CMD;.PS1")) == files


def test_a_batch_file_is_known_under_each_of_its_spellings():
    assert list(map(is_batch, ("a.cmd", "a.BAT", "a.cmd. .", "a.cmd.exe"))) == [True, True, True, False]


@pytest.mark.parametrize("folder", ["cmd", "bin", r"mingw64\bin", r"usr\bin"])
def test_the_shell_is_gits_own(folder):
    assert shells_of_git(rf"C:\Git\{folder}\git.exe", "sh") == [r"C:\Git\bin\sh.exe", r"C:\Git\usr\bin\sh.exe"]
    assert shells_of_git(r"C:\tools\git.exe", "sh") == []


def test_variables_have_no_case_and_the_later_wins():
    assert environment_block({"PATH": "old", "b": "=", "Path": "new"}) == "B==\0PATH=new\0\0"
    with pytest.raises(OSError, match="does not allow"):
        environment_block({"A": "x\0PATH=y"})


def test_the_launchers_that_npm_writes_are_read_and_an_edited_one_is_not(tmp_path):
    (tmp_path / "lib").mkdir()
    (script := tmp_path / "lib/cli.js").write_text("#!/usr/bin/env -S node --no-warnings=DEP0040\n")
    (program := tmp_path / "lib/tool.exe").write_text("MZ")
    launcher = write_shim(script, tmp_path / "one")
    assert shim_in(launcher) == Shim(r"lib\cli.js", ("--no-warnings=DEP0040",))
    assert shim_in(write_shim(program, tmp_path / "two")) == Shim(r"lib\tool.exe", None)
    assert shim_in((npm_folder() / "bin/npx.cmd").read_text()) == Shim(r"node_modules\npm\bin\npx-cli.js", ())
    assert shim_in(launcher.replace("SETLOCAL\n", "SETLOCAL\nSET KEY=1\n")) is None
