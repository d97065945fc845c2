import subprocess

from splashdeck.git.command import Git
from splashdeck.git.landing.merging import merge, with_markers


async def test_each_kind_of_conflict_gives_files_that_can_be_edited_and_no_checkout_is_touched(world):
    def commit(script):
        subprocess.run(
            ["sh", "-ec", f"{script}; git add -A; git commit -qm A"], cwd=world.repo, env=world.env, check=True
        )
        return world.git("rev-parse", "HEAD")

    base = commit(
        r"seq 20 >moved; echo 1 | tee ours theirs >/dev/null; printf '\0' >binary; printf 'Title\n=======\n' >doc"
    )
    ours = commit(r"echo 2 | tee colour.txt ours kind >>doc; echo 21 >>moved; rm theirs; printf '\0a' >binary")
    world.git("switch", "-q", "--detach", base)
    theirs = commit(
        r"mkdir kind; echo 3 | tee colour.txt theirs kind/a >>doc; mv moved there; rm ours; printf '\0b' >binary"
    )
    git = Git(world.repo, world.env)
    merged = await merge(git, base, ours, theirs)
    assert {"binary", "colour.txt", "doc", "kind", "ours", "theirs"} <= set(merged.names)
    files = world.git("ls-tree", "-r", "--name-only", merged.tree).split("\n")
    texts = {name.partition("~")[0]: world.git("show", f"{merged.tree}:{name}") for name in files}
    assert texts.pop("doc").startswith("Title\n=======\n<<<<<<< ")
    assert texts == {
        "binary": "\0a",
        "kind": "2",
        "kind/a": "3",
        "ours": "2",
        "theirs": "3",
        "colour.txt": "<<<<<<< this work (to be landed)\n2\n=======\n3\n>>>>>>> the branch (moved on)",
        "there": "\n".join(map(str, range(1, 22))),
    }
    assert world.git("status", "--porcelain") == ""

    assert await with_markers(git, theirs, merged.tree, []) == ["colour.txt", "doc"]
    sloppy = commit(r"printf '2\n=======\n3\n' >colour.txt; echo 2 >>doc; printf '<<<<<<< HEAD\n' >fixture")
    assert await with_markers(git, theirs, sloppy, [(name, (ours, theirs)) for name in merged.names]) == ["colour.txt"]
