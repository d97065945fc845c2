"""Starting an agent in the sandbox."""

import asyncio
import dataclasses
import os
from collections.abc import Sequence
from pathlib import Path

import psutil

from splashdeck.engines.base import Confined, Launch
from splashdeck.model.agents import Agent
from splashdeck.model.base import new_id
from splashdeck.model.problems import blocked
from splashdeck.model.sandbox import Enforced, Isolation
from splashdeck.model.sessions import Session, Worktree
from splashdeck.services.agents.launching import is_installed
from splashdeck.services.sandbox.agent_state import copy_folder, links_among, make_missing, restore_links, state_for
from splashdeck.services.sandbox.own_git import GitRules, git_rules
from splashdeck.services.sandbox.walls import sandbox_for, walls
from splashdeck.services.surroundings import Surroundings
from splashdeck.system.paths import DataFolder
from splashdeck.system.sandbox.confinement import Confinement, Mount, discard, real
from splashdeck.system.sandbox.credentials import home_of
from splashdeck.system.sandbox.sandbox import NoSandbox, Sandbox

_SYSTEM = ("/usr", "/bin", "/sbin", "/etc", "/nix", "/snap")


async def sandbox_of(session: Session, around: Surroundings, data: DataFolder) -> Sandbox | NoSandbox:
    """Every agent in a worker's worktree is confined, since it would obey the settings and hooks left there."""
    return await sandbox_for(Isolation(sandbox=bool(session.worktree and session.worktree.sandboxed)), around, data)


async def for_session(
    launch: Launch, session: Session, around: Surroundings, data: DataFolder
) -> tuple[Launch, Enforced]:
    tree, sandbox = session.worktree, await sandbox_of(session, around, data)
    if isinstance(sandbox, Sandbox):
        (handed := data.handed(session.id)).mkdir(mode=0o700, parents=True, exist_ok=True)
        launch = await confine(launch, sandbox, around, data, tree, (handed, *map(Path, session.extra_folders)))
    return launch, sandbox.enforced(network=True)


async def confine(
    launch: Launch,
    sandbox: Sandbox,
    around: Surroundings,
    data: DataFolder,
    tree: Worktree | None = None,
    readable: Sequence[Path] = (),
) -> Launch:
    """It may write its worktree, or else its folder, and its own state. Its engine clears up when it has gone."""
    private, agent = data.subfolder("sandboxes") / new_id(), launch.agent
    root = Path(tree.root) if tree else launch.folder
    try:
        git = await git_rules(around.git(root), private if sandbox.has_mounts else None) if tree else GitRules()

        def wrap() -> tuple[tuple[str, ...], dict[Path, Path]]:
            make_missing(agent, launch.env, guarded_too=sandbox.has_mounts)
            rules = worker_rules(agent, sandbox, around, data, private)
            checkout = (Path(tree.repository),) if tree else ()
            beside = (
                _beside_its_script(launch, data, (root, *checkout, *rules.writable)) if sandbox.has_overlays else ()
            )
            rules = dataclasses.replace(
                rules,
                writable=(*rules.writable, root, *git.writable),
                readable=(*rules.readable, *readable, *checkout, *git.readable),
                hidden=(*rules.hidden, *map(Path, tree.unseen if tree else ())),
                mounts=(*beside, *rules.mounts, *git.mounts),
            )
            for mount in rules.mounts:
                if mount.writable:
                    copy_folder(mount.target, mount.source)
            # npx stays outside, where its downloads are kept, and starts the sandbox.
            inside = len(launch.argv) if is_installed(agent, around) else len(agent.command)
            wrapped = sandbox.wrap(rules, launch.argv[-inside:], launch.folder, launch.env)
            return (*launch.argv[:-inside], *wrapped), links_among(rules.readable) if sandbox.has_mounts else {}

        argv, links = await asyncio.to_thread(wrap)
    except BaseException as error:
        discard(private)
        if isinstance(error, OSError):
            hint = "Check the free space in the data folder."
            raise blocked(f"Cannot prepare the sandbox: {error.strerror}.", hint) from None
        raise

    def clear() -> None:
        restore_links(links)
        asyncio.get_running_loop().run_in_executor(None, discard, private)

    hint = (
        f"It ran in a sandbox. If it must write somewhere, add that to state_folders under [agents.{agent.id}] in "
        "config.toml. To see what it may touch, run: splashdeck sandbox policy"
    )
    return dataclasses.replace(launch, argv=argv, confined=Confined(launch.argv, hint, clear))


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


def _beside_its_script(launch: Launch, data: DataFolder, ruled: Sequence[Path]) -> list[Mount]:
    """An agent that names no state folder often keeps a log next to itself. What it writes there is thrown away."""
    if launch.agent.state_folders or launch.agent.package:
        return []
    scripts = real(Path(word) for word in launch.argv if word.startswith(os.sep) and os.access(word, os.F_OK))
    # The kernel lays no overlay over a folder that holds a mount.
    held = real((home_of(launch.env), data.root, *(Path(part.mountpoint) for part in psutil.disk_partitions(all=True))))
    return [
        Mount(folder, folder, overlay=True)
        for folder in {script.parent for script in scripts if script.is_file()}
        if not any(path.is_relative_to(folder) for path in (*held, *ruled))
        and not any(folder.is_relative_to(path) for path in (*map(Path, _SYSTEM), *ruled, data.root))
    ]
