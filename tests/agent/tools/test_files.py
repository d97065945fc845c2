import os
import re

from splashdeck.agent.tools import disk
from tests.agent.bench import bench
from tests.support.steps import PNG


async def test_read_gives_ranges_images_and_folders_and_a_way_to_the_rest(world):
    lines = "".join(f"line {n} {'x' * (n % 70)}\n" for n in range(1, 5001))
    files = {"long": lines.encode(), "wide": b"w" * 50_000 + b"end", "picture": PNG, "blob": b"\x7fELF\0", "none": b""}
    for name, data in files.items():
        (world.repo / name).write_bytes(data)
    os.mkfifo(world.repo / "pipe")
    with (world.repo / "huge").open("wb") as huge:
        huge.truncate(disk.MAX_BYTES + 1)
    async with bench(world, "ask") as use:
        assert await use("read", path="colour.txt", limit=None) == "colour = red\n"
        assert (
            await use("read", path="long", offset="2", limit=1)
            == "line 2 xx\n[Lines 2-2 of 5000. Go on with offset=3.]"
        )
        pages, offset = "", 1
        while more := re.search(r"\[Lines .* offset=(\d+).]", page := await use("read", path="long", offset=offset)):
            pages, offset = pages + page[: more.start()], int(more[1])
        assert pages + page == lines
        assert (await use("read", path="wide")).endswith("[Line 1 is cut. Go on with offset=1, column=40001.]")
        assert await use("read", path="wide", column=40001) == "w" * 10_000 + "end"
        assert [(each.media_type, each.data) for each in (await use.use("read", path="picture")).pictures] == [
            ("image/png", PNG)
        ]
        assert (await use("read", path=".")).startswith(".git/\nblob\n")
        for path, cause in {
            "blob": "binary",
            "none": "empty",
            "pipe": "a pipe",
            "huge": "10 MiB",
            "no": "not exist",
        }.items():
            assert cause in await use("read", path=path)
        assert "there are 5000 lines" in await use("read", path="long", offset=5001)
        assert "It takes: path, offset?, limit?, column?" in await use("read", file_path="long")
        assert use.asked == []


async def test_an_edit_is_whole_or_nothing_and_a_refusal_says_how_to_go_on(world):
    (script := world.repo / "run.sh").write_bytes(
        original := b"\xef\xbb\xbfone\r\n\ttwo\r\nsame\r\nsame\r\nthe last line"
    )
    script.chmod(0o751)
    (world.repo / "link").symlink_to("run.sh")
    async with bench(world) as use:
        for edits, words in {
            ("one", "1", "same", "x"): "edits[1].oldText is ambiguous: it matches at lines 3, 4.",
            ("one\n  two", "x"): "only in spaces or tabs from this, at line 1. Copy it exactly:\none\n\ttwo",
            ("the lost line", "x"): "The most like it is this, at line 5. Copy it exactly:\nthe last line",
            ("one\n\tt", "x", "two", "y"): "edits[0] and edits[1] overlap",
            ("", "x"): "oldText is empty",
            ("one", "one"): "as it is",
            ("one", "\0"): "NUL",
        }.items():
            assert words in await use.edit("run.sh", *edits)
            assert script.read_bytes() == original
        assert await use.edit("link", "last", "final", "one\r\n\ttwo", "two\none") == "Edited run.sh at line 1, 5."
        assert script.read_bytes() == b"\xef\xbb\xbftwo\r\none\r\nsame\r\nsame\r\nthe final line"
        await use("read", path="run.sh")
        assert await use("write", path="run.sh", content="all\nnew\n") == "Replaced run.sh."
        assert (script.read_bytes(), script.stat().st_mode & 0o777) == (b"\xef\xbb\xbfall\r\nnew\r\n", 0o751)
        assert await use("write", path="a/b/new.txt", content="as\r\ngiven\n") == "Made a/b/new.txt."
        assert (world.repo / "a/b/new.txt").read_bytes() == b"as\r\ngiven\n"
        assert (world.repo / "link").is_symlink()


async def test_nothing_is_written_over_what_the_model_has_not_seen(world, monkeypatch):
    colour = world.repo / "colour.txt"
    async with bench(world, "ask") as use:
        use.answer = "once"
        assert "you have not read it" in await use("write", path="colour.txt", content="x")
        await use("read", path="colour.txt")
        colour.write_text("colour = red # mine\n")
        assert "changed since you last read it" in await use.edit("colour.txt", "red", "blue")
        await use("read", path="colour.txt")
        use.meanwhile = lambda: colour.write_text("colour = red # mine, again\n")
        assert "changed since this change was proposed" in await use.edit("colour.txt", "red", "blue")
        use.meanwhile = lambda: (world.repo / "new").write_text("mine")
        assert "changed since" in await use("write", path="new", content="x")
        await use("read", path="colour.txt")

        def full(descriptor):
            raise OSError(28, "No space left on device")

        monkeypatch.setattr(os, "fsync", full)
        assert "No space left" in await use.edit("colour.txt", "red", "blue")
    left = {path.name: path.read_text() for path in world.repo.iterdir() if path.is_file()}
    assert left == {"colour.txt": "colour = red # mine, again\n", "new": "mine"}


async def test_a_file_that_was_read_only_in_part_is_not_written_over(world):
    (file := world.repo / "long").write_text(text := "".join(f"line {n}.\n" for n in range(1, 2501)))
    async with bench(world) as use:
        await use.edit("long", "line 7.", "line seven.")
        for offset, unread in ((2400, 1), (1, 2001)):
            await use("read", path="long", offset=offset)
            assert f"read on from offset={unread}." in await use("write", path="long", content="short")
        assert file.read_text() == text.replace("line 7.", "line seven.")
        await use("read", path="long", offset=2001)
        await use("read", path="long", limit=1)
        assert await use("write", path="long", content="short") == "Replaced long."
