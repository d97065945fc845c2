"""Finding a program, and starting it with its arguments intact, on every platform.

Commands are written for a POSIX shell everywhere. On Windows, `/bin/sh` and `/bin/bash` stand for Git's.
"""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

SHELL = "/bin/sh"
APART: Mapping[str, Any]
"""Options of `Popen` for a program that our terminal's Ctrl+C does not reach, and that opens no window."""
BESIDE: Mapping[str, Any]
"""As `APART`, for one that may still write to our terminal."""

if sys.platform == "win32":
    import errno
    import os
    import subprocess

    from splashdeck.model.problems import blocked
    from splashdeck.system import win_commands

    APART = {"creationflags": subprocess.CREATE_NO_WINDOW}
    BESIDE = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    _SHELLS = {SHELL: "sh", "/bin/bash": "bash"}
    EDITOR = "notepad"
    _SHIM_BYTES = 4096

    def which(name: str | Path, path: str | None = None) -> str | None:
        path = os.environ.get("PATH", "") if path is None else path
        files = win_commands.candidates(str(name), path, os.environ.get("PATHEXT", ""))
        # Unlike `is_file`, this takes the links that stand for programs from Microsoft's store.
        return next((os.path.normpath(file) for file in files if os.path.lexists(file) and not _is_folder(file)), None)

    def bash(path: str) -> str:
        """Not the bash.exe on the PATH, which enters WSL."""
        return "/bin/bash"

    def variables(env: Mapping[str, str]) -> dict[str, str]:
        named = win_commands.upper_case(env)
        # Git and most agents take the profile folder for the home too.
        return {"HOME": named["USERPROFILE"], **named} if "USERPROFILE" in named else named

    def startable(argv: Sequence[str], env: Mapping[str, str] | None = None) -> Sequence[str] | str:
        return prepared(argv, os.environ if env is None else env)[0]

    def prepared(argv: Sequence[str], env: Mapping[str, str]) -> tuple[str, dict[str, str]]:
        """The command line, which begins with a full path, and the environment."""
        # Sockets do not work without SYSTEMROOT.
        env = {"SYSTEMROOT": os.environ["SYSTEMROOT"], **variables(env)}
        path = env.get("PATH", "")
        if argv[0] in _SHELLS:
            return win_commands.shell_line((_shell_program(argv[0], path), *argv[1:])), env
        if (program := which(argv[0], path)) is None:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), argv[0])
        if not win_commands.is_batch(program):
            return win_commands.program_line((program, *argv[1:])), env
        if direct := _behind_shim(Path(program), path):
            return win_commands.program_line((*direct, *argv[1:])), env
        cmd = str(Path(os.environ["SYSTEMROOT"], "System32", "cmd.exe"))
        # Or else the script's `node` could be a node.exe of the repository's.
        return win_commands.batch_line(cmd, (program, *argv[1:])), env | {"NODEFAULTCURRENTDIRECTORYINEXEPATH": "1"}

    def is_batch(program: str) -> bool:
        return win_commands.is_batch(program)

    def npx_shell(env: Mapping[str, str]) -> tuple[str, ...]:
        return (f"--script-shell={_shell_program(SHELL, env['PATH'])}",)

    def passing(descriptors: Sequence[int]) -> tuple[int, ...]:
        """None: a lock is its taker's here, whoever else has the file open."""
        return ()

    def _shell_program(shell: str, path: str) -> str:
        for folders in (path, None):
            git = which("git", folders)
            beside = win_commands.shells_of_git(git, _SHELLS[shell]) if git else []
            if found := next(filter(None, map(which, beside)), None) or which("sh", folders):
                return found
        hint = "Install Git for Windows, and put its git on the PATH."
        raise blocked("Commands run in the shell that comes with Git for Windows, which was not found.", hint)

    def _behind_shim(script: Path, path: str) -> tuple[str, ...] | None:
        """To start that directly keeps cmd.exe out, so that any argument is safe."""
        with script.open(encoding="utf-8", errors="replace") as file:
            shim = win_commands.shim_in(file.read(_SHIM_BYTES))
        if shim is None:
            return None
        target = os.path.normpath(script.parent / shim.target)
        if shim.node_options is None:
            return (target,) if target.lower().endswith(".exe") else None
        node = which("node.exe", f"{script.parent};{path}")
        return (node, *shim.node_options, target) if node else None

    def _is_folder(file: str) -> bool:
        return os.path.isdir(file)  # noqa: PTH112, since a Path raises where it may not look

else:
    import shutil

    APART = BESIDE = {"start_new_session": True}
    EDITOR = "vi"

    def which(name: str | Path, path: str | None = None) -> str | None:
        """The program of that name on `path`, or else on our own PATH."""
        return shutil.which(str(name), path=path)

    def passing(descriptors: Sequence[int]) -> tuple[int, ...]:
        """`pass_fds`, for a program that is to hold our locks if we die."""
        return tuple(descriptors)

    def is_batch(program: str) -> bool:
        """Whether its arguments would be read as commands, unless it is started through `startable`."""
        return False

    def npx_shell(env: Mapping[str, str]) -> tuple[str, ...]:
        """The options with which npx runs its command in a POSIX shell."""
        return ()

    def bash(path: str) -> str:
        return which("bash", path) or SHELL

    def variables(env: Mapping[str, str]) -> dict[str, str]:
        """With their names as the system compares them."""
        return dict(env)

    def startable(argv: Sequence[str], env: Mapping[str, str] | None = None) -> Sequence[str] | str:
        """What to give to `Popen`. The supervisor does this itself."""
        return argv
