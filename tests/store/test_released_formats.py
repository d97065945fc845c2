import sqlite3
from pathlib import Path


def test_what_the_first_release_stored_opens_whole(world):
    world.data.prepare()
    with sqlite3.connect(world.data.database) as db:
        db.executescript(Path(__file__).with_name("written_by_0.1.0.sql").read_text())
    db.close()
    [session] = world.cli("sessions", "list", "--json").json
    shown = world.cli("sessions", "show", session["id"], "--json").json
    kinds = ["message", "message", "plan", "tool", "permission", "unknown", "notice", "message", "turn_end"]
    assert [entry["type"] for entry in shown["entries"]] == kinds
    assert shown["controls"]["usage"]["context_used"] == 5
    assert world.call("sessions/prompts", id=session["id"]) == ["Make it green"]
    assert world.call("review/get", id=session["id"])["response"] == "Done."
    hits = world.cli("sessions", "search", "green", "--json").json
    assert [(hit["session"], hit["entry"]) for hit in hits] == [(session["id"], entry) for entry in (None, 4, 1)]
    explained = world.call("tasks/explain", id=session["id"])
    assert (explained["task"]["state"], explained["task"]["verdict"]) == ("applied", "passed")
    assert [each["type"] for each in explained["evidence"]] == ["contract", "attempt", "verification", "landing"]
