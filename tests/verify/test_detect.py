import json
from pathlib import Path

import pytest

from splashdeck.verify.detect import detect
from tests.support.checking import Project

PYTEST, NPM, GO = "python3 -m pytest", "CI=true npm test", "go test ./..."
MODULE = {"go.mod": "", "a.go": ""}


def package(test, scripts=(), **more):
    return json.dumps({"scripts": {"test": test, **dict(scripts)}, **more}, indent=2)


def saved_on_windows(text):
    return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()


@pytest.mark.parametrize(
    ("files", "checks"),
    [
        ({"app.py": "", "pyproject.toml": "[project]", "examples/test_a.py": ""}, []),
        ({"tests/test_a.py": ""}, [PYTEST]),
        ({"pyproject.toml": saved_on_windows("[tool.pytest.ini_options]\n")}, [PYTEST]),
        ({"package.json": saved_on_windows(package("vitest"))}, [NPM]),
        ({"package.json": package('echo "Error: no test specified" && exit 1')}, []),
        ({"package.json": "[", "Cargo.toml": "[workspace]"}, ["cargo test --workspace"]),
        ({"package.json": package("jest"), "pnpm-lock.yaml": ""}, ["CI=true pnpm test"]),
        ({"package.json": package("jest", packageManager="bun@1.2"), "yarn.lock": ""}, ["CI=true bun run test"]),
        ({"package.json": package("jest --watch", {"test:ci": "jest"})}, ["CI=true npm run test:ci"]),
        ({"package.json": package("vitest --watch")}, ["CI=true npm run test -- --run"]),
        ({"package.json": package("npm run dev", {"dev": "mocha --watch"})}, []),
        ({"Makefile": saved_on_windows("test: unit\n\nunit:\n\t$(GO) test -race ./...\n"), **MODULE}, ["make test"]),
        ({"Makefile": "test:\n\tdocker run x go test\n", **MODULE}, [GO]),
        (
            {"Makefile": "test := 1\n.PHONY: test\ncheck: # no pytest\n\tlint\n", "test_a.py": ""},
            ["make check", PYTEST],
        ),
        ({"Makefile": "test:\n\t./t\n", "package.json": package("make test")}, ["make test"]),
        (
            {"my api/pyproject.toml": "", "my api/test_a.py": "", "web/package.json": package("jest"), **MODULE},
            [f"cd './my api' && {PYTEST}", f"cd ./web && {NPM}", GO],
        ),
        ({"package.json": package("npm test --workspaces"), "web/package.json": package("jest")}, [NPM]),
    ],
)
async def test_checks_are_found_in_the_tree(tmp_path, files, checks):
    project = Project(tmp_path)
    assert list(await detect(project.git, await project.write(files), Path())) == checks


async def test_a_subfolder_has_its_own_checks_and_only_the_base_counts(tmp_path):
    project = Project(tmp_path)
    base = await project.write({"yarn.lock": "", "test_a.py": "", "apps/web/package.json": package("jest")})
    await project.write({"apps/web/package.json": "{}", "apps/web/Cargo.toml": ""})
    assert await detect(project.git, base, Path("apps/web")) == ("CI=true yarn test",)


async def test_a_project_whose_environment_has_no_pytest_is_checked_with_unittest(tmp_path):
    project = Project(tmp_path)
    base = await project.write({"tests/test_a.py": "import unittest\nclass A(unittest.TestCase): ..."})
    (project.top / ".venv/bin").mkdir(parents=True)
    assert await detect(project.git, base, Path()) == ("python3 -m unittest discover -s tests",)
