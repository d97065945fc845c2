"""Signals, heard in the event loop. Windows has few, and its loop listens for none by itself."""

import signal
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import asyncio

if sys.platform == "win32":
    LEAVING = (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK)
    HANG_UP = signal.SIGBREAK

    def on_signals(handler: Callable[[], object], *numbers: int) -> None:
        loop = _loop()
        for number in numbers:
            signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(handler))

    def off_signals(*numbers: int) -> None:
        for number in numbers:
            signal.signal(number, signal.default_int_handler if number == signal.SIGINT else signal.SIG_DFL)

    def end_after(seconds: int) -> None:
        """A timer of C's, since a thread of Python's could not run beside a regular expression."""
        import faulthandler

        faulthandler.dump_traceback_later(seconds, exit=True)

    OUT_OF_TIME = 1

else:
    LEAVING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    HANG_UP = signal.SIGHUP
    """The terminal was closed."""

    def on_signals(handler: Callable[[], object], *numbers: int) -> None:
        for number in numbers:
            _loop().add_signal_handler(number, handler)

    def off_signals(*numbers: int) -> None:
        for number in numbers:
            _loop().remove_signal_handler(number)

    def end_after(seconds: int) -> None:
        """Ends this process then, whatever it is doing, or sooner if nobody reads its output."""
        signal.alarm(seconds)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)

    OUT_OF_TIME = -signal.SIGALRM
    """The exit code that `end_after` gives."""


def _loop() -> "asyncio.AbstractEventLoop":
    import asyncio  # which a short-lived process that only sets its end does without

    return asyncio.get_running_loop()
