"""Runs git so that it never prompts, runs no hook, and takes no lock that it can do without."""

import asyncio
import os
import re
import subprocess
from collections.abc import Awaitable, Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from splashdeck.model.problems import DeckError, blocked, failed
from splashdeck.system.executables import APART, passing, startable
from splashdeck.system.git_marks import is_place_kept
from splashdeck.system.space import is_failed_write
from splashdeck.system.spellings import GIT_OPTIONS

QUIET_OPTIONS = ("-c", f"core.hooksPath={os.devnull}", "-c", "gc.auto=0", "-c", "maintenance.auto=false", *GIT_OPTIONS)
# Set inside hooks and aliases. Inherited, they would aim every command at another repository or index.
LOCATING_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_PREFIX",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_NAMESPACE",
)
_VARIABLES = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "GIT_EDITOR": "true", "LC_ALL": "C"}
_PAUSES = (0.05, 0.2, 1)
"""Seconds after each try that met half a worktree."""
_HALF_A_WORKTREE = re.compile(r"^fatal: (?:failed to read \S.*/commondir: |Invalid path '.*/worktrees/[^/]*': )", re.M)
_THREADS = ThreadPoolExecutor(256, "git")
"""Each is made when it is first needed. They cost a third less than asyncio's own subprocesses."""
_MISSING_TOOL = re.compile(
    r"(?<![\w.+-])([\w.+-]++)'?: (?:command )?not found|cannot run ([\w.+-]+)|git: '([\w-]+)' is not a git"
)


@dataclass(frozen=True)
class Reply:
    code: int
    output: bytes
    errors: str


@dataclass(frozen=True)
class Git:
    """Git in one folder, with one caller's environment."""

    folder: Path
    env: Mapping[str, str]
    holding: tuple[int, ...] = ()
    """Descriptors for git to inherit, so that their locks last as long as it does."""

    def at(self, folder: Path | str) -> "Git":
        return replace(self, folder=Path(folder))

    def setting(self, **variables: str) -> "Git":
        return replace(self, env={**self.env, **variables})

    @property
    def variables(self) -> dict[str, str]:
        return {**self.env, **_VARIABLES}

    async def attempt(self, *args: str, stdin: bytes = b"") -> Reply:
        """A failure is an answer, such as a conflict or a name that is taken. But a full disk is none."""
        reply = await past_half_worktrees(lambda: self._once(args, stdin))
        if reply.code and is_failed_write(reply.errors):
            raise self.error(args, reply)
        return reply

    async def _once(self, args: tuple[str, ...], stdin: bytes) -> Reply:
        # A sandboxed command is at work there, and could lay the folder itself out as a repository.
        wary = ("-c", "safe.bareRepository=explicit") if is_place_kept(self.folder) else ()
        argv = ("git", "-C", str(self.folder), *QUIET_OPTIONS, *wary, *args)

        def run() -> subprocess.CompletedProcess[bytes]:
            return subprocess.run(
                startable(argv, self.env),
                input=stdin,
                capture_output=True,
                check=False,
                env=self.variables,
                pass_fds=passing(self.holding),
                **APART,
            )

        running = asyncio.wrap_future(_THREADS.submit(run))
        # A command that is cut off can leave a lock or half a checkout, so it finishes even if we are cancelled.
        try:
            done = await asyncio.shield(running)
        except FileNotFoundError:
            raise blocked("git is not on the PATH.", "Install git 2.34 or newer.") from None
        finally:
            if not running.done():
                await asyncio.wait([running])
        return Reply(done.returncode, done.stdout, done.stderr.decode(errors="replace").strip())

    async def raw(self, *args: str, stdin: bytes = b"") -> bytes:
        reply = await self.attempt(*args, stdin=stdin)
        if reply.code:
            raise self.error(args, reply)
        return reply.output

    async def text(self, *args: str, stdin: bytes = b"") -> str:
        return os.fsdecode(await self.raw(*args, stdin=stdin)).removesuffix("\n")

    async def ask(self, *args: str) -> str | None:
        """For commands whose exit status 1 means no, or none."""
        reply = await self.attempt(*args)
        if reply.code not in (0, 1):
            raise self.error(args, reply)
        return None if reply.code else os.fsdecode(reply.output).removesuffix("\n")

    def error(self, args: tuple[str, ...], reply: Reply) -> DeckError:
        verb = next(arg for arg in args if not arg.startswith("-") and "=" not in arg)
        return missing_tool(reply.errors) or failed(f"git {verb} failed in {self.folder}.", detail=reply.errors)


async def past_half_worktrees(once: Callable[[], Awaitable[Reply]]) -> Reply:
    """Git reads every worktree's registration first, and dies on one that another git is making or removing."""
    for pause in _PAUSES:
        if not ((reply := await once()).code and _HALF_A_WORKTREE.search(reply.errors)):
            return reply
        await asyncio.sleep(pause)
    return await once()


def missing_tool(errors: str) -> DeckError | None:
    """Any command that reads a file may need its filter, even `status`."""
    if not (found := _MISSING_TOOL.search(errors)):
        return None
    tool = found[1] or found[2] or f"git-{found[3]}"
    return blocked(f"This repository needs {tool}, which was not found.", f"Install {tool}, then try again.", errors)


def listed(paths: Iterable[bytes]) -> bytes:
    """As the input of a command with `-z`."""
    return b"".join(path + b"\0" for path in paths)
