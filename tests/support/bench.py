"""Checks run on a bench in this process, with no daemon."""

import asyncio
import contextlib
import site
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.git.snapshots import snapshot
from splashdeck.model.preparation import Recipe
from splashdeck.system.ledger import Ledger
from splashdeck.system.processes import Supervisor
from splashdeck.system.sandbox.sandbox import NoSandbox
from splashdeck.verify.bench import Bench
from splashdeck.verify.checkout import Subject
from splashdeck.verify.setup import Setup
from splashdeck.verify.walls import Rules


def bench_in(world, kind="overlays", setup=(), **rules):
    """`kind` is `overlays`, `mounts` (as with an older bubblewrap) or `none`."""
    world.data.prepare()
    checkouts = world.data.subfolder("checkouts")

    async def ask():
        usual = await Rules.usual(world.env, checkouts)
        assert usual.sandbox.has_overlays
        sandboxes = {"overlays": usual.sandbox, "mounts": replace(usual.sandbox, has_overlays=False)}
        hidden = (*usual.confinement.hidden, world.data.root)
        confinement = replace(usual.confinement, hidden=hidden, readable=(Path(sys.prefix),))
        sandbox = sandboxes.get(kind, NoSandbox("There is none."))
        return replace(usual, sandbox=sandbox, confinement=confinement, data=world.data.root, **rules)

    steps = Setup(Recipe(setup=tuple(setup)), Git(world.repo, world.env), Path()) if setup else None
    return Bench(Supervisor(Ledger(world.data.subfolder("children"))), checkouts, steps, ask)


async def work(world, files, seconds=200):
    """A candidate that is made in a worktree, so that the user's checkout stays as it is. None deletes a file."""
    world.data.prepare()
    if not (folder := world.data.root / "worker").exists():
        world.git("worktree", "add", "--quiet", "-b", "splashdeck/work", folder)
    world.git("reset", "--quiet", "--hard", "main", cwd=folder)
    world.git("clean", "-qfd", cwd=folder)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).unlink() if text is None else (folder / name).write_text(text)
    tree, until = await snapshot(Git(folder, world.env), world.config), asyncio.get_running_loop().time() + seconds
    return Subject(Git(world.repo, world.env), Path(), world.git("rev-parse", "HEAD"), tree, (), until)


@contextlib.asynccontextmanager
async def checking(bench, subject):
    """Gives a function from a command to its result."""
    async with bench.checkout(subject, subject.tree) as checkout:

        async def run(check, **options):
            return (await checkout.run(check, **options)).result

        yield run


async def output_of(run, check, **options):
    result = await run(check, **options)
    assert result.exit_code == 0, result.output
    return result.output.strip()


def make_venv(world, folder):
    """With our own pytest in it. Gives its site-packages."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True, env=world.env)
    [packages] = folder.glob("lib/*/site-packages")
    (packages / "tools.pth").write_text(site.getsitepackages()[0])
    world.program("pytest", f"#!{folder}/bin/python\nimport pytest\nexit(pytest.console_main())\n", folder / "bin")
    return packages


def contents(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*") if not path.is_dir() and path.suffix != ".pyc"}
