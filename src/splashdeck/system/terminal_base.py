"""What terminals share on every platform: the choice of shell, the input that waits, and what the user has started."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

from splashdeck.model.problems import blocked, usage
from splashdeck.system.executables import which
from splashdeck.system.login_shell import LOGIN_OPTIONS, shell_of
from splashdeck.system.processes import Child

MAX_INPUT_BYTES = 4 * 1024 * 1024
CHUNK_BYTES = 64 * 1024
HANG_UP_SECONDS = 0.5
INTERRUPT = b"\x03"


def shell_command(env: Mapping[str, str]) -> list[str]:
    wanted = env.get("SPLASHDECK_SHELL") or shell_of(env)
    if (shell := which(wanted, env.get("PATH"))) is None:
        raise blocked(f"There is no shell `{wanted}`.", "Set `SPLASHDECK_SHELL` to the path of a program alone.")
    return [shell] if env.get("SPLASHDECK_SHELL") else [shell, *LOGIN_OPTIONS]


class BasePty(ABC):
    def __init__(self, child: Child, name: str) -> None:
        self._child = child
        self._name = name
        self._unwritten = bytearray()
        self._closed = False
        self._furniture: set[tuple[int, str]] | None = None
        """What ran before the first command: the shell, and the helpers that its start-up files began."""

    def write(self, data: bytes) -> None:
        """Never waits. What the program does not take yet is kept, up to a limit."""
        if self._closed:
            return
        if data == INTERRUPT:
            self._drop_unread_input()
        if len(self._unwritten) + len(data) > MAX_INPUT_BYTES:
            message = f"A terminal takes at most {MAX_INPUT_BYTES >> 20} MiB of input at once, so that was not sent."
            raise usage(message, "Put it in a file, or press Ctrl+C to drop what is waiting.")
        if self._furniture is None and (b"\r" in data or b"\n" in data):
            self._furniture = set(self._processes())
        self._unwritten += data
        self._write_some()

    def programs(self) -> list[str]:
        """The names of what the user has started and has not ended, in the background too."""
        if self._closed or self._furniture is None:
            return []
        return list(dict.fromkeys(name for pid, name in self._processes() if (pid, name) not in self._furniture))

    @abstractmethod
    def _write_some(self) -> None: ...

    @abstractmethod
    def _drop_unread_input(self) -> None: ...

    @abstractmethod
    def _processes(self) -> list[tuple[int, str]]: ...
