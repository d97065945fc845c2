import asyncio
import os
import resource
import shutil
import socket
from dataclasses import replace

import psutil
import pytest

from splashdeck.model.problems import DeckError
from splashdeck.model.sandbox import Enforced
from splashdeck.model.settings import CheckSettings
from splashdeck.verify import checkout
from tests.support.bench import bench_in, checking, output_of, work
from tests.support.tasks import GREEN, PYTHON, run

GREEN_FILES = {"colour.txt": "colour = green\n"}
LISTING = "find . -name .git -prune -o -printf '%p %y %m %l\\n' | sort; cat colour.txt; git status --short"


@pytest.fixture
def server():
    """A command that connects to a listener of this test's."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"{PYTHON} -Sc 'import socket; socket.create_connection({listener.getsockname()})'".replace(
            "'127.0.0.1'", '"127.0.0.1"'
        )


async def test_a_check_sees_the_candidate_and_nothing_else_of_the_work(world, server):
    world.commit({".gitignore": "*.local\n"})
    world.git("tag", "-a", "v1.2", "-m", "A release")
    world.git("remote", "add", "origin", "https://user:hunter2hunter2@example.test/shop")
    world.git("worktree", "add", "--quiet", other := world.root / "other")
    (world.home / ".ssh").mkdir()
    for file in (world.repo / "mine.local", world.repo / "untracked", other / "draft", world.home / ".ssh/key"):
        file.write_text("hunter2hunter2")
    (notes := world.home / "notes").write_text("mine")
    world.env |= {"SHOP_TOKEN": "hunter2hunter2", "JAVA_HOME": "/opt/java", "DATABASE_URL": "sqlite://"}
    bench, subject = bench_in(world), await work(world, GREEN_FILES)
    (world.data.root / "worker/edited.local").write_text("hunter2hunter2")
    assert await bench.enforced(subject) == Enforced("bubblewrap", network=False)

    async with checking(bench, subject) as run:
        assert await output_of(run, "cat colour.txt; echo $JAVA_HOME") == "colour = green\n/opt/java"
        assert await output_of(run, f"env | grep hunter2; grep -rIs hunter2hunter2 {world.root}; true") == ""
        described = await output_of(run, "git describe --dirty; git status --short; git branch --format='%(refname)'")
        assert (described[:8], "dirty" in described, "splashdeck/" in described) == ("v1.2-1-g", False, False)
        own = "s = socket.create_server(('127.0.0.1', 0)); socket.create_connection(s.getsockname())"
        await output_of(run, f'touch made $TMPDIR/made && {PYTHON} -Sc "import socket; {own}"')
        assert "`writable` under [sandbox]" in (await run(f"echo x > {notes}")).hint
        assert "`network = true`" in (await run(server)).hint
        assert "did not get DATABASE_URL" in (await run('test -n "$DATABASE_URL"')).hint
        assert "`readable` under [sandbox]" in (await run(f"sh {other}/draft")).hint
        assert (await run(f"echo FileNotFoundError; cat {other}/absent {world.repo}/untracked")).hint == ""
        assert (await run("no-such-program")).exit_code == 127
    assert (notes.read_text(), (world.repo / "made").exists()) == ("mine", False)
    assert (list((world.data.root / "checkouts").iterdir()), len(world.git("worktree", "list").split("\n"))) == ([], 3)


def test_settings_give_checks_variables_and_the_network(world, server):
    world.configure('[checks]\nenv = ["SHOP_*"]\nnetwork = true')
    world.env["SHOP_TOKEN"] = "hunter2hunter2"
    world.play(GREEN)
    assert run(world, check=f'test -n "$SHOP_TOKEN" && test ! -e {world.data.token} && {server}').code == 0


async def test_a_demand_for_no_network_beats_the_setting_and_blocks_without_a_sandbox(world):
    subject, rules = await work(world, GREEN_FILES), {"no_network": True, "settings": CheckSettings(network=True)}
    assert not (await bench_in(world, **rules).enforced(subject)).network
    with pytest.raises(DeckError, match="Nothing can keep the checks off the network"):
        async with checking(bench_in(world, "none", **rules), subject):
            pass


async def test_setup_is_confined_too_but_has_the_network_and_the_package_index(world, server):
    world.env |= {"PIP_INDEX_URL": "https://me:hunter2@example.test", "NPM_TOKEN": "x" * 12, "SHOP_TOKEN": "y" * 12}
    (notes := world.home / "notes").write_text("mine")
    report = 'echo "$PIP_INDEX_URL,$NPM_TOKEN,$SHOP_TOKEN"'
    steps = (server, f"{report} > seen; echo blue > colour.txt; echo x > {notes}; true")
    settings, subject = CheckSettings(setup_env=("NPM_TOKEN",)), await work(world, GREEN_FILES)
    async with checking(bench_in(world, setup=steps, settings=settings), subject) as run:
        seen = await output_of(run, f"cat seen colour.txt {notes}; {report}")
    assert seen == f"https://me:hunter2@example.test,{'x' * 12},\ncolour = green\nmine,,"
    with pytest.raises(DeckError, match="Setup failed") as failure:
        async with checking(bench_in(world, setup=['test -n "$NPM_TOKEN"']), subject):
            pass
    assert "add it to `setup_env`" in failure.value.problem.hint


async def test_only_a_hidden_check_can_read_its_files(world):
    secret = world.program("secret.sh", "grep green colour.txt", world.root / "kept")
    check = f"/bin/sh {secret}"
    async with checking(bench_in(world, hidden_checks=[check]), await work(world, GREEN_FILES)) as run:
        assert "grep" not in (await run(f"cat {secret}")).output
        assert await output_of(run, check, hidden=True) == "colour = green"


@pytest.mark.parametrize("kind", ["overlays", "none"])
async def test_a_reused_checkout_is_as_a_new_one_and_our_git_obeys_nothing_in_it(world, kind):
    world.git("init", "--quiet", library := world.root / "library")
    world.commit({"code.txt": "library\n"}, cwd=library)
    world.git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", library, "lib")
    world.commit({"a/b/deep.txt": "deep\n", "swapped": "a file\n", "same.txt": "same\n", "tool": ""})
    world.git("config", "filter.loud.clean", f"touch {world.root}/obeyed; cat")
    world.git("config", "filter.loud.smudge", f"touch {world.root}/obeyed; cat")
    (outside := world.root / "outside").mkdir()
    subject = await work(
        world, GREEN_FILES | {"a/b/deep.txt": None, "new/one.txt": "", "swapped": None, "swapped2": ""}
    )
    base, bench = world.git("rev-parse", "HEAD^{tree}"), bench_in(world, kind)
    mess = f"""
        echo '* filter=loud' > .gitattributes; git config core.fsmonitor 'touch {world.root}/obeyed'
        touch -r same.txt $TMPDIR/then; echo SAME > same.txt; touch -r $TMPDIR/then same.txt; touch swapped2
        rm -r new; ln -s {outside} new; rm colour.txt; mkfifo colour.txt; chmod +x tool; echo x > lib/code.txt
        mkdir -p left/behind; touch left/behind/file lib/stray; chmod 0 left/behind left
    """
    look = f"{LISTING}; cat same.txt lib/code.txt; ls $TMPDIR; git config core.fsmonitor; git -C lib log --format=%s"
    async with checking(bench, replace(subject, tree=base)) as run:
        fresh = await output_of(run, look)
    async with bench.reusing():
        async with bench.checkout(subject, subject.tree) as first:
            rewrote = (await first.run(mess)).result.rewrote
            assert rewrote == ("colour.txt", "lib/code.txt", "new/one.txt", "same.txt", "tool")
        async with bench.checkout(subject, base) as second:
            assert (second.root, (await second.run(look)).result.output.strip()) == (first.root, fresh)
    assert ((world.root / "obeyed").exists(), list(outside.iterdir()), first.root.exists()) == (False, [], False)


@pytest.mark.parametrize("kind", ["overlays", "none"])
async def test_a_check_that_forks_floods_or_hangs_ends_on_time(world, kind):
    nap = f"sleep 300.{os.getpid()}"
    subject, loop = await work(world, GREEN_FILES), asyncio.get_running_loop()
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    async with bench_in(world, kind).checkout(subject, subject.tree) as bench:
        left = (await bench.run(f"setsid {nap} & ({nap} &); echo done; exit 3")).result
        assert (left.exit_code, left.output, left.timed_out) == (3, "done\n", False)
        flood = (await bench.run("yes $(printf %0999d 0) | head -c 150000000; echo; echo end")).result
        assert (len(flood.output) < 70_000, flood.output[-4:]) == (True, "end\n")
        bench._subject = replace(subject, until=loop.time() + 0.5)
        assert (await bench.run(f"trap '' TERM; {nap} & {nap}")).result.timed_out
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - memory < 50_000
    assert not [p for p in psutil.process_iter(["cmdline"]) if nap in " ".join(p.info["cmdline"] or ())]


async def test_no_check_runs_on_a_disk_that_is_full_already(world, monkeypatch):
    async with checking(bench_in(world), await work(world, GREEN_FILES, seconds=60)) as run:
        monkeypatch.setattr(checkout.shutil, "disk_usage", lambda folder: shutil._ntuple_diskusage(0, 0, 0))
        with pytest.raises(DeckError, match="is full"):
            await run("false")


async def test_a_check_is_ended_before_it_fills_the_disk(world, monkeypatch):
    def small_disk(folder):
        used = sum(file.stat().st_size for file in (world.data.root / "checkouts").rglob("filling"))
        return shutil._ntuple_diskusage(0, 0, 4_000_000 - used)

    monkeypatch.setattr(checkout.shutil, "disk_usage", small_disk)
    with pytest.raises(DeckError, match="the disk was filling up"):
        async with checking(bench_in(world), await work(world, GREEN_FILES, seconds=60)) as run:
            await run("head -c 3500000 /dev/zero > $TMPDIR/filling && sleep 300")
