import urllib.request
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from splashdeck.model.attachments import MAX_ATTACHMENT_BYTES
from splashdeck.model.problems import DeckError
from splashdeck.model.transcript import Message, Notice, ToolCall
from tests.support.commands import api
from tests.support.live import live
from tests.support.steps import IMAGE_BLOCK, PNG, image, say, tool_update

SECRET = "ghp_" + "a1B2" * 9


async def attach(session, files):
    return tuple([(await session.call(api.AddAttachment(session.id, *file))).id for file in files.items()])


def fetch(world, id):
    headers = {"Authorization": f"Bearer {world.data.token.read_text().strip()}"}
    request = urllib.request.Request(f"{world.daemon().url}/attachments/{id}", headers=headers)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        return reply.headers["content-type"], reply.headers["content-disposition"].partition(";")[0], reply.read()


def linked(block):
    return Path(unquote(urlsplit(block["uri"]).path))


async def test_each_attachment_reaches_the_agent_in_a_form_that_it_takes(world):
    world.manner({"capabilities": {"promptCapabilities": {"image": True, "embeddedContext": True}}})
    async with live(world) as session:
        files = {"shot.txt": PNG, "my env": f"token {SECRET}\n".encode(), "../../a.zip": b"PK\0\xff"}
        ids = await attach(session, files)
        await session.turn("Look", attachments=ids[:1])
        await session.turn("Read", attachments=ids[1:])
        (words, picture), (_, link, text) = world.prompts()
        assert (words["text"], picture) == ("Look", IMAGE_BLOCK)
        assert text["resource"] == {"uri": "attachment:my%20env", "text": f"token {SECRET}\n"}
        assert (linked(link).name, linked(link).read_bytes()) == ("a.zip", b"PK\0\xff")
        assert linked(link).is_relative_to(world.data.root)
        shown = [(each.name, each.image) for message in session.of(Message) for each in message.attachments]
        assert shown == [("shot.txt", True), ("my env", False), ("a.zip", False)]
        assert fetch(world, ids[0]) == ("image/png", "inline", PNG)
        assert fetch(world, ids[1]) == ("application/octet-stream", "attachment", b"token ghp_[redacted]\n")
        await session.call(api.Disconnect(session.id))
        assert not linked(link).exists()
    world.cli("stop")
    assert not any(SECRET.encode() in file.read_bytes() for file in world.data.root.glob("splashdeck.db*"))
    async with live(world, session.id) as session:
        with pytest.raises(DeckError, match="my env held a secret"):
            await session.send("Again", attachments=ids)


async def test_a_plain_agent_gets_text_inline_and_an_image_as_a_file(world):
    async with live(world) as session, live(world) as other:
        world.play(say("Seen."))
        ids = await attach(session, {"a.png": PNG, "page.svg": b"<svg onload='alert(1)'/>"})
        await session.turn("", attachments=ids)
        link, text = world.prompts()[0]
        assert (linked(link).read_bytes(), text["text"].strip()[-24:]) == (PNG, "<svg onload='alert(1)'/>")
        assert "takes no images" in session.of(Notice)[0].text
        assert (await session.session()).title == "a.png"
        assert fetch(world, ids[1])[:2] == ("application/octet-stream", "attachment")
        with pytest.raises(DeckError, match="not in this session"):
            await other.send("Look", attachments=ids)
        with pytest.raises(DeckError, match="larger than 10 MiB"):
            await attach(session, {"big": bytes(MAX_ATTACHMENT_BYTES + 1)})


async def test_a_mention_links_only_what_is_inside_the_sessions_folders(world):
    world.commit({"my notes.md": "", "src/a.py": ""})
    (world.repo / "out").symlink_to(world.home / ".gitconfig")
    text = (
        f'Read @colour.txt, (@src/a.py) and @"my notes.md". Not me@colour.txt, @nobody, @out, @../home, @{world.config}'
    )
    async with live(world) as session:
        await session.turn(text)
    words, *links = world.prompts()[0]
    assert words["text"] == text
    assert [linked(link) for link in links] == [world.repo / name for name in ("colour.txt", "src/a.py", "my notes.md")]


async def test_an_agents_images_are_kept_apart_from_the_transcript(world):
    content = [{"type": "content", "content": IMAGE_BLOCK}]
    world.play(say("Before"), image(), say("After"), tool_update("shot", content=content, status="completed"))
    async with live(world) as session:
        await session.turn()
        _, before, picture, after = session.of(Message)
        [tool] = session.of(ToolCall)
    assert (before.text, picture.text, after.text, tool.output) == ("Before", "", "After", "")
    assert tool.attachments == picture.attachments
    assert fetch(world, tool.attachments[0].id) == ("image/png", "inline", PNG)
