import json
import re

import pytest

from splashdeck.model.checking.edits import Base, Edit
from splashdeck.model.scans import Scanner
from splashdeck.verify.scans.jobs import jobs_for
from splashdeck.verify.scans.started import Started

BASE = {
    "pyproject.toml": "[tool.ruff]\n[tool.mypy]\nfiles = ['src']\n",
    "Makefile": "test:\n\tpip install mypy\n\tpytest\nall: test lint\nlint:\n\t@ruff check\n",
    "scripts/check": "ruff format --check\ncd web && npm run --silent verify\n",
    "web/package.json": json.dumps({"scripts": {"verify": "npm run types", "types": "tsc", "lint": "eslint ."}}),
    "web/tsconfig.json": "{}",
    "web/eslint.config.js": "",
    "tests/fixtures/bad/go.mod": "module bad\n",
    "core/Cargo.toml": "[package]\n",
}
CHANGED = ("src/a.py", "web/a.ts", "tests/fixtures/bad/a.go", "core/src/lib.rs")


def jobs(changed=CHANGED, check="true", scanners=(), kinds=("static", "security")):
    edits = [Edit(path, BASE.get(path), "new") for path in changed]
    return jobs_for(kinds, edits, Base(frozenset(BASE), BASE), scanners, Started((("", check),), BASE))


@pytest.mark.parametrize(
    ("check", "left"),
    [
        ("make test", "ruff mypy eslint tsc"),
        ("make all", "mypy eslint tsc"),
        ("uv run python -m mypy && cd web && yarn lint", "ruff tsc"),
        ("scripts/check", "ruff mypy eslint"),
        ("cd admin && tsc", "ruff mypy eslint tsc"),
    ],
)
def test_configured_tools_run_unless_a_check_runs_them(check, left):
    assert [job.tool.name for job in jobs(check=check) if not job.skipped] == left.split()


def test_the_work_cannot_configure_a_tool_and_only_the_wanted_kinds_run():
    assert jobs([".bandit", "a.py"], kinds=["security"]) == []
    assert jobs(scanners=[Scanner("semgrep")], kinds=["secrets"]) == []


def test_a_named_commands_rules_are_put_back_and_what_it_scans_is_not():
    changed = ("rules/a.yml", ".semgrepignore", "infra/main.tf", "src/a.py")
    job = jobs(changed, scanners=[Scanner("uvx semgrep --sarif --config rules infra src")])[0]
    assert (job.tool.name, job.settings) == ("semgrep", {"rules/a.yml": None, ".semgrepignore": None})


def test_a_new_go_module_does_not_hide_its_files():
    base = Base(frozenset({"go.mod"}), {"go.mod": "module a\n"})
    edits = [Edit("b/go.mod", None, "module b\n"), Edit("b/b.go", None, "package b\n")]
    assert [job.folder for job in jobs_for(["static"], edits, base, (), Started((), {})) if job.command] == ["b"]


def test_mypy_is_never_given_two_modules_of_one_name():
    base = {"mypy.ini": "[mypy]\n", "main.py": "", "util.py": "", "bin/go.py": ""}
    edits = [Edit(path, base.get(path), "new") for path in ("main.py", "bin/go.py", "tools/util.py")]
    (job,) = jobs_for(["static"], edits, Base(frozenset(base), base), (), Started((), {}))
    given = [re.findall(r"\./([\w/.]+)", run) for run in job.command.split(" mypy ")[1:]]
    assert given == [["bin/go.py", "main.py", "util.py"], ["tools/util.py"]]
