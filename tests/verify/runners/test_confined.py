from pathlib import Path

from splashdeck.verify.detect import detect
from tests.support.bench import bench_in, work
from tests.support.checking import toolchain_env


async def test_the_detected_checks_of_a_mixed_project_all_report_from_the_sandbox(world):
    world.env |= toolchain_env()
    world.commit(
        {
            "test_a.py": "def test_a(): pass",
            "web/package.json": '{"scripts": {"test": "node --test"}}',
            "web/a.test.js": "require('node:test')('a', () => {})",
            "api/go.mod": "module api",
            "api/a_test.go": 'package api\nimport "testing"\nfunc TestA(t *testing.T) {}',
            "core/Cargo.toml": '[package]\nname = "shop"\n[lib]\ndoctest = false',
            "core/src/lib.rs": "#[test] fn a() {}",
        }
    )
    subject = await work(world, {"colour.txt": "colour = green\n"})
    async with bench_in(world).checkout(subject, subject.tree) as checkout:
        runs = [await checkout.run(check) for check in await detect(subject.git, subject.base, Path())]
    assert [run.result.output for run in runs if run.result.exit_code or not run.report.whole] == []
    assert [(case.id, case.file, case.outcome) for run in runs for case in run.report.cases] == [
        ("test_a.py::test_a", "test_a.py", "passed"),
        ("web/a.test.js::a", "web/a.test.js", "passed"),
        ("api::TestA", "api/a_test.go", "passed"),
        ("core/src/lib.rs::a", "core/src/lib.rs", "passed"),
    ]
