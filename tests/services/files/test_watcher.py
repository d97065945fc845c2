import asyncio
import contextlib
import shutil
from pathlib import Path

from splashdeck.api.commands.files import UnwatchFiles, WatchFiles
from splashdeck.api.events import FilesChanged
from splashdeck.git.command import Git
from splashdeck.git.repository import pin
from splashdeck.git.snapshots import snapshot
from splashdeck.services.files import notifiers, watcher
from tests.support.live import live


class Heard:
    def __init__(self, root):
        self.root, self.events = root, asyncio.Queue()

    async def until(self, wanted):
        """The events up to the one that names `wanted`, or for None, up to one that names nothing."""
        heard = []
        async with asyncio.timeout(60):
            while not heard or not (wanted in heard[-1] if wanted else heard[-1] == []):
                heard.append([str(path.relative_to(self.root)) for path in await self.events.get()])
        return heard

    async def marked(self, name="mark"):
        """Everything up to a change made now, which shows what was not reported without waiting for silence."""
        (self.root / name).write_text("")
        return await self.until(name)


@contextlib.asynccontextmanager
async def watching(world, root):
    async def git(folder):
        return Git(folder, world.env)

    heard = Heard(root)
    heard.watcher = watcher.Watcher(root, world.data.root, git)
    heard.watcher.listeners.add(heard.events.put_nowait)
    await heard.watcher.ready.wait()
    try:
        yield heard
    finally:
        heard.watcher.close()
        await asyncio.sleep(0)


def watched_inodes(pid="self"):
    lines = []
    for file in Path(f"/proc/{pid}/fdinfo").iterdir():
        with contextlib.suppress(OSError):
            lines += file.read_text().splitlines()
    return [int(line.split()[2].removeprefix("ino:"), 16) for line in lines if line.startswith("inotify")]


async def test_new_and_moved_folders_are_followed_and_ignored_ones_cost_nothing(world):
    repo = world.repo
    world.commit({".gitignore": "node_modules/\n*.log\n"})
    (repo / "node_modules/a").mkdir(parents=True)
    (repo / "dev.log").write_text("")
    async with watching(world, repo) as heard:
        (repo / "node_modules/a/x").write_text("")
        (repo / "dev.log").write_text("a line")
        await pin(Git(repo, world.env), "kept", await snapshot(Git(repo, world.env), world.data.root))
        assert await heard.marked() == [["mark"]]

        (repo / "app/caf\udce9/node_modules").mkdir(parents=True)
        await heard.until("app")
        await heard.marked("app/caf\udce9/x")
        (repo / "app").rename(repo / "web")
        await heard.until("web")
        await heard.marked("web/caf\udce9/y")
        heaps = {(repo / name).stat().st_ino for name in ("node_modules", "web/caf\udce9/node_modules")}
        assert repo.stat().st_ino in watched_inodes()
        assert heaps.isdisjoint(watched_inodes())

        for index in range(500):
            (repo / f"web/{index}").write_text("")
        assert await heard.until(None) == [[]]
        (repo / ".gitignore").write_text("")
        await heard.until(None)
        await heard.marked("node_modules/a/y")


async def test_staging_commits_and_switches_are_noticed_in_a_worktree(world):
    root = world.data.root / "worktrees/1"
    world.git("worktree", "add", "-b", "work/one", root)
    (root / "new").write_text("")
    async with watching(world, root) as heard:
        for command in ("add new", "commit -m New", "switch -c other", "reset --soft HEAD^", "branch -f work/one main"):
            world.git(*command.split(), cwd=root)
            assert await heard.until(None) == [[]]
        (root.parent / ".gitignore").write_text("")
        assert await heard.marked() == [["mark"]]
        with contextlib.chdir(root):
            shutil.rmtree(root)
            while not heard.watcher.blind_spot:
                await heard.events.get()
        assert heard.watcher.blind_spot.message.endswith("it is gone.")


async def test_outside_git_our_own_data_is_not_watched_and_a_limit_is_stated(world, monkeypatch):
    world.data.prepare()
    async with watching(world, world.root) as heard:
        world.data.log.write_text("")
        assert (await heard.marked("home/mark"), heard.watcher.blind_spot) == ([["home/mark"]], None)
    monkeypatch.setattr(watcher, "MOST_FOLDERS", 3)
    async with watching(world, world.root) as heard:
        assert heard.watcher.blind_spot.message.endswith("may go unnoticed: it holds more than 3 folders.")
        await heard.marked()


async def test_a_folder_that_an_outer_repository_ignores_is_still_watched(world):
    world.commit({".gitignore": "private/\n"})
    (world.repo / "private/src").mkdir(parents=True)
    async with watching(world, world.repo / "private") as heard:
        assert await heard.marked("src/mark") == [["src/mark"]]


async def test_whole_trees_can_be_watched_where_there_is_no_inotify(world, monkeypatch):
    monkeypatch.setattr(watcher, "notifier_for", notifiers.WholeTrees)
    async with watching(world, world.repo) as heard:
        assert await heard.marked() == [["mark"]]
        world.git("add", "mark")
        await heard.until(None)


async def test_clients_share_one_watcher_that_ends_with_the_last_of_them(world):
    async with live(world, worktree=True) as first:
        folder, pid = Path((await first.session()).folder), world.daemon().pid
        assert watched_inodes(pid) == []
        async with live(world, first.id) as second:
            for client in (first, first, second):
                assert await client.call(WatchFiles(first.id)) is None
            assert watched_inodes(pid).count(folder.stat().st_ino) == 1
            await first.call(UnwatchFiles(first.id))
            (folder / "new").write_text("")
            await second.until(lambda: FilesChanged(first.id, ("new",)) in second.events)
        await first.until(lambda: not watched_inodes(pid))
        assert not any(isinstance(event, FilesChanged) for event in first.events)
