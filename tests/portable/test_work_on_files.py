"""The product itself, on paths as this platform writes them."""

import pytest

from splashdeck.model.problems import DeckError
from tests.agent.bench import bench
from tests.support import steps as s
from tests.support.commands import api
from tests.support.live import live
from tests.support.rewinding import go


async def test_work_in_deep_folders_is_checked_landed_browsed_and_rewound(world):
    (file := world.repo / "src/farbe ü.txt").parent.mkdir()
    file.write_bytes(b"red\r\n")
    world.git("add", ".")
    world.git("commit", "-m", "Add a colour")
    world.play(s.edit("src/farbe ü.txt", "green"), s.say("Done."))
    check = "grep -q green src/*.txt"
    result = world.cli("run", "Make it green", "--verify", check, "--apply", "--json")
    assert (result.code, result.json["verdict"], file.read_bytes()) == (0, "passed", b"green"), result.err
    assert world.git("status", "--porcelain") == ""

    world.play(s.edit("src/farbe ü.txt", "blue", ask=False), s.say("Done."))
    async with live(world) as session:
        await session.turn()
        await session.snapshot_taken()
        assert [one.name for one in (await session.call(api.ListFiles(session.id, "src"))).entries] == ["farbe ü.txt"]
        assert (await session.call(api.ReadFile(session.id, "src/farbe ü.txt"))).text == "blue"
        for path in ("../data/server.token", str(world.data.token)):
            with pytest.raises(DeckError, match="outside"):
                await session.call(api.ReadFile(session.id, path))
        await go(session, await session.call(api.PreviewRewind(session.id)), conversation=False)
    assert (file.read_bytes(), world.git("status", "--porcelain")) == (b"green", "")


async def test_the_built_in_agents_tools_keep_their_bounds_with_no_sandbox(world):
    world.env["SHOP_API_KEY"] = "sk-a-dummy-key-0123456789"
    (world.home / ".ssh").mkdir()
    async with bench(world, settings="[sandbox]\nenabled = false") as use:
        assert await use("write", path="a/b/new.txt", content="one\r\ntwo\r\n") == "Made a/b/new.txt."
        await use.edit("a/b/new.txt", "two", "three")
        assert (world.repo / "a/b/new.txt").read_bytes() == b"one\r\nthree\r\n"
        assert "a/b/new.txt:2:three" in await use("grep", pattern="three")
        for path in (".git/hooks/pre-commit", str(world.repo / ".GIT" / "config")):
            assert "you may not change it" in await use("write", path=path, content="x")
        assert "is hidden" in await use("read", path=str(world.home / ".SSH" / "id_rsa"))
        assert ("no sandbox" in use.gate.instructions(), use.asked) == (True, [])
        use.answer = "once"
        assert "[none]" in await use("bash", command='echo "[${SHOP_API_KEY:-none}]"')
        assert "There is no sandbox for it" in use.asked[0][0]
