import base64
import json
from pathlib import Path

import pytest

from splashdeck.model.recap import without_prefaces
from tests.support import steps as s
from tests.support.world import wait_until

FORKING = {"capabilities": {"sessionCapabilities": {"resume": {}, "fork": {}}, "promptCapabilities": {"image": True}}}
MODES = {"modes": {"currentModeId": "a", "availableModes": [{"id": id, "name": id} for id in "ab"]}}


@pytest.fixture
def call(world):
    with world.calling() as call:
        yield call


def start(world, call, *steps, **options):
    id = call("sessions/create", **{"folder": str(world.repo)} | options)["id"]
    world.play(*steps, s.say("Done."))
    call("sessions/turn", id=id, text="Paint it")
    return call("sessions/get", id=id)


def refusal(call, **params):
    with pytest.raises(AssertionError) as refused:
        call("sessions/fork", **params)
    return str(refused.value)


def delete(call, id):
    call("archive/delete", id=id, plan=call("archive/plan_deletion", id=id)["id"])


def sent(world):
    return [block["text"] for block in world.prompts()[-1]]


def asked(world, method):
    return [message["params"] for message in world.received() if message["method"] == method]


def test_a_fork_is_made_at_once_and_outlasts_its_parent(world, call):
    world.manner(FORKING | {"offers": MODES})
    parent = call("sessions/create", folder=str(world.repo))["id"]
    mode = call("sessions/connect", id=parent) and call("sessions/watch", id=parent)["controls"]["options"][0]["id"]
    call("sessions/set_option", id=parent, option=mode, value="b")
    file = call("attachments/add", id=parent, name="a.png", data=base64.b64encode(s.PNG).decode())
    world.play(s.edit("colour.txt", "colour = green\n"), s.image())
    call("sessions/prompt", id=parent, text="Paint it", attachments=[file["id"]], policy={"allow": "edit"})
    wait_until(lambda: call("sessions/get", id=parent)["outcome"])
    before = world.show(parent)["entries"]

    result = world.cli("sessions", "fork", parent[:6], "--json")
    fork = result.json
    assert (fork["native"], fork["parent"], fork["folder"]) == (
        True,
        {"session": parent, "by": "fork"},
        str(world.repo),
    )
    assert asked(world, "session/fork") == [{"sessionId": "fake-session", "cwd": str(world.repo), "mcpServers": []}]
    assert (len(world.prompts()), "Both sessions work on the same files." in result.err) == (1, True)
    delete(call, parent)

    *copied, _ = world.show(fork["id"])["entries"]
    files = [file["id"] for entry in copied for file in entry.get("attachments", ())]
    assert [{**e, "attachments": 0} for e in copied] == [{**e, "attachments": 0} for e in before]
    call("sessions/prompt", id=fork["id"], text="Again", attachments=files)
    wait_until(lambda: call("sessions/get", id=fork["id"])["outcome"])
    assert world.prompts()[-1] == [{"type": "text", "text": "Again"}, s.IMAGE_BLOCK, s.IMAGE_BLOCK]
    assert asked(world, "session/set_mode")[-1] == {"sessionId": "fork-1", "modeId": "b"}
    assert fork["id"] in world.cli("sessions", "search", "green", "--json").out


def test_a_recap_waits_until_the_agent_really_has_it(world):
    world.manner(FORKING | {"session/fork": [s.error(-32603, "No room")]})
    with world.calling() as call:
        forked = call("sessions/fork", id=start(world, call)["id"])
        id, (failure, account) = forked["session"]["id"], (notice["text"] for notice in forked["notices"])
        assert (forked["native"], "No room" in failure, "recap" in account) == (False, True, True)
        call("sessions/turn", id=id, text="/cost")
        assert sent(world) == ["/cost"]
        world.play(s.say("Overloaded"), s.error(-32603, "Overloaded"))
        assert call("sessions/turn", id=id, text="Lost")["outcome"] == "failed"
    world.kill_daemon()
    with world.calling() as call:
        call("sessions/connect", id=id)
        call("sessions/turn", id=id, text="/etc/hosts is next")
        recap, words = sent(world)
        assert ("> Paint it" in recap, "> Lost" in recap, without_prefaces(recap + words)) == (True, True, words)
        assert asked(world, "session/resume") == []
        call("sessions/turn", id=id, text="On")
        assert sent(world) == ["On"]
    assert "splashdeck-context" not in json.dumps(world.show(id)["entries"])


def test_an_echo_of_the_preface_is_no_late_replay_and_fresh_means_no_recap(world, call):
    world.manner(FORKING)
    world.configure(f"[agents.claude]\ncommand = {json.dumps(world.fake_command)}")  # an entry that forks elsewhere
    parent = start(world, call, agent="claude")["id"]
    moved = call("sessions/fork", id=parent, worktree=True)["session"]["id"]
    preface = "<splashdeck-context>\nAs the agent words it.\n</splashdeck-context>\n"
    world.play(s.user_said(f"{preface}Go"), s.say("Done."))
    assert call("sessions/turn", id=moved, text="Go")["text"] == "Done."
    assert [params["sessionId"] for params in asked(world, "session/resume")] == ["fork-1"]
    world.manner({})
    recalling = call("sessions/fork", id=parent)["session"]["id"]
    call("sessions/turn", id=recalling, text="Anew", fresh=True)
    assert sent(world) == ["Anew"]


@pytest.mark.parametrize("worktree", [True, False])
def test_a_worktree_fork_has_the_same_work_and_lands_by_itself(world, call, worktree):
    world.manner(FORKING)
    base = world.commit({"gone.txt": "x", ".gitignore": "*.log\n.env\n", ".splashdeck.toml": 'copy = [".env"]\n'})
    (world.repo / ".env").write_text("A=1")
    call("projects/trust", folder=str(world.repo), digest=call("projects/file", folder=str(world.repo))["digest"])
    work = """echo 1 > committed; git add committed; git commit -qm Own; rm gone.txt; echo 2 > forced.log;
        git add -f forced.log; echo green > colour.txt; echo 3 > run; chmod +x run; ln -s run link; echo 4 > other.log;
        head -c 20000000 /dev/zero > large; git init -q nested"""
    parent = start(world, call, s.shell(work), worktree=worktree)
    old = Path(parent["folder"])
    status, head = world.git("status", "--porcelain", cwd=old), world.git("rev-parse", "HEAD", cwd=old)

    forked = call("sessions/fork", id=parent["id"], worktree=True)
    fork, notices = forked["session"], " ".join(notice["text"] for notice in forked["notices"])
    new = Path(fork["folder"])
    assert world.git("status", "--porcelain", cwd=old) == status
    assert world.git("status", "--porcelain", cwd=new) == status.replace("\n?? nested/", "")
    assert (world.git("rev-parse", "HEAD", cwd=new), fork["base"]) == (head, base if worktree else head)
    assert (fork["worktree"]["target"], fork["worktree"]["repository"]) == ("main", str(world.repo))
    assert fork["worktree"]["port"] not in (None, (parent["worktree"] or {}).get("port"))
    assert ("cannot hold the work in nested," in notices, "Commit or stash" in notices) == (True, not worktree)

    world.play(s.edit("colour.txt", "blue\n", ask=False), s.say("Done."))
    call("sessions/turn", id=fork["id"], text="Blue")
    assert f"You now work in {new}" in sent(world)[0]
    # Nothing says that this agent's fork would leave the old folder.
    assert ("> Paint it" in sent(world)[0], asked(world, "session/fork")) == (True, [])
    assert ((new / ".env").exists(), (new / "other.log").exists()) == (True, False)
    assert ((new / "large").stat().st_size, (old / "colour.txt").read_text()) == (20_000_000, "green\n")
    delete(call, parent["id"])
    if not worktree:
        world.git("stash", "--include-untracked")
    call("tasks/get", id=call("work/verify", id=fork["id"], checks=["test -x link"])["id"], wait=True)
    call("work/apply", id=fork["id"], accept_suspect=True)
    assert [(world.repo / name).read_text() for name in ("colour.txt", "committed", "forced.log")] == [
        "blue\n",
        "1\n",
        "2\n",
    ]
    assert world.git("log", "-1", "--format=%s") == "Paint it"


def test_a_shared_worktree_lands_once_and_stays_until_its_last_session_leaves(world, call):
    parent = start(world, call, s.edit("colour.txt", "green\n", ask=False), worktree=True)
    ids, folder = [parent["id"]], Path(parent["folder"])
    ids += [call("sessions/fork", id=parent["id"])["session"]["id"] for _ in range(2)]
    assert [call("sessions/get", id=id)["title"] for id in ids] == ["Paint it", "Fork: Paint it", "Fork 2: Paint it"]
    for id in ids[:2]:
        call("tasks/get", id=call("work/verify", id=id, checks=["true"])["id"], wait=True)
    [commit] = {call("work/apply", id=id)["landing"]["commit"] for id in ids[:2]}
    assert world.git("rev-parse", "main") == commit
    assert [call("sessions/get", id=id)["opening"] for id in ids] == [None] * 3

    (folder / "later.txt").write_text("kept")
    delete(call, ids[0])
    call("archive/put", id=ids[1])
    assert call("sessions/turn", id=ids[2], text="Still here")["outcome"] == "completed"
    call("archive/put", id=ids[2])
    assert not folder.exists()
    call("archive/restore", id=ids[1])
    assert (folder / "later.txt").read_text() == "kept"


def test_a_fork_that_is_refused_or_fails_leaves_nothing(world, call):
    outside = start(world, call, folder=str(world.home))["id"]
    assert "not in a git repository" in refusal(call, id=outside, worktree=True)
    call("archive/put", id=outside)
    assert "is archived" in refusal(call, id=outside)

    parent, other = start(world, call)["id"], start(world, call)["id"]
    world.play(s.WAIT_FOR_CANCEL)
    call("sessions/prompt", id=other, text="Go on")
    assert "still in a turn" in refusal(call, id=other)
    assert "at work in this folder" in refusal(call, id=parent, worktree=True)
    call("work/cancel", id=other)

    for key, value in {"clean": "cat", "smudge": "false", "required": "true"}.items():
        world.git("config", f"filter.broken.{key}", value)
    (world.repo / ".git/info/attributes").write_text("new.bin filter=broken\n")
    (world.repo / "new.bin").write_text("x")
    assert "could not make a checkout" in refusal(call, id=parent, worktree=True)
    assert (len(call("sessions/list")), world.git("branch", "--format=%(refname:short)")) == (3, "main")
    assert list((world.data.root / "worktrees").iterdir()) == []
