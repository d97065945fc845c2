from tests.support import steps as s
from tests.support.kept import keeps, row, turns


def test_a_conversation_is_listed_previewed_imported_refreshed_and_deleted(world):
    world.configure('[agents.broken]\ncommand = ["/bin/false"]')
    world.program("npx", f"touch {world.root}/fetched")
    keeps(world, [row("one", world.repo, title="A \x1b[2Jclear title"), row("two", world.repo)], turns(0))
    listed = world.cli("sessions", "history", "CLEAR title", "--json")
    assert (listed.code, [found["id"] for found in listed.json["conversations"]]) == (0, ["one"])
    assert [agent["id"] for agent in listed.json["agents"] if agent["error"]] == ["broken"]
    assert not (world.root / "fetched").exists()
    shown = world.cli("sessions", "preview", "fake", "one").out
    assert ("> Question 0\nAnswer 0" in shown, "\x1b" in shown) == (True, False)
    id = world.cli("sessions", "import", "fake", "one", "--json").json["id"]

    keeps(world, [row("one", world.repo, "2999-01-01T00:00:00Z")], [*turns(0), s.user_said("More")])
    assert "(new activity)" in world.cli("sessions", "source", id, "--check").out
    assert world.cli("sessions", "refresh", id).out == "1 new entry from fake.\n"
    assert (world.cli("sessions", "delete-history", id).code, "session/delete" in world.methods()) == (2, False)
    assert world.cli("sessions", "delete-history", id, "--yes", "--json").json["history"]["deleted"]["id"] == "one"
    assert world.cli("exec", "--resume", id, "Go on").code == 3
