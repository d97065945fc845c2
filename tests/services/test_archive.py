import contextlib
import shutil
import sqlite3
from pathlib import Path

import pytest

from splashdeck.model.problems import DeckError
from splashdeck.model.terminals import TerminalSize
from tests.support import steps as s
from tests.support.commands import api
from tests.support.tasks import GREEN, run
from tests.support.world import is_alive, wait_until

SIZE = TerminalSize(80, 24)


async def delete(client, id):
    plan = await client.call(api.PlanDeletion(id))
    await client.call(api.DeleteSession(id, plan.id))
    return plan


async def test_an_archived_session_refuses_work_and_resumes_once_restored(world):
    world.commit({".gitignore": ".env\n"})
    async with world.client() as client:
        session = await client.call(api.CreateSession(str(world.repo), worktree=True))
        id, root = session.id, Path(session.folder)
        work = s.shell("echo secret > .env; git commit --allow-empty -m Own")
        world.play(work, s.wait_for_file(world.root / "go"), s.say("Done."))
        await client.call(api.SendPrompt(id, "Go"))
        with pytest.raises(DeckError, match="at work"):
            await client.call(api.ArchiveSession(id))
        (world.root / "go").touch()
        wait_until(lambda: world.call("sessions/get", id=id)["state"] == "idle")
        terminal = await client.call(api.OpenTerminal(id, SIZE))
        await client.call(api.WriteTerminal(terminal.id, "sh -c 'touch began; exec sleep 600'\n"))
        wait_until((root / "began").exists)
        with pytest.raises(DeckError, match="terminal of this session is running"):
            await client.call(api.ArchiveSession(id))
        await client.call(api.CloseTerminal(terminal.id, force=True))
        assert (await client.call(api.ArchiveSession(id))).attention is None
        assert (root.exists(), is_alive(world.agent_pids()[0])) == (False, False)
        for command in (api.SendPrompt(id, "Go"), api.OpenTerminal(id, SIZE), api.ReadFile(id, "x"), api.Connect(id)):
            with pytest.raises(DeckError, match="is archived") as refusal:
                await client.call(command)
            assert refusal.value.problem.hint.endswith(f"sessions restore {id}")
    # As if the daemon had died before it could note that the worktree was away.
    world.kill_daemon()
    with contextlib.closing(sqlite3.connect(world.data.database)) as db, db:
        db.execute("UPDATE sessions SET body = json_set(body, '$.archived.moving', json('true'))")
    async with world.client() as client:
        assert (await client.call(api.GetSession(id))).archived is None
        assert (root / ".env").read_text() == "secret\n"
        world.play(s.say("Nothing to do."))
        assert (await client.call(api.RunTurn(id, "Again"))).outcome == "completed"
        assert await client.call(api.TidyUp()) == ()

        shutil.rmtree(world.repo / ".git/worktrees")
        with pytest.raises(DeckError, match="no longer knows"):
            await client.call(api.SendPrompt(id, "Go"))
        await client.call(api.RestoreSession(id))
        assert ((root / ".env").exists(), await client.call(api.GetDamage(id))) == (True, None)

        plan = await client.call(api.PlanDeletion(id))
        (root / "late.txt").write_text("late")
        with pytest.raises(DeckError, match="has changed since"):
            await client.call(api.DeleteSession(id, plan.id))
        assert (root / "late.txt").exists()
        await delete(client, id)
    assert (root.exists(), world.git("log", "-1", "--format=%s", session.worktree.branch)) == (False, "Own")


async def test_a_shared_worktree_stays_for_its_last_session_and_a_users_folder_for_ever(world):
    async with world.client() as client:
        author = await client.call(api.CreateSession(str(world.repo), worktree=True))
        world.play(s.say("Fine."))
        reviewer = await client.call(api.AskForReview(author.id, "fake"))
        wait_until(lambda: world.call("sessions/get", id=reviewer.id)["outcome"])
        (note := Path(author.folder, "note.txt")).write_text("note")
        await client.call(api.ArchiveSession(author.id))
        assert note.exists()
        assert [(use.session, use.archived) for use in await client.call(api.MeasureDisk())] == [(reviewer.id, False)]
        await delete(client, reviewer.id)
        assert not note.exists()
        await client.call(api.RestoreSession(author.id))
        tenant = await client.call(api.CreateSession(author.folder))
        with pytest.raises(DeckError, match="was started in this worktree"):
            await client.call(api.ArchiveSession(author.id))
        await client.call(api.ArchiveSession(tenant.id))
        await delete(client, tenant.id)
        assert note.read_text() == "note"


async def test_a_removed_project_keeps_every_session_and_comes_back_with_one(world):
    world.commit({"packages/checkout/a.txt": "a"})
    (namesake := world.root / "other/checkout").mkdir(parents=True)
    folder = str(world.repo / "packages/checkout")
    async with world.client() as client:
        await client.call(api.AddProject(str(namesake)))
        busy, idle = [await client.call(api.CreateSession(folder, worktree=True)) for _ in range(2)]
        (note := Path(idle.folder, "note.txt")).write_text("note")
        world.play(s.wait_for_file(world.root / "go"), s.say("Done."))
        await client.call(api.SendPrompt(busy.id, "Go"))
        await client.call(api.Pin(idle.id))
        for name, why in (
            ("checkout", "Several projects"),
            ("nope", "no project nope"),
            (folder, "at work in the session “Go”"),
        ):
            with pytest.raises(DeckError, match=why):
                await client.call(api.RemoveProject(name))
        assert note.exists()
        (world.root / "go").touch()
        wait_until(lambda: world.call("sessions/get", id=busy.id)["state"] == "idle")
        assert world.cli("projects", "remove", ".", "--json", cwd=folder).json["removed"]
        assert [project["folder"] for project in world.cli("projects", "list", "--json").json] == [str(namesake)]
        assert (note.exists(), await client.call(api.ListAttention())) == (False, ())
        found = (await client.call(api.Search("packages/checkout"))).found
        assert {one.session.id for one in found if one.session.archived} == {busy.id, idle.id}

        await client.call(api.RestoreSession(idle.id))
        assert (note.read_text(), [one.removed for one in await client.call(api.ListProjects())]) == (
            "note",
            [False] * 2,
        )

        # A project is most often removed when its folder has gone.
        world.repo.rename(world.root / "moved")
        await client.call(api.RemoveProject(folder))
        with pytest.raises(DeckError, match="repository is no longer at"):
            await client.call(api.RestoreSession(idle.id))
        assert note.read_text() == "note"
        (world.root / "moved").rename(world.repo)
        again = await client.call(api.AddProject(folder))
        assert (again.id, again.removed) == (idle.project, False)
    shutil.rmtree(world.data.root / "archives")
    assert "Any other changes went with it" in world.cli("sessions", "restore", busy.id).out


def test_landed_work_is_tidied_and_deleted_without_a_trace(world):
    world.git("init", "-b", "main", world.root / "library")
    world.commit({"lib.txt": "one"}, world.root / "library")
    world.git("-c", "protocol.file.allow=always", "submodule", "add", world.root / "library", "lib")
    world.git("commit", "-m", "Add a submodule")
    world.play(GREEN, s.shell("git -C lib commit --allow-empty -m Inner"))
    pointing = run(world, "--apply", "--no-sandbox", "--allow", "all").json
    assert pointing["state"] == "blocked", "A pointer to a commit that only the worktree has must not land."
    plan = world.call("archive/plan_deletion", id=pointing["session"])
    assert "Unpushed commits of the submodule lib" in [loss["what"] for loss in plan["goes"]]
    world.call("archive/delete", id=plan["session"], plan=plan["id"])
    world.play(GREEN, s.say("Zanzibar"))
    task = run(world).json
    id, root = task["session"], Path(task["folder"])
    world.play(s.say("Fine."))
    reviewer = world.call(api.AskForReview.method, id=id, agent="fake")["id"]
    wait_until(lambda: world.call("sessions/get", id=reviewer)["outcome"])
    assert world.cli("apply", id, "--json").json["state"] == "applied"
    (root / "new.txt").touch()
    assert world.call("archive/tidy") == []
    (root / "new.txt").unlink()
    world.call("library/pin", id=reviewer)
    assert world.call("archive/tidy") == []
    world.call("library/pin", id=reviewer, pinned=False)
    assert world.cli("sessions", "tidy", "--json").json == [id, reviewer]
    world.call("archive/delete", id=reviewer, plan=world.call("archive/plan_deletion", id=reviewer)["id"])
    unasked = world.cli("sessions", "delete", id)
    assert (unasked.code, "Tasks and their evidence" in unasked.out, "--yes" in unasked.err) == (2, True, True)
    assert world.cli("sessions", "delete", id, "--yes").code == 0
    assert world.git("for-each-ref", "--format=%(refname)") == "refs/heads/main"
    assert [*world.data.root.glob("archives/*"), *world.repo.glob(".git/splashdeck*")] == []
    stored = b"".join(file.read_bytes() for file in world.data.root.glob("splashdeck.db*")).lower()
    assert (b"zanzibar" in stored, id.encode() in stored, task["task"].encode() in stored) == (False, False, False)
