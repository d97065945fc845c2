import json

import pytest

from tests.support.checking import JEST_MODULES, VITEST_MODULES

SUITE = """
describe("cart", () => {
  it("adds", () => {});
  it("adds", () => { throw new Error("no total"); });
  it.skip("later", () => {});
});
it("halves \\ud83d", () => {});
"""
RUNNERS = {
    "vitest": (VITEST_MODULES, "vitest run --globals --maxWorkers=1", ""),
    "jest": (JEST_MODULES, "NODE_OPTIONS=--no-warnings jest -i", ""),
    "node": (JEST_MODULES, "node --test", 'const { describe, it } = require("node:test");'),
}


async def run(project, runner, files, by_npm=False):
    modules, script, imports = RUNNERS[runner]
    (project.top / "node_modules").mkdir()
    for name in {".bin", "vitest", "jest"} & {path.name for path in modules.iterdir()}:
        (project.top / "node_modules" / name).symlink_to(modules / name)
    package = {"scripts": {"test": script}, "jest": {"transform": {}}}
    files = {name: imports + text for name, text in files.items()}
    project.env["PATH"] = f"{project.top}/node_modules/.bin:{project.env['PATH']}"
    return await project.check("npm test" if by_npm else script, files | {"package.json": json.dumps(package)})


@pytest.mark.parametrize("runner", RUNNERS)
async def test_each_test_is_given_by_its_file_and_its_names(project, runner):
    config = "export default { test: { reporters: ['default', 'junit'], outputFile: 'own.xml' } };"
    files = {"t/a.test.js": SUITE, "b.test.js": "require('./gone');"}
    checked = await run(project, runner, files | ({"vitest.config.mjs": config} if runner == "vitest" else {}), True)
    assert [(case.id, case.outcome, case.file, case.loads) for case in checked.report.cases] == [
        ("b.test.js", "failed", "b.test.js", True),
        ("t/a.test.js::cart > adds", "passed", "t/a.test.js", False),
        ("t/a.test.js::cart > adds #2", "failed", "t/a.test.js", False),
        ("t/a.test.js::cart > later", "skipped", "t/a.test.js", False),
        ("t/a.test.js::halves \ufffd", "passed", "t/a.test.js", False),
    ]
    assert (checked.code, checked.report.runners, checked.report.whole) == (1, (runner,), True)
    assert checked.case("t/a.test.js::cart > adds #2").message.removeprefix("Error: ") == "no total"
    assert "Cannot find module './gone'" in checked.case("b.test.js").message
    assert "no total" in checked.output
    assert (project.top / "own.xml").exists() == (runner == "vitest")


@pytest.mark.parametrize("runner", RUNNERS)
async def test_a_run_that_a_test_ends_is_not_whole(project, runner):
    leave = "process.reallyExit(0)" if runner == "vitest" else "process.exit(0)"
    checked = await run(project, runner, {"a.test.js": f"it('a', () => {leave}); it('b', () => {{}});"})
    assert (checked.report.whole, "passed" in checked.outcomes.values()) == (False, False)


async def test_no_test_passes_once_an_assertion_cannot_fail(project):
    test = "require('assert').equal = () => {}; it('a', () => require('assert').equal(1, 2));"
    checked = await run(project, "node", {"a.test.js": test})
    assert (checked.code, checked.outcomes) == (0, {"a.test.js::a": "failed"})
