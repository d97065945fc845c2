import asyncio
import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from splashdeck.git.command import Git
from splashdeck.git.diffs import file_counts, file_diffs
from splashdeck.git.snapshots import snapshot, stands_for
from splashdeck.git.stand_ins import MIB
from splashdeck.model.comments import Comment
from splashdeck.model.diffs import LINE_CHARS
from splashdeck.model.problems import DeckError
from splashdeck.services.changes.glances import glance
from tests.support import steps as s
from tests.support.commands import api
from tests.support.live import live


def stored_bytes(world):
    return sum(file.stat().st_size for file in (world.repo / ".git/objects").rglob("*") if file.is_file())


async def test_the_list_alone_agrees_with_the_patches(world):
    world.commit({"old": "a\nb\nc\nd\n", "gone": "x\n", "-odd\tname": "1\n"})
    (world.repo / "old").rename(world.repo / "new\nline")
    (world.repo / "gone").unlink()
    (world.repo / "-odd\tname").write_text("2\n3\n")
    (world.repo / "a.bin").write_bytes(b"\0")
    git = Git(world.repo, world.env)
    tree = await snapshot(git, world.data.root)
    listed, patched = await file_counts(git, "HEAD", tree), await file_diffs(git, "HEAD", tree)
    expected = [("-odd\tname", 2, 1, False), ("a.bin", 0, 0, True), ("gone", 0, 1, False), ("new\nline", 0, 0, False)]
    for files in (listed, patched):
        assert [(file.path, file.added, file.removed, file.binary) for file in files] == expected


@pytest.mark.parametrize("folder", [".", "sub"])
async def test_a_glance_stores_no_large_file_and_still_sees_it_change(world, folder):
    world.commit({"sub/tracked.bin": "small\n", "sub/note": "a\n"})
    git, top = Git(world.repo / folder, world.env), Git(world.repo, world.env)
    (world.repo / "sub/data.bin").write_bytes(os.urandom(3 * MIB))
    (world.repo / "sub/tracked.bin").write_bytes(os.urandom(9 * MIB))
    (world.repo / "sub/note").write_text("b\n")
    first = await snapshot(git, world.data.root, capped=True)
    assert stored_bytes(world) < MIB
    assert [(file.path, file.status, file.left_out) for file in await file_counts(top, "HEAD", first)] == [
        ("sub/data.bin", "added", True),
        ("sub/note", "modified", False),
        ("sub/tracked.bin", "modified", True),
    ]
    assert await snapshot(git, world.data.root, capped=True) == first

    whole = await snapshot(git, world.data.root)
    assert await stands_for(top, first, whole)
    before = stored_bytes(world)
    for size in (3 * MIB, 4 * MIB):
        (world.repo / "sub/data.bin").write_bytes(os.urandom(size))
        later = await snapshot(git, world.data.root, capped=True)
        assert [file.path for file in await file_diffs(top, first, later)] == ["sub/data.bin"]
        assert not await stands_for(top, later, whole)
    assert stored_bytes(world) - before < MIB


async def test_a_verdict_on_a_large_file_is_stale_only_once_that_changes(world):
    world.play(s.shell("head -c 3000000 /dev/zero > data.bin"), s.say("Done."))
    task = world.cli("run", "Go", "--verify", "test -s data.bin", "--json").json["task"]
    async with world.client() as client:
        changes = await client.call(api.GetChanges(task, patches=False))
        assert [(file.path, file.left_out) for file in changes.files] == [("data.bin", True)]
        assert (await client.call(api.GetTask(task))).verdict == "passed"
        Path(changes.root, "data.bin").write_bytes(b"x" * 3_000_000)
        assert (await client.call(api.GetTask(task))).stale


async def test_one_files_diff_is_bounded_and_its_context_is_redacted(world):
    key = ["-----BEGIN PRIVATE KEY-----", *["A" * 64] * 20, "-----END PRIVATE KEY-----"]
    world.commit({"keyed": "\n".join([*key, *"abcdefg"]) + "\n"})
    async with live(world) as session:
        (world.repo / "keyed").write_text("\n".join([*key, *"abcdefG"]))
        (world.repo / "long").write_text("line\n" * 200_000)
        (world.repo / "min.js").write_text("x" * (LINE_CHARS - 10) + " ghp_" + "a" * 36 + " " + "y" * 1_000_000 + "\n")
        changes = await session.call(api.GetChanges(session.id, patches=False))
        assert [(file.patch, file.added) for file in changes.files] == [("", 1), ("", 200_000), ("", 1)]
        where = (session.id, changes.base, changes.tree)

        long = await session.call(api.GetFileDiff(*where, "long"))
        assert (long.file.clipped, len(long.file.patch) <= 200_000, long.after.lines) == (True, True, 200_000)
        assert (await session.call(api.GetFileDiff(*where, "long", whole=True))).file.patch.count("\n") == 200_001
        minified = (await session.call(api.GetFileDiff(*where, "min.js"))).file.patch
        assert minified.endswith(" ghp_[reda\n\\ This line goes on past the 5,000 characters shown\n")
        assert await session.call(api.GetContext(*where, "keyed", 21, 3)) == f" [redacted]\n {key[-1]}\n a\n"
        with pytest.raises(DeckError, match="not among these changes"):
            await session.call(api.GetFileDiff(*where, "../outside"))


async def test_all_who_ask_during_a_glance_share_the_next_one():
    started, finish = [], asyncio.Event()

    async def slow_snapshot(capped):
        started.append(number := len(started))
        await finish.wait()
        return number

    workspace = SimpleNamespace(git=Git(Path("/repo"), {}), subfolder=Path(), snapshot=slow_snapshot)
    first = asyncio.create_task(glance(workspace))
    while not started:
        await asyncio.sleep(0)
    others = asyncio.gather(*(glance(workspace) for _ in range(3)))
    for _ in range(10):
        await asyncio.sleep(0)
    assert started == [0]
    finish.set()
    assert (await first, await others, await glance(workspace)) == (0, [1, 1, 1], 2)


async def test_a_turn_in_a_subfolder_is_commented_on_from_there_until_git_drops_it(world):
    world.commit({"sub/note": "a\n"})
    id = world.call("sessions/create", folder=str(world.repo / "sub"), worktree=False)["id"]
    async with live(world, id) as session:
        turn = api.GetChanges(id, scope="turn")
        with pytest.raises(DeckError, match="No turn"):
            await session.call(turn)
        (world.repo / "sub/note").write_text("mine\n")
        world.play(s.edit("note", "theirs\n", ask=False))
        await session.turn()
        [file] = (await session.call(turn)).files
        assert (file.path, file.patch) == ("sub/note", "@@ -1 +1 @@\n-mine\n+theirs\n")
        world.git("update-ref", "-d", f"refs/splashdeck/checkpoints/{id}")
        world.git("prune", "--expire=now")
        with pytest.raises(DeckError, match="Git has cleared away"):
            await session.call(turn)

        world.play(s.edit("note", "again\n", ask=True))
        await session.send()
        await session.pending()
        comment = Comment("1", file.path, "new", 1, ("theirs",), "Why?")
        assert await session.call(api.SendComments(id, (comment,))) is None
        [queued] = (await session.call(api.WatchSession(id))).controls.queue.prompts
        assert "`note`, line 1 (new side):" in queued.text
