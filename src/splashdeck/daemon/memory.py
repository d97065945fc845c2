"""Keeps the daemon small."""

import asyncio
import contextlib
import ctypes
import importlib
import sys

_QUIET_SECONDS = 1
_M_ARENA_MAX = -8


def import_uvicorn() -> None:
    """Without watchfiles, a megabyte that it would load for a reloader which we never use."""
    if "watchfiles" not in sys.modules:
        sys.modules["watchfiles"] = None  # type: ignore[assignment]
        try:
            importlib.import_module("uvicorn")
        finally:
            del sys.modules["watchfiles"]


def share_one_heap() -> None:
    """glibc would give each thread its own, and `malloc_trim` cannot give back the free end of those."""
    with contextlib.suppress(AttributeError, TypeError):  # another C library, or Windows
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


class Trimmer:
    """Gives freed memory back once work has paused. glibc would keep what a heavy turn needed."""

    def __init__(self) -> None:
        self._timer: asyncio.TimerHandle | None = None

    def postpone(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_QUIET_SECONDS, _trim)


def _trim() -> None:
    with contextlib.suppress(AttributeError, TypeError):  # another C library, or Windows
        ctypes.CDLL(None).malloc_trim(0)
