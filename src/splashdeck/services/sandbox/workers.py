"""Starting an agent in the sandbox."""

import asyncio
import contextlib
import dataclasses
import functools
import os
import sys
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from pathlib import Path

import psutil

from splashdeck.engines.base import Confined, Launch
from splashdeck.model.agents import Agent
from splashdeck.model.base import new_id
from splashdeck.model.github.strangers import needs_sandbox
from splashdeck.model.problems import blocked
from splashdeck.model.sandbox import Enforced, Isolation
from splashdeck.model.sessions import InPlace, Session, Worktree
from splashdeck.services.agents.launching import is_installed
from splashdeck.services.sandbox.agent_state import copy_folder, make_missing, state_for, unheld
from splashdeck.services.sandbox.own_git import GitRules, git_rules, git_rules_in_place
from splashdeck.services.sandbox.walls import sandbox_for, walls
from splashdeck.services.surroundings import Surroundings
from splashdeck.system.files import remove_tree
from splashdeck.system.paths import DataFolder, home_of
from splashdeck.system.sandbox.confinement import Confinement, Mount, real
from splashdeck.system.sandbox.sandbox import NoSandbox, Sandbox
from splashdeck.system.sandbox.unheld import put_back
from splashdeck.system.threads import whole
from splashdeck.verify.lending import lend_to_worktree

_SYSTEM = ("/usr", "/bin", "/sbin", "/etc", "/nix", "/snap")


async def sandbox_of(session: Session, around: Surroundings, data: DataFolder) -> Sandbox | NoSandbox:
    """Every agent in a worker's worktree is confined, since it would obey the settings and hooks left there."""
    sandbox = await sandbox_for(Isolation(sandbox=bool(session.place and session.place.sandboxed)), around, data)
    if session.is_strangers and isinstance(sandbox, NoSandbox):
        raise needs_sandbox(sandbox.why)
    return sandbox


async def for_session(
    launch: Launch, session: Session, around: Surroundings, data: DataFolder
) -> tuple[Launch, Enforced]:
    sandbox = await sandbox_of(session, around, data)
    if isinstance(sandbox, Sandbox):
        (handed := data.handed(session.id)).mkdir(mode=0o700, parents=True, exist_ok=True)
        readable = (handed, *map(Path, (*session.extra_folders, *launch.readable)))
        launch = await confine(launch, sandbox, around, data, session.place, readable, base=session.base)
    return launch, sandbox.enforced(network=True)


async def confine(
    launch: Launch,
    sandbox: Sandbox,
    around: Surroundings,
    data: DataFolder,
    place: Worktree | InPlace | None = None,
    readable: Sequence[Path] = (),
    *,
    base: str | None = None,
) -> Launch:
    """It may write its worktree, or else its folder, and its own state. Its engine clears up when it has gone."""
    private, agent = data.subfolder("sandboxes") / new_id(), launch.agent
    tree = place if isinstance(place, Worktree) else None
    root, throwaway = Path(tree.root) if tree else launch.folder, private if sandbox.has_mounts else None
    try:
        git = await git_rules(around.git(root), throwaway) if tree else GitRules()
        if isinstance(place, InPlace):
            git = await git_rules_in_place(around.git(place.root), throwaway, base)
            readable = (*readable, *_programs_in(root, around))
        env: Mapping[str, str] = {}
        unseen = list(map(Path, place.unseen if place else ()))
        blanks: list[Mount] = []
        if tree and tree.pull and tree.pull.stranger:
            from splashdeck.services.sandbox.strangers import blank_folders, settings_in

            # Nothing is lent, as that would put the tree on the agent's own search paths.
            settings = await settings_in(tree, around)
            blanks = blank_folders(settings, throwaway) if throwaway else []
            unseen += set(settings) - {blank.target for blank in blanks}
        elif tree:
            env = await lend_to_worktree(around.git(tree.repository), root, launch.folder, launch.env)
        # These lead into the worktree, so nothing that runs outside may have them.
        lent = {name: value for name, value in env.items() if value != launch.env.get(name)}
        outside, inside = _parted(launch, lent, by_npx=not is_installed(agent, around))

        def wrap() -> tuple[tuple[str, ...], dict[Path, Path | None]]:
            make_missing(agent, launch.env, guarded_too=sandbox.has_mounts)
            rules = worker_rules(agent, sandbox, around, data, private)
            for mount in rules.mounts:
                if mount.writable:
                    copy_folder(mount.target, mount.source)
            checkout = (Path(tree.repository),) if tree else ()
            if isinstance(place, InPlace) and Path(place.root) != root:
                checkout = (Path(place.root),)
            ruled = (root, *checkout, *rules.writable)
            beside = _beside_its_script(launch, data, ruled)
            ours = (home_of(launch.env), data.root, *ruled)
            layered = [folder for folder in beside if sandbox.has_overlays and not _holds_a_mount(folder, ours)]
            to_write, to_read = ((), (root,)) if tree and tree.read_only else ((root,), ())
            rules = dataclasses.replace(
                rules,
                writable=(*rules.writable, *to_write, *git.writable),
                readable=(*rules.readable, *to_read, *readable, *checkout, *git.readable),
                hidden=(*rules.hidden, *unseen),
                mounts=(
                    *(Mount(folder, folder, overlay=True) for folder in layered),
                    *rules.mounts,
                    *git.mounts,
                    *blanks,
                ),
                shadowed=tuple(folder for folder in beside if folder not in layered),
                variables=lent,
            )
            wrapped = sandbox.wrap(rules, inside, launch.folder, launch.env)
            return (*outside, *wrapped), unheld(agent, launch.env) if sandbox.has_mounts else {}

        argv, before = await whole(wrap)
    except BaseException as error:
        remove_tree(private)
        if isinstance(error, OSError):
            hint = "Check the free space in the data folder."
            raise blocked(f"Cannot prepare the sandbox: {error.strerror}.", hint) from None
        raise

    def clear() -> None:
        put_back(before)
        asyncio.get_running_loop().run_in_executor(None, remove_tree, private)

    hint = (
        f"It ran in a sandbox. If it must write somewhere, add that to state_folders under [agents.{agent.id}] in "
        "config.toml. To see what it may touch, run: splashdeck sandbox policy"
    )
    return dataclasses.replace(launch, argv=argv, confined=Confined(launch.argv, hint, clear))


def _programs_in(folder: Path, around: Surroundings) -> list[Path]:
    """What runs unconfined may be looked for in the user's folder, as in an active virtual environment."""
    searched = (*around.search_path, *around.env.get("PATH", "").split(os.pathsep), sys.prefix)
    return [path for path in real(Path(each) for each in searched if each.startswith(os.sep)) if folder in path.parents]


def _parted(launch: Launch, lent: dict[str, str], *, by_npx: bool) -> tuple[Sequence[str], Sequence[str]]:
    """npx stays outside, where its downloads are kept. It adds to PATH, so that is taken out of `lent` and joined."""
    if not by_npx:
        return (), launch.argv
    command = launch.agent.command
    usual = launch.env["PATH"].split(os.pathsep)
    added = [folder for folder in lent.pop("PATH", "").split(os.pathsep) if folder and folder not in usual]
    extend = ("/bin/sh", "-c", 'PATH="$0:$PATH" exec "$@"', os.pathsep.join(added)) if added else ()
    return launch.argv[: -len(command)], (*extend, *command)


@contextlib.asynccontextmanager
async def for_setup(
    session: Session, around: Surroundings, data: DataFolder
) -> AsyncIterator[Callable[[Sequence[str], Path, Mapping[str, str]], Sequence[str]]]:
    """Wraps a command of a worktree's setup. Once a worker has been at the files, setup would run its code."""
    tree, private = session.worktree, data.subfolder("sandboxes") / new_id()
    is_worked_on = (
        session.outcome or session.opening or session.parent or (tree and tree.purpose in ("delegation", "review"))
    )
    if not (tree and is_worked_on and isinstance(sandbox := await sandbox_of(session, around, data), Sandbox)):
        yield lambda argv, folder, env: argv
        return
    rules, git = walls(around, data, private), await git_rules(around.git(tree.root), None)
    readable = (*rules.readable, Path(tree.repository), *git.readable)
    rules = dataclasses.replace(rules, writable=(*rules.writable, Path(tree.root)), readable=readable, network=True)
    try:
        yield functools.partial(sandbox.wrap, rules)
    finally:
        await whole(remove_tree, private)


def worker_rules(agent: Agent, sandbox: Sandbox, around: Surroundings, data: DataFolder, private: Path) -> Confinement:
    """All but what depends on its worktree. It makes nothing."""
    rules, state = walls(around, data, private, agent), state_for(agent, {**around.env, **agent.env})
    folders = [path for path in real(state.throwaway) if path.is_dir()]
    if sandbox.has_overlays:
        mounts = [Mount(path, path, overlay=True) for path in folders]
    else:
        mounts = [Mount(private / f"copy-{n}", path, writable=True) for n, path in enumerate(folders)]
    # Without mounts nothing can be thrown away, and an agent that cannot write its caches does not start.
    in_place, apart = ((), folders) if sandbox.has_mounts else (folders, ())
    guarded = (path for path in state.guarded if path not in rules.writable and real([path.parent])[0] not in apart)
    return dataclasses.replace(
        rules,
        writable=(*rules.writable, *state.writable, *in_place),
        readable=(*rules.readable, *guarded),
        hidden=(*rules.hidden, *state.sockets),
        mounts=tuple(mounts) if sandbox.has_mounts else (),
        copied=tuple(path for path in state.throwaway if not path.is_dir()),
        network=True,
    )


def _beside_its_script(launch: Launch, data: DataFolder, ruled: Sequence[Path]) -> list[Path]:
    """An agent that names no state folder often keeps a log next to itself. What it writes there is thrown away."""
    if launch.agent.state_folders or launch.agent.package:
        return []
    scripts = real(Path(word) for word in launch.argv if word.startswith(os.sep) and os.access(word, os.F_OK))
    return [
        folder
        for folder in {script.parent for script in scripts if script.is_file()}
        if not any(folder.is_relative_to(path) for path in (*map(Path, _SYSTEM), *ruled, data.root))
    ]


def _holds_a_mount(folder: Path, ours: Sequence[Path]) -> bool:
    """The kernel lays no overlay over such a folder."""
    held = real((*ours, *(Path(part.mountpoint) for part in psutil.disk_partitions(all=True))))
    return any(path.is_relative_to(folder) for path in held)
