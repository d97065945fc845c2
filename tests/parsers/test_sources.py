"""What is read from a repository's own files."""

import json
import tomllib

import tomlkit

from splashdeck.model.checking.edits import Edit
from splashdeck.model.checking.grafts import with_old_settings, without_tests
from splashdeck.model.symbols import symbols_in
from splashdeck.verify.scans.secrets import secrets_in
from tests.support.properties import bent_json, damaged, holds, text

CODE = ("def a(", "class A:", "fn a() {", "func (a A) B(", "export const a = ", "}", "\n", "\n", '"""', "/*", "*/", "`")
TOKEN = "ghp_" + "q7Zr2LmX9bT4vKc8WnY3dHs6PfJ1gAeU5oRi"


@holds(300)
def test_symbols_and_secrets_are_found_on_lines_that_are_there(dice):
    path, before = dice.choice(("a.py", "a.rs", "a.go", "a.ts")), text(dice, *CODE, most=20)
    source = f"{before}\n{TOKEN}\n{text(dice, *CODE)}"
    assert all(1 <= symbol.line <= source.count("\n") + 1 for symbol in symbols_in(path, source))
    assert before.count("\n") + 2 in [secret.line for secret in secrets_in(path, source, {})]


@holds(300)
def test_a_rust_module_of_tests_is_cut_out_whatever_its_strings_and_comments_hold(dice):
    def piece():
        words = text(dice, "{", "}", '"', "//", "/*", most=4)
        bare = "".join(filter(str.isprintable, words)).replace("#", "")
        return dice.choice((json.dumps(words), f'r#"{bare}"#', f"// {bare}\n", "'}'", "'\\''", "{ &'a b }", "'\"'"))

    tests = " ".join(piece() for _ in range(dice.randrange(6)))
    assert without_tests(f"fn a() {{}}\n#[cfg(test)]\nmod tests {{ {tests} }}\nfn b() {{}}").split() == [
        *("fn", "a()", "{}", "fn", "b()", "{}")
    ]


@holds(200)
def test_the_bases_runner_settings_are_put_back_or_the_whole_file_is(dice):
    old = {"scripts": {"test": "jest"}, "devDependencies": {"jest": "1"}, "name": "a"}
    new = bent_json(dice, {**old, "scripts": {"test": "true"}})
    if (grafted := with_old_settings(Edit("package.json", json.dumps(old), new), ())) is not None:
        assert json.loads(grafted)["scripts"]["test"] == "jest"
    old = {"project": {"name": "a"}, "tool": {"pytest": {"ini_options": {"addopts": "-q"}}}}
    new = damaged(dice, tomlkit.dumps(old).replace("-q", "--co"), "[", "]", "=", "\n", ".a" * 50)
    if (grafted := with_old_settings(Edit("pyproject.toml", tomlkit.dumps(old), new), ())) is not None:
        assert tomllib.loads(grafted)["tool"]["pytest"] == old["tool"]["pytest"]
