import os
import subprocess
from pathlib import Path

import pytest

from splashdeck.git.command import Git
from splashdeck.git.diffs import file_diffs
from splashdeck.model.transcript import TurnEnd
from tests.support import steps as s
from tests.support.commands import api
from tests.support.live import live

ODD_NAMES = ["日本 é.md", 'q"x', "-n", "[id].ts", "new\nline", "back\\slash", ":(glob)*"]


def worktree(world):
    result = world.cli("exec", "Go", "--worktree", "--json").json
    return result["session"], Path(result["folder"])


def test_every_oddly_named_file_shows_its_own_diff(world):
    session, folder = worktree(world)
    for number, name in enumerate([*ODD_NAMES, os.fsdecode(b"caf\xe9")]):
        (folder / name).write_text(f"diff --git {number}\n")
    files = world.cli("diff", session, "--json").json["files"]
    assert {file["path"]: file["patch"] for file in files} == {
        name: f"@@ -0,0 +1 @@\n+diff --git {number}\n" for number, name in enumerate([*ODD_NAMES, "caf\\xe9"])
    }


def test_the_printed_diff_applies_whatever_the_users_diff_settings(world):
    world.commit({"old.txt": "a\nb\n\nc\nd\ne\n", "gone.txt": "x\n", "run.sh": "x\n", "dos.txt": "a\r\nb\r\n"})
    for setting in ("diff.noprefix=true", "color.ui=always", "diff.external=false", "diff.suppressBlankEmpty=true"):
        world.git("config", *setting.split("="))
    session, folder = worktree(world)
    (folder / "old.txt").unlink()
    (folder / "gone.txt").unlink()
    (folder / "run.sh").chmod(0o755)
    contents = {"moved.txt": "a\nb\n\nc\nd\ne\nf", "dos.txt": "a\r\nc\r\n", "empty": ""} | {
        name: name for name in ODD_NAMES
    }
    for name, text in contents.items():
        (folder / name).write_bytes(text.encode())
    subprocess.run(
        ["git", "apply", "--index"],
        input=world.cli("diff", session).out.encode(),
        cwd=world.repo,
        env=world.env,
        check=True,
    )
    assert world.git("write-tree") == world.cli("diff", session, "--json").json["tree"]


def test_a_binary_file_and_a_change_of_type_do_not_shift_other_diffs(world):
    session, folder = worktree(world)
    (folder / "a.bin").write_bytes(b"\0\1")
    (folder / "colour.txt").unlink()
    (folder / "colour.txt").symlink_to("z.txt")
    (folder / "z.txt").write_text("z\n")
    files = world.cli("diff", session, "--json").json["files"]
    assert [(f["path"], f["binary"], f["added"], f["removed"]) for f in files] == [
        ("a.bin", True, 0, 0),
        ("colour.txt", False, 1, 1),
        ("z.txt", False, 1, 0),
    ]


def test_a_data_folder_inside_the_project_stays_out_of_snapshots(world):
    world.git("init", "-b", "main", world.root)
    (world.root / ".gitignore").write_text("/*\n!/data\n!/note.txt\n")
    (world.root / "note.txt").write_text("x\n")
    session = world.cli("exec", "Go", "--cwd", world.root, "--json").json["session"]
    assert [file["path"] for file in world.cli("diff", session, "--json").json["files"]] == ["note.txt"]


async def test_watching_the_changes_never_blocks_the_agents_git(world):
    commits = "for n in $(seq 200); do echo $n > n.txt && git add n.txt && git commit -qm $n || exit 1; done"
    world.play(s.shell(f"({commits}) || touch {world.root / 'blocked'}"), s.say("Done."))
    async with live(world, worktree=True) as session:
        await session.send()
        while not session.of(TurnEnd):
            await session.call(api.GetChanges(session.id))
        assert world.git("rev-list", "--count", (await session.session()).worktree.branch) == "201"


def test_someone_elses_lock_is_neither_needed_nor_removed(world):
    session = world.cli("exec", "Go", "--json").json["session"]
    (world.repo / ".git/index.lock").touch()
    (world.repo / "colour.txt").write_text("colour = tan\n")
    assert "+colour = tan" in world.cli("diff", session).out
    assert (world.repo / ".git/index.lock").exists()


@pytest.mark.parametrize("mark", ["--assume-unchanged", "--skip-worktree"])
def test_a_file_that_git_was_told_not_to_look_at_is_seen(world, mark):
    world.git("update-index", mark, "colour.txt")
    world.play(s.edit("colour.txt", "colour = tan\n", ask=False))
    assert "+colour = tan" in world.cli("diff", world.cli("exec", "Go", "--json").json["session"]).out


def test_a_sparse_checkout_hides_no_new_file_and_deletes_none(world):
    world.commit({"a/x": "1", "b/y": "1"})
    world.git("sparse-checkout", "set", "a")
    world.play(s.edit("c/new.txt", "x"))
    result = world.cli("run", "Go", "--verify", "cat b/y c/new.txt", "--json")
    assert (result.code, result.json["verification"]["changed"]) == (0, ["c/new.txt"])


def test_a_file_that_cannot_be_read_at_first_is_read_again(world):
    session, folder = worktree(world)
    world.git(
        "config", "filter.once.clean", f"test -e {world.root}/tried || {{ touch {world.root}/tried; exit 1; }}; cat"
    )
    world.git("config", "filter.once.required", "true")
    (folder / ".gitattributes").write_text("new.txt filter=once\n")
    (folder / "new.txt").write_text("at last\n")
    assert "+at last" in world.cli("diff", session).out


async def test_a_diff_between_trees_never_reads_the_working_files(world):
    world.git("config", "core.trustctime", "false")
    file, moment = world.repo / "colour.txt", (10**18, 10**18)
    file.write_text("colour = tan\n")
    os.utime(file, ns=moment)
    world.git("commit", "-am", "Tan")
    # As if it were rewritten just after git had looked at its time.
    file.write_text("colour = xxx\n")
    os.utime(file, ns=moment)
    [diff] = await file_diffs(Git(world.repo, world.env), "HEAD^", "HEAD")
    assert diff.patch == "@@ -1 +1 @@\n-colour = red\n+colour = tan\n"
