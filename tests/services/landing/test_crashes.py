import contextlib

import pytest
from websockets.exceptions import ConnectionClosed

from splashdeck.system import instance
from tests.support import steps as s
from tests.support.landing import checked, everything, litter, wrap_git
from tests.support.tasks import GREEN
from tests.support.world import wait_until

KILL = "kill -9 $PPID $$"
KILL_ALL = f"for p in $(cat /proc/$PPID/task/*/children); do [ $p = $$ ] || kill -9 $p; done; {KILL}"


@pytest.fixture
def crash(world):
    """Sends a command, and has `then` run at the first git command that matches."""
    world.env |= wrap_git(world, f"[ -e {world.root}/trap ] && . {world.root}/trap")

    def crashing(method, id, pattern, then):
        (trap := world.root / "trap").write_text(f'case "$*" in {pattern}) rm {trap}; {then};; esac')
        with contextlib.suppress(ConnectionClosed, StopIteration):
            world.call(method, id=id)
        assert not trap.exists()
        wait_until(lambda: not instance.is_claimed(world.data))

    return crashing


def test_the_next_daemon_finishes_or_forgets_a_landing_or_an_undo_and_the_evidence_agrees(world, crash):
    task = checked(world, GREEN, s.edit("new.txt", "x"))
    (world.repo / "note.txt").write_text("mine")
    before, facts = everything(world), []
    moving, moved = "*splashdeck:*", f'/usr/bin/git "$@"; {KILL_ALL}'
    for method, pattern, then, is_landed in (
        ("work/apply", moving, KILL_ALL, False),
        ("work/apply", moving, moved, True),
        ("work/undo", moving, KILL_ALL, True),
        ("work/undo", moving, moved, False),
        ("work/apply", "*reset*", KILL_ALL, True),
    ):
        crash(method, task["id"], pattern, then)
        told = world.call("tasks/explain", id=task["id"])
        now, kinds = told["task"], [piece["type"] for piece in told["evidence"]]
        facts += ["landing" if is_landed else "undo"] if is_landed != (facts[-1:] == ["landing"]) else []
        assert ([kind for kind in kinds if kind in ("landing", "undo")], now["queued"]) == (facts, None)
        if is_landed:
            assert (now["state"], now["landing"]["commit"]) == ("applied", world.git("rev-parse", "main"))
            assert (world.git("write-tree"), world.git("status", "--porcelain")) == (
                now["landing"]["tree"],
                "?? note.txt",
            )
        else:
            assert (now["state"], now["verdict"], everything(world)) == ("finished", "passed", before)
        assert [path for path in litter(world) if "ticket" not in path.name] == []


def test_a_landing_is_finished_at_once_when_only_the_daemon_dies_even_while_git_still_runs(world, crash):
    task = checked(world)
    world.commit({"other.txt": "x"})
    crash("work/apply", task["id"], "*splashdeck:?land*", "kill -9 $PPID; sleep 1")
    wait_until(lambda: not list(world.repo.glob(".git/splashdeck-move-*")))
    assert ((world.repo / "colour.txt").read_text(), world.git("status", "--porcelain")) == ("colour = green\n", "")
    assert world.call("tasks/get", id=task["id"])["landing"]["recovered"]
