"""Work that is ready to land, and all that a landing may change."""

import os

from tests.support.tasks import GREEN


def checked(world, *steps, check="true", request="Make it green", **terms):
    """A task that has come to its verdict, with its `folder` and `branch`."""
    world.play(*(steps or [GREEN]))
    with world.calling() as call:
        where = {"key": os.urandom(8).hex(), "folder": str(world.repo)}
        made = call("tasks/create", **where, request=request, checks=[check], **terms)
        task, session = call("tasks/get", id=made["id"], wait=True), call("sessions/get", id=made["session"])
    return task | {"folder": session["folder"], "branch": session["worktree"]["branch"]}


def files_of(top):
    """Each with its content and whether it can be run, or with where it points."""
    found = {}
    for path in top.rglob("*"):
        if ".git" not in (name := path.relative_to(top)).parts:
            content = path.is_file() and (path.read_bytes(), os.access(path, os.X_OK))
            found[str(name)] = path.readlink() if path.is_symlink() else content
    return found


def everything(world):
    return files_of(world.repo), world.git("rev-parse", "main", "HEAD"), world.git("ls-files", "--stage", "-v")


def litter(world):
    return [*(world.repo / ".git").rglob("*.lock"), *(world.repo / ".git").glob("splashdeck-[!a]*")]


def wrap_git(world, script):
    """`script` runs ahead of each git command of the product's. Gives the environment for that."""
    wrapper = world.program("git", f'{script}\nexec /usr/bin/git "$@"', world.root / "wrapped")
    return {"PATH": f"{wrapper.parent}:{world.env['PATH']}"}
