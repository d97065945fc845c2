"""Reads what a check left behind, which may be anything."""

import os
import stat
from pathlib import Path

from splashdeck.system.files import open_plain

MAX_BYTES = 64 * 1024 * 1024
"""Of all journals together, and of all XML files."""
MAX_FILES = 10_000


def read_start(path: Path, limit: int) -> bytes:
    """At most `limit` bytes, and nothing of a link, a FIFO or a device."""
    try:
        descriptor = open_plain(path)
    except OSError:
        return b""
    try:
        facts = os.fstat(descriptor)
        return os.read(descriptor, min(facts.st_size, limit)) if stat.S_ISREG(facts.st_mode) else b""
    finally:
        os.close(descriptor)
