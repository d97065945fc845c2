import json
import shutil
import subprocess
import time

import pytest

from splashdeck.git.command import Git
from splashdeck.git.snapshots import snapshot
from splashdeck.model.problems import DeckError
from splashdeck.verify.lending import lend_to_worktree
from tests.support import real_agents
from tests.support import steps as s
from tests.support.bench import bench_in, checking, contents, make_venv, output_of, work
from tests.support.tasks import run as run_task

PYTHON_PROJECT = {
    ".gitignore": ".venv/\nnode_modules/\n",
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n',
    "lib/shop/__init__.py": "WHOSE = 'user'\n",
    "lib/old/__init__.py": "",
    "tests/test_shop.py": "import shop\n\ndef test_whose():\n    assert shop.WHOSE == 'user'\n",
}
BROKEN = {"lib/shop/__init__.py": "WHOSE = 'candidate'\n"}
WHOSE = "python -Bc 'import shop; print(shop.WHOSE)'"
FINDER = """
import sys
from importlib.machinery import PathFinder
class Finder:
    def find_spec(name, path, target):
        return PathFinder.find_spec(name, [{folder!r}]) if name in ('shop', 'old') else None
sys.meta_path.insert({place}, Finder)
"""


def install(world, packages, how, place=9):
    folder = world.repo / "lib"
    if how == "a stale copy":
        shutil.copytree(folder, packages, dirs_exist_ok=True)
    elif how == "a finder":
        (packages / "__editable___shop_finder.py").write_text(FINDER.format(folder=str(folder), place=place))
        (packages / "__editable__.shop.pth").write_text("import __editable___shop_finder")
    else:
        folder = shutil.copytree(folder, world.root / "clone/lib") if how == "another checkout" else folder
        (packages / "_shop.pth").write_text(f"{folder}\n")


@pytest.mark.parametrize("kind", ["overlays", "none"])
@pytest.mark.parametrize("how", ["a path file", "a finder", "another checkout", "a stale copy"])
async def test_checks_import_the_candidate_however_the_project_is_installed(world, kind, how):
    world.commit(PYTHON_PROJECT)
    install(world, make_venv(world, world.repo / ".venv"), how)
    async with checking(bench_in(world, kind), await work(world, BROKEN | {"lib/old/__init__.py": None})) as run:
        assert await output_of(run, WHOSE) == "candidate"
        assert "No module named 'old'" in (await run("python -c 'import old'")).output


@pytest.mark.parametrize("kind", ["overlays", "none"])
async def test_a_package_broken_in_the_work_fails_though_it_is_installed_from_the_main_checkout(world, kind):
    world.commit(PYTHON_PROJECT)
    install(world, make_venv(world, venv := world.repo / ".venv"), "a path file")
    world.env["PATH"] += f":{real_agents.TOOLS / 'uv/bin'}"
    subject, before = await work(world, BROKEN), contents(venv)
    naive = subprocess.run([venv / "bin/pytest", "-q"], cwd=world.data.root / "worker", env=world.env, check=False)
    assert naive.returncode == 0
    async with checking(bench_in(world, kind), subject) as run:
        assert "assert 'candidate' == 'user'" in (await run("uv run pytest -q")).output
        assert await output_of(run, f". .venv/bin/activate && {WHOSE} && .venv/bin/{WHOSE}") == "candidate\ncandidate"
        await run("rm -rf .venv/lib")
    assert {path: time for path, time in contents(venv).items() if path in before} == before


async def test_imports_that_cannot_be_led_to_the_candidate_are_no_evidence(world):
    world.commit(PYTHON_PROJECT)
    install(world, make_venv(world, world.root / "venv"), "a finder", place=0)
    world.env |= {"VIRTUAL_ENV": f"{world.root}/venv", "PATH": f"{world.root}/venv/bin:{world.env['PATH']}"}
    subject = await work(world, BROKEN)
    async with checking(bench_in(world), subject) as run:
        assert await output_of(run, WHOSE) == "candidate"
    with pytest.raises(DeckError, match=f"would import old from {world.repo}"):
        async with checking(bench_in(world, "none"), subject):
            pass


def node_project(world):
    """A workspace, as pnpm lays one out."""
    world.commit(
        {
            ".gitignore": "node_modules/\n",
            "package.json": json.dumps({"scripts": {"test": "runner"}}),
            "packages/core/index.js": "module.exports = 'user ' + require('dep')",
        }
    )
    modules = world.repo / "node_modules"
    (dep := modules / ".pnpm/dep@1/node_modules/dep").mkdir(parents=True)
    (dep / "index.js").write_text("module.exports = 'and dep'")
    script = "require('fs').mkdirSync('node_modules/.cache/x', {recursive: true})\n"
    script += "console.log(require('module').createRequire(process.cwd() + '/')('@shop/core'))"
    world.program("cli.js", f"#!/usr/bin/env node\n{script}", modules / "runner")
    links = {
        "node_modules/.bin/runner": "../runner/cli.js",
        "node_modules/@shop/core": "../../packages/core",
        "packages/core/node_modules/dep": "../../../node_modules/.pnpm/dep@1/node_modules/dep",
    }
    for name, goal in links.items():
        (world.repo / name).parent.mkdir(exist_ok=True)
        (world.repo / name).symlink_to(goal)
    world.env["PATH"] = f"{real_agents.TOOLS / 'node/bin'}:{world.env['PATH']}"
    return {"packages/core/index.js": "module.exports = 'candidate ' + require('dep')"}


@pytest.mark.parametrize("kind", ["overlays", "mounts", "none"])
async def test_node_modules_are_lent_with_workspaces_that_lead_to_the_candidate(world, kind):
    subject = await work(world, node_project(world) | {"package.json": '{"dependencies": {"new": "1"}}'})
    bench, before = bench_in(world, kind), contents(world.repo / "node_modules")
    async with bench.reusing():
        async with checking(bench, subject) as run:
            assert await output_of(run, "runner; git status --short") == "candidate and dep"
            assert "This work changes package.json" in (await run("node -e 'require(\"new\")'")).hint
            await run("rm -rf node_modules/*")
        async with checking(bench, subject) as run:
            assert await output_of(run, "test ! -e node_modules/.cache && runner") == "candidate and dep"
    assert contents(world.repo / "node_modules") == before


async def test_dependencies_that_the_agent_could_have_edited_are_not_used(world):
    subject = await work(world, node_project(world))
    bench = bench_in(world, exposed_since=time.time())
    first = await bench.fingerprint(subject)
    time.sleep(0.05)
    world.program("left", "", world.repo / "node_modules/.cache")
    async with bench.reusing(), checking(bench, subject) as run:
        await output_of(run, "runner")
        assert await bench.fingerprint(subject) == first
    world.program("cli.js", "true", world.repo / "node_modules/runner")
    async with bench.reusing(), checking(bench, subject) as run:
        result = await run("runner")
        assert (result.exit_code, "node_modules changed while the agent could" in result.hint) == (127, True)
    with pytest.raises(DeckError, match=r"would commit node_modules/\.bin/runner"):
        async with checking(bench_in(world), await work(world, {".gitignore": "", "node_modules/.bin/runner": ""})):
            pass


async def test_the_fingerprint_follows_what_a_result_depends_on(world):
    subject = await work(world, node_project(world))
    seen = [await bench_in(world).fingerprint(subject)]
    world.env["WINDOWID"] = "7"
    (world.repo / "packages/core/new.js").touch()
    assert await bench_in(world).fingerprint(subject) == seen[0]
    seen += [await bench.fingerprint(subject) for bench in (bench_in(world, "none"), bench_in(world, setup=["true"]))]
    (world.repo / "node_modules/new").mkdir()
    seen.append(await bench_in(world).fingerprint(subject))
    world.env["NODE_ENV"] = "production"
    assert len({*seen, await bench_in(world).fingerprint(subject)}) == 5


async def test_setup_takes_the_place_of_lending(world):
    subject = await work(world, node_project(world))
    install = "test ! -e node_modules && mkdir -p node_modules/.bin && ln -s /bin/echo node_modules/.bin/runner"
    async with checking(bench_in(world, setup=[install]), subject) as run:
        assert await output_of(run, "runner own; test ! -e packages/core/node_modules") == "own"


async def test_a_worker_gets_dependencies_that_enter_no_snapshot(world):
    files = node_project(world) | BROKEN | {".gitignore": ""}
    world.commit(PYTHON_PROJECT)
    install(world, make_venv(world, world.repo / ".venv"), "a finder")
    subject, folder = await work(world, files), world.data.root / "worker"
    for _ in range(2):
        env = await lend_to_worktree(subject.git, folder, folder, world.env)
    seen = subprocess.check_output(f"runner && {WHOSE}", shell=True, cwd=folder, env=env, text=True)
    assert seen == "candidate and dep\ncandidate\n"
    assert await snapshot(Git(folder, world.env), world.config) == subject.tree


def test_a_task_needs_no_configuration_for_its_worker_or_its_check(world):
    files = node_project(world)
    world.play(*(s.edit(name, text) for name, text in files.items()), s.shell("runner > said.txt"))
    result = run_task(world, "--apply", check="npm test | grep candidate")
    assert (result.code, (world.repo / "said.txt").read_text()) == (0, "candidate and dep\n")
    assert world.git("show", "--name-only", "--format=").split() == [*files, "said.txt"]
    assert (world.repo / "node_modules/runner/cli.js").is_file()
