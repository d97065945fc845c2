"""Uses this version as a user would, and writes what it stored to `written_by_VERSION.*`, for all later ones to open.

    scripts/offline .venv/bin/python -m tests.store.sampling

Run it again for each release but one that only mends, and never for one that is out.
"""

import base64
import contextlib
import json
import sqlite3
import stat
import tempfile
from pathlib import Path

from splashdeck import __version__
from splashdeck.agent.safety.grants import add_grant
from tests.support import steps as s
from tests.support.builtin import KEY, settings
from tests.support.delegating import finds
from tests.support.designing import GRAVE, NIT, PLAN, critique
from tests.support.hub.pulls import Hosted, check
from tests.support.hub.server import serving
from tests.support.scripted_model import Read, ScriptedModel, Step
from tests.support.tasks import CHECK, GREEN
from tests.support.workers import FakeWorker, qualify
from tests.support.world import SPLASHDECK, World

HERE = Path(__file__).parent
BLUE, PINK = (s.edit("colour.txt", f"colour = {colour}\n") for colour in ("blue", "pink"))
_PASSING = ("daemon.", "server.token", "splashdeck.db", "config.yml")
# Its rows are in its own tables too.
_OF_THE_INDEX = ('INSERT INTO "search" ', "CREATE VIRTUAL TABLE", "INSERT INTO sqlite_master", "PRAGMA writable_schema")


def places(world):
    """What stands in a sample for each folder of the machine."""
    return {"/srv/world": str(world.root), "/srv/splashdeck": str(HERE.parent.parent)}


def configure(world, model):
    """Gives the second worker."""
    more = f"[routing]\nescalate_after = 1\n[memory]\nenabled = true\n{settings(model.url)}"
    world.configure(more)
    world.config.write_text(world.config.read_text().replace('default_agent = "fake"\n', ""))
    world.env["SCRIPTED_KEY"] = KEY
    FakeWorker(world, used=10)
    return FakeWorker(world, "other")


def succeed(world, *arguments):
    result = world.cli(*arguments, "--json")
    assert result.code == 0, result
    return result.json


def converse(world, call, model):
    def turn(title, *steps):
        world.play(*steps, s.say("Done."))
        return succeed(world, "exec", title, "--agent", "fake", "--worktree", "--allow", "all")["session"]

    call("archive/put", id=turn("Archived", s.edit("draft.txt", "not committed\n")))
    id = turn("Rewound", s.think("Counting."), s.image(), s.edit("count.txt", "one\n"))
    call("rewind/apply", id=id, entry=1, files=call("rewind/preview", id=id, entry=1)["files"]["id"])
    script = model.add([Step(call=Read(str(world.repo / "colour.txt"))), Step("Heliotrope would be better.")])
    succeed(world, "exec", f"Built in {script}", "--agent", "builtin")
    call("memory/save", folder=str(world.repo), text="The shop sells paint.")
    add_grant(world.data, world.repo, "command", "make test")


def delegate(world, call, other):
    qualify(world, "fake", "other")
    world.play(BLUE)
    other.play(GREEN, s.say("Now it is green."))
    asked = {"folder": str(world.repo)}
    made = call("delegations/create", key="work", request="Escalated", checks=[CHECK], **asked)["delegation"]
    assert call("delegations/get", id=made["id"], wait=120)["task"]["former"]
    world.play(finds({"severity": "low", "title": "A dull green", "path": "colour.txt", "line": 1}))
    review = call("delegations/review", key="review", request="Look", of=made["id"], agent="fake", **asked)
    call("delegations/get", id=review["delegation"]["id"], wait=120)


def plan(world, call):
    session = call("design/start", folder=str(world.repo), drafter={"agent": "fake"})
    world.play(s.submit(**PLAN))
    world.play(s.submit(**critique(NIT, GRAVE)))
    drafted = call("design/crystallize", session=session["id"], note="Make it green", critic={"agent": "fake"})
    assert call("plans/get", id=drafted["id"], wait=True)["state"] == "review"
    (file := world.root / "plan.json").write_text(json.dumps(PLAN | {"title": "Half done"}))
    world.play(GREEN)
    world.play(s.say("GIVING UP: there is no pen."))
    assert world.cli("run", "--plan", file, "--agent", "fake").code


def use_github(world, call, hub):
    hosted = Hosted(hub, world)
    hub.issue("acme/shop", "Wrong colour")
    world.play(PINK)
    world.play(GREEN)
    task = succeed(world, "run", "--item", "1", "--pr", "--agent", "fake", "--verify", CHECK)["task"]
    hosted.pulls[0]["checks"].append(check(hub, "cover", "FAILURE", summary="Only 3%"))
    world.cli("pr", "status", task)
    opening = call("github/open")
    login, row = opening["login"], next(row for page in opening["feeds"] for row in page["rows"])
    call("github/mark", login=login, rows={row["key"]: row["updated"]}, action="snooze_activity")
    call("github/view", login=login, view={"tab": "pulls"})
    call("github/save_view", login=login, name="Mine", view={"show": "needs_me"})
    call("github/link", login=login, repository="acme/other", project=call("projects/list")[0]["id"])


def set_up(world):
    world.program("claude", f"echo '  Command: {SPLASHDECK}'")
    (world.home / ".claude.json").write_text('{"theme": "dark"}\n')
    assert world.cli("setup", "--yes", "--json").json["hosts"][0]["connected"]


def dump_database(world):
    """The full-text index is declared here: what Python 3.11.2 dumps for it does not load."""
    with contextlib.closing(sqlite3.connect(world.data.database)) as db:
        (version,) = db.execute("PRAGMA user_version").fetchone()
        (index,) = db.execute("SELECT quote(sql) FROM sqlite_master WHERE name = 'search'").fetchone()
        begin, *statements, commit = (each for each in db.iterdump() if not each.startswith(_OF_THE_INDEX))
    declared = f"INSERT INTO sqlite_master VALUES('table','search','search',0,{index});"
    around = ["PRAGMA writable_schema=ON;", declared, "PRAGMA writable_schema=OFF;"]
    return "\n".join([begin, *statements, *around, commit, f"PRAGMA user_version = {version};\n"])


def dump_files(world):
    for path in sorted(path for top in (world.data.root, world.repo, world.home) for path in top.rglob("*")):
        name, mode = path.relative_to(world.root), path.lstat().st_mode
        if path.name.startswith(_PASSING) or path.suffix == ".sample":
            continue
        file = {"path": str(name), "mode": f"{mode:o}"}
        if stat.S_ISREG(mode):
            try:
                file["text"] = path.read_bytes().decode()
            except UnicodeDecodeError:
                file["base64"] = base64.b64encode(path.read_bytes()).decode()
        if stat.S_ISREG(mode) or stat.S_ISDIR(mode):
            yield json.dumps(file) + "\n"


def main():
    with tempfile.TemporaryDirectory() as root, ScriptedModel() as model:
        world = World(Path(root).resolve())
        other = configure(world, model)
        with serving(world.home, world.env) as hub, contextlib.closing(world), world.calling() as call:
            converse(world, call, model)
            delegate(world, call, other)
            plan(world, call)
            use_github(world, call, hub)
            set_up(world)
        for suffix, text in {"sql": dump_database(world), "files.jsonl": "".join(dump_files(world))}.items():
            for stand_in, folder in places(world).items():
                text = text.replace(folder, stand_in)
            (HERE / f"written_by_{__version__}.{suffix}").write_text(text)


if __name__ == "__main__":
    main()
