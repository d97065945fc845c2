"""Windows' own library, and its way of failing."""

import ctypes
import sys

assert sys.platform == "win32"

kernel = ctypes.WinDLL("kernel32", use_last_error=True)


def last_error() -> OSError:
    return ctypes.WinError(ctypes.get_last_error())


def checked(result: int | None) -> int:
    if not result:
        raise last_error()
    return result
