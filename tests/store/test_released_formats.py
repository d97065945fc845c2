"""Each `written_by_*.sql` is a dump of a database that the release itself made.

A `.files.jsonl` beside it lists the rest of that data folder, and the repository, with `/srv/world` for their place.
From 0.3.0 on, `sampling.py` writes both.
"""

import base64
import contextlib
import json
import shutil
import sqlite3
import stat
import urllib.request
from pathlib import Path

import pytest

from splashdeck import __version__
from splashdeck.agent.memory.store import memory_file
from splashdeck.store.upgrading import backup_of
from tests.store import sampling
from tests.support import steps as s
from tests.support.hub.pulls import Hosted
from tests.support.scripted_model import Step
from tests.support.world import wait_until

THIS_RELEASE = f"{__version__.rpartition('.')[0]}.0"
SAMPLED = sorted({"0.3.0", "0.4.0", THIS_RELEASE})


def written_by(world, name):
    text = (sampling.HERE / f"written_by_{name}").read_text()
    for stand_in, folder in sampling.places(world).items():
        text = text.replace(stand_in, folder)
    return text


def lay_out_database(world, version):
    world.data.prepare()
    with contextlib.closing(sqlite3.connect(world.data.database)) as db:
        db.executescript(written_by(world, f"{version}.sql"))


def lay_out_files(world, version):
    shutil.rmtree(world.repo)
    for file in map(json.loads, written_by(world, f"{version}.files.jsonl").splitlines()):
        path, mode = world.root / file["path"], int(file["mode"], 8)
        if stat.S_ISDIR(mode):
            path.mkdir(parents=True, exist_ok=True)
        else:
            path.write_bytes(file["text"].encode() if "text" in file else base64.b64decode(file["base64"]))
        path.chmod(stat.S_IMODE(mode))


def without_additions(now, then):
    """`now`, less the fields that later versions have added."""
    match now, then:
        case dict(), dict():
            return {name: without_additions(value, then[name]) for name, value in now.items() if name in then}
        case list(), list() if len(now) == len(then):
            return list(map(without_additions, now, then))
    return now


@pytest.fixture
def second_release(world):
    lay_out_database(world, "0.2.0")
    lay_out_files(world, "0.2.0")


def test_what_the_first_release_stored_opens_whole(world):
    lay_out_database(world, "0.1.0")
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


def compare_records(world, version):
    """Gives how many there were."""
    with contextlib.closing(sqlite3.connect(":memory:")) as db:
        db.executescript(written_by(world, f"{version}.sql"))
        tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}

        def stored(table, columns="id, body"):
            rows = db.execute(f"SELECT {columns} FROM {table} ORDER BY rowid") if table in tables else ()
            return [(key, json.loads(body)) for key, body in rows]

        evidence = stored("evidence", "task, body")
        of_task = {id: [each for of, each in evidence if of == id] for id, _ in stored("tasks")}
        with world.calling() as call:
            pairs = [
                *((call("sessions/get", id=id), then) for id, then in stored("sessions")),
                *((call("sessions/watch", id=id)["controls"], then) for id, then in stored("sessions", "id, controls")),
                *((call("sessions/entry", id=id, entry=e["id"]), e) for id, e in stored("entries", "session, body")),
                *((call("tasks/get", id=id), then) for id, then in stored("tasks")),
                *((call("tasks/explain", id=id)["evidence"], then) for id, then in of_task.items()),
                *((call("races/get", id=then["id"]), then) for _, then in stored("races", "key, body")),
                *((call("plans/get", id=id), then) for id, then in stored("plans")),
                # The state that is given is its task's, once it has one.
                *(
                    (call("delegations/get", id=id)["delegation"], then | {"state": "finished"})
                    for id, then in stored("delegations")
                ),
            ]
    for now, then in pairs:
        assert without_additions(now, then) == then
    return len(pairs)


def test_every_record_of_the_second_release_is_given_with_all_its_fields(world, second_release):
    assert compare_records(world, "0.2.0") == 93


def test_work_from_the_second_release_can_be_found_continued_undone_and_landed(world, second_release):
    def said_in(session):
        world.play(s.say("Going on."))
        assert call("sessions/turn", id=session["id"], text="And now?")["outcome"] == "completed"
        return json.dumps(world.prompts()[-1])

    with world.calling() as call:
        sessions = call("sessions/list")
        named = {session["title"]: session for session in sessions if session["agent"] == "fake"}
        rich, fork = named["Every kind"], named["Forked"]
        [heir] = [session for session in sessions if session["agent"] == "other"]
        assert heir["parent"] == {"session": named["Handed off"]["id"], "by": "handoff"}
        assert heir["id"] in [session["id"] for session in call("attention/list")]
        hits = world.cli("sessions", "search", "heliotrope", "--json").json
        assert {hit["session"] for hit in hits} == {rich["id"], fork["id"]}
        assert (fork["parent"]["session"], "Heliotrope, then." in said_in(fork)) == (rich["id"], True)

        picture, _ = call("sessions/entry", id=rich["id"], entry=1)["attachments"]
        headers = {"Authorization": f"Bearer {world.data.token.read_text().strip()}"}
        request = urllib.request.Request(f"{world.daemon().url}/attachments/{picture['id']}", headers=headers)
        assert urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).read() == s.PNG
        call("queue/hold", id=rich["id"], held=False)
        wait_until(lambda: len(world.prompts()) == 3)
        first, second = map(json.dumps, world.prompts()[1:])
        assert ("First in line" in first, "later.txt" in first, "Second in line" in second) == (True, True, True)
        wait_until(lambda: call("sessions/get", id=rich["id"])["state"] == "idle")
        call("sessions/disconnect", id=rich["id"])

        id, file = named["Rewound"]["id"], Path(named["Rewound"]["folder"], "count.txt")
        plan = call("rewind/preview", id=id, undo=True)
        parts = {part: plan[part]["id"] for part in ("files", "conversation")}
        call("rewind/apply", id=id, entry=plan["point"]["entry"], undo=True, **parts)
        assert (file.read_text(), call("sessions/get", id=id)["set_aside"]) == ("two\n", [])
        call("rewind/apply", id=id, entry=1, files=call("rewind/preview", id=id, entry=1)["files"]["id"])
        assert not file.exists()

        [revert] = call("work/reverts", id=named["Reverted"]["id"])
        call("work/undo_revert", id=named["Reverted"]["id"], revert=revert["id"])
        assert Path(named["Reverted"]["folder"], "colour.txt").read_text() == "colour = pink\n"

        folder = Path(call("archive/restore", id=named["Archived"]["id"])["folder"])
        assert world.git("status", "--porcelain", cwd=folder) == "A  staged.txt\n?? draft.txt"
        assert (folder / "draft.txt").read_text() == "not committed\n"

        call("work/undo", id=named["Make it green"]["task"])
        assert (world.repo / "colour.txt").read_text() == "colour = red\n"
        call("work/apply", id=named["Make it green"]["task"])
        [race] = {task["race"] for task in call("tasks/list")} - {None}
        assert call("work/apply", id=race)["state"] == "applied"
        assert world.git("show", "main:colour.txt") == "colour = teal"


@pytest.mark.parametrize("version", SAMPLED)
def test_all_that_a_later_release_stored_opens_whole_and_its_work_goes_on(world, hub, model, version):
    sampling.configure(world, model)
    Hosted(hub, world)
    lay_out_database(world, version)
    lay_out_files(world, version)
    # A project's notes are named after its place.
    [notes] = (world.data.root / "memory").glob("*.db")
    notes.rename(memory_file(world.data.root, world.repo))
    assert compare_records(world, version) >= 90
    assert backup_of(world.data.database).exists() == (version != THIS_RELEASE)

    with world.calling() as call:
        named = {session["title"].split()[0]: session for session in call("sessions/list")}
        assert [note["text"] for note in call("memory/get", folder=str(world.repo))["observations"]] == [
            "The shop sells paint."
        ]
        assert [grant["subject"] for grant in call("sandbox/grants")] == ["make test"]
        assert [each["qualification"]["passed"] for each in call("workers/list", only=["fake", "other"])] == [True] * 2
        opening = call("github/open")
        assert (opening["view"]["tab"], [saved["name"] for saved in opening["saved"]]) == ("pulls", ["Mine"])
        assert "acme/other" in [link["repository"] for link in opening["links"]]

        call("sessions/turn", id=named["Built"]["id"], text=f"And now? {model.add([Step('The same.')])}")
        assert "Heliotrope would be better." in json.dumps(model.requests[-1].body)
        folder = Path(call("archive/restore", id=named["Archived"]["id"])["folder"])
        assert (folder / "draft.txt").read_text() == "not committed\n"
        undo = call("rewind/preview", id=named["Rewound"]["id"], undo=True)
        call(
            "rewind/apply",
            id=named["Rewound"]["id"],
            entry=undo["point"]["entry"],
            undo=True,
            files=undo["files"]["id"],
        )
        assert Path(named["Rewound"]["folder"], "count.txt").read_text() == "one\n"

        [half] = [plan for plan in call("plans/list") if plan["terms"]]
        world.play(s.edit("note.txt", "Green\n"))
        call("plans/resume", id=half["id"])
        assert call("plans/get", id=half["id"], wait=True)["state"] == "finished"
        call("work/apply", id=half["id"])
        assert (world.git("show", "main:colour.txt"), world.git("show", "main:note.txt")) == ("colour = green", "Green")

    assert world.cli("uninstall", "--yes").code == 0
    assert json.loads((world.home / ".claude.json").read_text()) == {"theme": "dark"}
