"""The terminal's modes, signals and job control, around a program that has it."""

import asyncio
import contextlib
import os
import signal
import sys
from collections.abc import Iterator

import psutil

if sys.platform != "win32":
    import termios
    import tty

_IN, _OUT = 0, 1
_SAVE_TITLE = "\x1b[22;0t"
_PLAIN_KEYS = "\x1b[<99u"
_REPORTS = (9, 1000, 1002, 1003, 1004, 1005, 1006, 1015, 1016, 2004, 2031, 2048)
"""Of the mouse, focus, pastes, colour scheme and size."""
_RESET = "".join(
    (
        "\x18\x1b[?2026l",  # A sequence or a frame may have been cut off.
        # Leaving the other screen moves the cursor, even where it is not shown, so it is entered first. Margins and
        # origin move it too. Each screen has its own stack of keyboard protocols.
        f"\x1b[?1049h{_PLAIN_KEYS}\x1b[r\x1b[?6l\x1b[?1049l{_PLAIN_KEYS}",
        "\x1b[>4m\x1b[?1l\x1b>",  # modified keys, arrows, keypad
        *(f"\x1b[?{mode}l" for mode in _REPORTS),
        "\x1b[0m\x1b]8;;\x1b\\\x1b(B\x0f\x1b[4l\x1b[?5l\x1b[?7h",  # style, link, characters, inserting, reverse, wrap
        "\x1b[0 q\x1b[?25h\x1b[23;0t",  # cursor, title
    )
)
"""No full reset, which would also clear the scrollback."""


@contextlib.contextmanager
def kept_whole() -> Iterator[None]:
    """Undoes what a program that crashed or was killed may have left on."""
    with contextlib.ExitStack() as stack:
        _write(_SAVE_TITLE)
        stack.callback(_write, _RESET)
        if sys.platform != "win32":
            stack.enter_context(_same_settings())
        yield


@contextlib.contextmanager
def keys_left_to_the_program() -> Iterator[None]:
    """Ctrl+C, Ctrl+\\ and Ctrl+Z signal the whole job. A handler is not inherited, as ignoring them would be."""
    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGQUIT", "SIGTSTP") if hasattr(signal, name)]
    with contextlib.ExitStack() as stack:
        for number in numbers:
            stack.callback(signal.signal, number, signal.signal(number, lambda *_: None))
        yield


async def pause(text: str) -> None:
    """Until a key is pressed."""
    if sys.platform == "win32":
        import msvcrt

        _write(f"\r\n{text}\r\n")
        await asyncio.to_thread(msvcrt.getwch)
    else:
        loop, pressed = asyncio.get_running_loop(), asyncio.Event()
        with _same_settings():
            tty.setraw(_IN)
            _write(f"\r\n{text}\r\n")
            loop.add_reader(_IN, pressed.set)
            try:
                await pressed.wait()
            finally:
                loop.remove_reader(_IN)


def _write(text: str) -> None:
    with contextlib.suppress(OSError):  # The terminal was closed.
        os.write(_OUT, text.encode())


if sys.platform != "win32":

    def stop_with(pid: int) -> None:
        """A program has stopped, and the shell takes over only once we have too. Returns after `fg`."""
        with contextlib.suppress(psutil.NoSuchProcess, ProcessLookupError):
            # One that stopped the whole job has been continued with us by now.
            if psutil.Process(pid).status() == psutil.STATUS_STOPPED:
                handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
                # Unlike SIGSTOP, this does nothing where there is no shell to continue the job.
                signal.raise_signal(signal.SIGTSTP)
                signal.signal(signal.SIGTSTP, handler)
                os.killpg(os.getpgrp(), signal.SIGCONT)
                os.kill(pid, signal.SIGCONT)

    @contextlib.contextmanager
    def _same_settings() -> Iterator[None]:
        settings, blocking = termios.tcgetattr(_IN), os.get_blocking(_IN)
        try:
            yield
        finally:
            with contextlib.suppress(OSError, termios.error):  # The terminal was closed.
                _take_foreground()
                os.set_blocking(_IN, blocking)
                termios.tcsetattr(_IN, termios.TCSAFLUSH, settings)

    def _take_foreground() -> None:
        """From a job that died with it, as a shell does that is killed. Never from one that lives."""
        try:
            os.killpg(os.tcgetpgrp(_IN), 0)
        except PermissionError:
            pass
        except ProcessLookupError:
            handler = signal.signal(signal.SIGTTOU, signal.SIG_IGN)
            os.tcsetpgrp(_IN, os.getpgrp())
            signal.signal(signal.SIGTTOU, handler)
