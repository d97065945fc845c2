"""Sees for itself whether a test's function ran and returned, whatever the layers around it say.

A profiler is set only until the function is entered. Its frame later tells the last instruction that it ran. So the
test is not wrapped or slowed, and a debugger or coverage tracer is not disturbed.
"""

from __future__ import annotations

import sys
import threading
from opcode import opname
from types import FrameType

RAISED = "The test raised an exception, but something reported it as passed."
NEVER_RAN = "The test was reported as passed, but its function never ran."
_SUSPENDS = 0x20 | 0x80 | 0x200  # the flags of a generator, a coroutine and an asynchronous generator


class Body:
    def __init__(self, function: object, *, must_run: bool) -> None:
        # Before 3.8, a function that returns from within `with` ends on another instruction.
        possible = sys.implementation.name == "cpython" and sys.version_info >= (3, 8) and sys.getprofile() is None
        self._code = getattr(function, "__code__", None) if possible else None
        self._must_run = must_run
        self._frame: FrameType | None = None
        self._for_threads = getattr(threading, "_profile_hook", None)
        if self._code:
            threading.setprofile(self._look)
            sys.setprofile(self._look)

    def fault(self) -> str:
        """Stop looking, and say why the test cannot have passed, if so."""
        displaced = sys.getprofile() != self._look
        if self._code:
            self._stop()
        frame, self._frame = self._frame, None
        if not self._code or self._code.co_flags & _SUSPENDS:
            return ""
        if frame is None:
            return NEVER_RAN if self._must_run and not displaced else ""
        return "" if opname[frame.f_code.co_code[frame.f_lasti]].startswith("RETURN_") else RAISED

    def _look(self, frame: FrameType, event: str, argument: object) -> None:
        if self._frame is None and frame.f_code is self._code:
            self._frame = frame
        if self._frame or getattr(threading, "_profile_hook", None) != self._look:
            self._stop()

    def _stop(self) -> None:
        if sys.getprofile() == self._look:
            sys.setprofile(None)
        if getattr(threading, "_profile_hook", None) == self._look:
            threading.setprofile(self._for_threads)
