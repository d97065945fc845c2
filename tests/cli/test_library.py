import json

from tests.support import steps as s

SECRET = "sk-ant-api03-" + "Zq7" * 30


def test_sessions_are_searched_filtered_renamed_pinned_and_exported(world):
    output = "line\n" * 3000 + f"`````\nZebra {SECRET}\n" + "line\n" * 3000
    world.play(s.tool("t", "Run it", output, status="completed"), s.say("A zebra.\n```\nopen"))
    id = world.call("sessions/create", folder=str(world.repo))["id"]
    other = world.call("sessions/create", folder=str(world.repo), agent="load", title="Zébra crossing")["id"]
    world.call("sessions/turn", id=id, text="Find --it")

    hits = world.cli("sessions", "search", "zebr", "--project", ".", "--json").json
    assert [(hit["session"], hit["entry"]) for hit in hits] == [(other, None), (id, 3), (id, 2)]
    assert (hits[1]["snippet"], SECRET[:20] in hits[2]["snippet"]) == ("A zebra. ``` open", False)
    assert "user     Find --it" in world.cli("sessions", "search", "--agent", "Fake", "--", "--it").out
    assert world.call("library/search", words=SECRET[:20])["found"] == []
    wrong = world.cli("sessions", "list", "--project", "shpo")
    assert (wrong.code, "its name: shop" in wrong.err) == (2, True)

    assert world.cli("sessions", "rename", id[:6], "../My", "<b>title", "--json").json["title"] == "../My <b>title"
    world.play(s.update("session_info_update", title="The agent's"), s.say("Done."))
    world.call("sessions/turn", id=id, text="Again")
    assert "cannot be empty" in world.cli("sessions", "rename", id, "\u200b \u200b").err
    assert world.cli("sessions", "pin", other).code == 0
    assert [one["id"] for one in world.cli("sessions", "list", "--status", "pinned", "--json").json] == [other]
    assert [one["session"]["id"] for one in world.call("library/search")["found"]] == [other, id]

    assert world.cli("sessions", "export", id, "--output", world.home).code == 0
    text = (world.home / f"my-b-title-{id}.md").read_text()
    assert text.startswith("# ../My \\<b\\>title\n")
    assert "\n``````text\nline\n" in text
    assert "\n> A zebra.\n> ```\n> open\n\n" in text
    assert (text.count("line\n"), SECRET in text) == (6000, False)
    assert "File exists" in world.cli("sessions", "export", id, "--output", world.home).err
    assert (
        json.loads(world.call("library/export", id=id, format="json")["text"])["entries"] == world.show(id)["entries"]
    )
