"""The user's shells. They live in the daemon's memory alone, and end with it."""

import asyncio

from splashdeck.api.events import TerminalsChanged
from splashdeck.model.base import new_id
from splashdeck.model.problems import usage
from splashdeck.model.terminals import Terminal, TerminalSize
from splashdeck.services.core import Core
from splashdeck.services.faults import stopping
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.terminals.shell import Shell
from splashdeck.services.workspace import require_folder, session_env
from splashdeck.system.pseudo_terminal import Pty

MOST_IN_A_SESSION = 12
_DESCRIPTION = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "TERM_PROGRAM": "splashdeck"}
# These describe the terminal in which Splashdeck was started.
_INHERITED = {"COLUMNS", "LINES", "TMUX", "TMUX_PANE", "STY", "TERM_PROGRAM_VERSION", "TERM_SESSION_ID", "VTE_VERSION"}


class Terminals:
    def __init__(self, core: Core, sessions: Sessions) -> None:
        self._core = core
        self._sessions = sessions
        self._shells: dict[str, Shell] = {}
        self._opening = asyncio.Lock()
        self._closing = False

    @property
    def are_running(self) -> bool:
        """Whether any runs a program. A shell at its prompt is not worth staying for."""
        return any(shell.pty.programs() for shell in self._shells.values())

    def all(self) -> tuple[Terminal, ...]:
        return tuple(self._core.redactor.record(shell.terminal) for shell in self._shells.values())

    def find(self, id: str) -> Shell:
        if id not in self._shells:
            raise usage("That terminal has been closed.", "Open a new one.")
        return self._shells[id]

    async def open(self, session_id: str, size: TerminalSize, caller: CallerEnv) -> Terminal:
        session = self._sessions.find(session_id)
        around = await self._core.environments.of(caller, session.id, session.project)
        env = {name: value for name, value in around.env.items() if name not in _INHERITED} | _DESCRIPTION
        async with self._opening:
            if self._closing:
                raise stopping()
            if len(self._of(session.id)) >= MOST_IN_A_SESSION:
                raise usage(f"A session has at most {MOST_IN_A_SESSION} terminals.", "Close one first.")
            session = self._sessions.find(session.id)
            pty = await Pty.open(self._core.supervisor, require_folder(session), session_env(session, env), size)
            terminal = Terminal(new_id(), session.id, pty.foreground())
            shell = self._shells[terminal.id] = Shell(terminal, pty, size, lambda: self._announce(session.id))
            self._core.background.start(self._run(shell))
        self._announce(session.id)
        return self._core.redactor.record(terminal)

    async def end(self, id: str, *, force: bool) -> tuple[str, ...]:
        """Without `force`, a terminal that runs programs is left open, and their names are returned."""
        shell = self.find(id)
        if not force and (programs := shell.pty.programs()):
            return tuple(map(self._core.redactor.text, programs))
        del self._shells[id]
        self._announce(shell.terminal.session)
        await shell.pty.end()
        return ()

    def programs_in(self, session: str) -> tuple[str, ...]:
        return tuple(name for terminal in self._of(session) for name in self._shells[terminal.id].pty.programs())

    async def end_all(self, session: str) -> None:
        async with self._opening:
            shells = [self._shells.pop(terminal.id) for terminal in self._of(session)]
        if shells:
            self._announce(session)
            await asyncio.gather(*(shell.pty.end() for shell in shells))

    async def close(self) -> None:
        self._closing = True
        async with self._opening:
            await asyncio.gather(*(shell.pty.end() for shell in self._shells.values()))

    async def _run(self, shell: Shell) -> None:
        await shell.run()
        # One that failed stays, so that its last words can be read.
        if shell.terminal.exit_code == 0:
            self._shells.pop(shell.terminal.id, None)
        self._announce(shell.terminal.session)

    def _of(self, session: str) -> tuple[Terminal, ...]:
        return tuple(terminal for terminal in self.all() if terminal.session == session)

    def _announce(self, session: str) -> None:
        # Not at a stop: a page that still lists them can tell its user what the restart ended.
        if not self._closing:
            self._core.bus.publish(TerminalsChanged(session, self._of(session)))
