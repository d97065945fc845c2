import base64

import pytest

from splashdeck.api.commands.files import FindFiles, FolderEntry, ListFiles, ReadFile, ReadImage
from splashdeck.model.problems import DeckError
from splashdeck.services.files.finding import ranked
from splashdeck.services.files.reading import LISTED_ENTRIES, TEXT_BYTES
from tests.support.live import live
from tests.support.steps import IMAGE_BLOCK

TOKEN = "ghp_" + "a1B2" * 9
ODD = ["-rf", ":(glob)*", 'a "b"\nc', "caf\udce9.txt", "literal\\xe9", "é 日本"]


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


async def test_files_are_listed_found_and_read_as_users_save_them(world):
    world.commit({"build/kept.txt": "tracked\n", "gone.txt": ""})
    (world.repo / "gone.txt").unlink()
    cut = "x\n" * (TEXT_BYTES // 2 - 10) + TOKEN
    write(world.repo, {f"odd/{name}": str(index) for index, name in enumerate(ODD)})
    write(world.repo, {f"node_modules/{index}.js": "" for index in range(LISTED_ENTRIES + 1)})
    write(world.repo, {".gitignore": "node_modules/\nbuild/\n-rf\n", "build/out.txt": "", "a10": "", "a2": ""})
    write(world.repo, {"c/dos": b"\xef\xbb\xbfone\r\ntwo\r\n", "c/bin": b"a\0b", "c/env": TOKEN, "c/huge": cut})
    write(world.repo, {"c/line": " " * (TEXT_BYTES - 20) + TOKEN, "c/pic.txt": base64.b64decode(IMAGE_BLOCK["data"])})
    (world.repo / "inside").symlink_to("odd")
    (world.repo / "outside").symlink_to(world.home)

    async with live(world) as session:
        call, id = session.call, session.id

        async def names(path):
            return [(entry.name, entry.ignored) for entry in (await call(ListFiles(id, path))).entries]

        assert (await call(ListFiles(id))).entries == (
            *(FolderEntry("build", True), FolderEntry("c", True), FolderEntry("inside", True, link=True)),
            *(FolderEntry("node_modules", True, ignored=True), FolderEntry("odd", True)),
            *(FolderEntry(name, False) for name in (".gitignore", "a2", "a10", "colour.txt")),
            FolderEntry("outside", False, link=True),
        )
        assert await names("build") == [("kept.txt", False), ("out.txt", True)]
        heap = await call(ListFiles(id, "node_modules"))
        assert (len(heap.entries), heap.clipped, heap.entries[10].name) == (LISTED_ENTRIES, True, "10.js")
        odd = await names("inside")
        assert odd == [(name.replace("\udce9", "\\xe9"), name == "-rf") for name in ODD]
        assert [(await call(ReadFile(id, f"odd/{name}"))).text for name, _ in odd] == list("012345")

        read = {name: await call(ReadFile(id, f"c/{name}")) for name, _ in await names("c")}
        assert {name: (file.kind, file.clipped, file.text[-14:]) for name, file in read.items()} == {
            "bin": ("binary", False, ""),
            "dos": ("text", False, "one\ntwo\n"),
            "env": ("text", False, "ghp_[redacted]"),
            "huge": ("text", True, "\nx" * 7),
            "line": ("text", True, "ghp_".rjust(14)),
            "pic.txt": ("image", False, ""),
        }
        assert await call(ReadImage(id, "c/pic.txt")) == f"data:image/png;base64,{IMAGE_BLOCK['data']}"
        for command in (ReadImage(id, "c/env"), ListFiles(id, "outside"), ReadFile(id, str(world.data.token))):
            with pytest.raises(DeckError, match=r"not a PNG|leads outside"):
                await call(command)

        assert await call(FindFiles(id, ".txt")) == ("colour.txt", "c/pic.txt", "odd/caf\\xe9.txt", "build/kept.txt")
        assert await call(FindFiles(id, ".js")) == ()


async def test_outside_git_files_are_found_by_a_walk_that_leaves_out_heaps_and_our_data(world):
    write(world.root, {"notes/token.md": "", "notes/node_modules/token.js": ""})
    world.repo = world.root
    async with live(world) as session:
        assert world.data.token.exists()
        assert await session.call(FindFiles(session.id, "token")) == ("notes/token.md",)


def test_a_files_own_name_and_letters_together_rank_first():
    paths = ["cart/x.py", "c/a/r/t.py", "src/Cart.py", "a_cart.py", "carts.py", "chart.py", "trac.py"]
    assert list(ranked(paths, "cart")) == [
        "src/Cart.py",
        "carts.py",
        "a_cart.py",
        "cart/x.py",
        "chart.py",
        "c/a/r/t.py",
    ]
    assert list(ranked(paths, "cart src")) == ["src/Cart.py"]
    assert list(ranked(["[^a]\\", "a" * 200], "[^]\\")) == ["[^a]\\"]
