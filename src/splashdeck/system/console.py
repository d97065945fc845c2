"""Lines that a person types at the terminal, read so that a question can be withdrawn."""

import asyncio
import contextlib
import os
import sys
from collections.abc import Iterator

_LINE = 4096

if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes.wintypes import DWORD, HANDLE

    from splashdeck.system.win_api import kernel

    _ECHO, _ESCAPE_CODES, _END_OF_INPUT = 0x4, 0x4, "\x1a"

    def is_terminal(descriptor: int) -> bool:
        """NUL passes for one, though it has no width and answers no question."""
        return os.isatty(descriptor) and bool(kernel.GetConsoleMode(_handle(descriptor), ctypes.byref(DWORD())))

    def prepare_streams() -> None:
        """Windows would write to a pipe in a code page and with CRLF, and show escape codes as they are."""
        for name in ("stdin", "stdout", "stderr"):
            # pythonw.exe, which the Start menu runs, has none.
            stream = getattr(sys, name) or open(os.devnull, "r" if name == "stdin" else "w")  # noqa: PTH123, SIM115
            setattr(sys, name, stream)
            if stream.isatty() and not is_terminal(stream.fileno()):
                vars(stream)["isatty"] = lambda: False
            if reconfigure := getattr(stream, "reconfigure", None):
                lines = {} if name == "stdin" or stream.isatty() else {"newline": "\n"}
                reconfigure(encoding="utf-8", errors=stream.errors, **lines)
        for descriptor in (1, 2):
            with contextlib.suppress(OSError):
                kernel.SetConsoleMode(_handle(descriptor), _mode(descriptor) | _ESCAPE_CODES)

    def discard_typed() -> None:
        kernel.FlushConsoleInputBuffer(_handle(0))

    @contextlib.contextmanager
    def unechoed() -> Iterator[None]:
        kernel.SetConsoleMode(_handle(0), (usual := _mode(0)) & ~_ECHO)
        discard_typed()
        try:
            yield
        finally:
            kernel.SetConsoleMode(_handle(0), usual)
            discard_typed()
            os.write(2, b"\r\n")

    async def read_line() -> str:
        text, count = ctypes.create_unicode_buffer(_LINE + 1), DWORD()
        read = asyncio.ensure_future(
            asyncio.to_thread(kernel.ReadConsoleW, _handle(0), text, _LINE, ctypes.byref(count), None)
        )
        try:
            await asyncio.shield(read)
        finally:
            while not read.done():  # or it would take the answer to the next question
                kernel.CancelIoEx(_handle(0), None)
                await asyncio.wait([read], timeout=0.05)
        return text.value[: count.value].partition(_END_OF_INPUT)[0]

    def _handle(descriptor: int) -> HANDLE:
        return HANDLE(msvcrt.get_osfhandle(descriptor))

    def _mode(descriptor: int) -> int:
        kernel.GetConsoleMode(_handle(descriptor), ctypes.byref(mode := DWORD()))
        return mode.value

else:
    import termios

    def is_terminal(descriptor: int) -> bool:
        return os.isatty(descriptor)

    def discard_typed() -> None:
        """Keys pressed before a question was shown are no answer to it."""
        termios.tcflush(sys.stdin, termios.TCIFLUSH)

    @contextlib.contextmanager
    def unechoed() -> Iterator[None]:
        usual = termios.tcgetattr(sys.stdin)
        quiet = [*usual[:3], usual[3] & ~termios.ECHO | termios.ECHONL, *usual[4:]]
        termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, quiet)
        try:
            yield
        finally:
            # Flushing drops the further lines of a paste, which the shell would otherwise run.
            termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, usual)

    async def read_line() -> str:
        """With its ending. Empty at the end of input."""
        loop, ready = asyncio.get_running_loop(), asyncio.Event()
        loop.add_reader(sys.stdin, ready.set)
        try:
            await ready.wait()
        finally:
            loop.remove_reader(sys.stdin)
        return os.read(sys.stdin.fileno(), _LINE).decode(errors="replace")
