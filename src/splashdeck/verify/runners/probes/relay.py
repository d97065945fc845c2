"""Runs a program whose output we read on its way to the user."""

from __future__ import annotations

import os
import select
import subprocess
import sys
from collections.abc import Callable, Sequence

_LINE_BYTES = 64 * 1024
_PIPE_BYTES = 1024 * 1024


def relay(argv: Sequence[str], take: Callable[[str], None], *, with_errors: bool = False) -> int:
    """Give each line to `take`, and return the exit status. A process left in the background is not waited for."""
    errors = subprocess.STDOUT if with_errors else None
    # Make hands its job slots down as open descriptors.
    child = subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=errors, close_fds=False)
    assert child.stdout
    pipe, rest, ended = child.stdout.fileno(), b"", False
    while not ended:
        ended = child.poll() is not None
        if select.select([pipe], [], [], 0 if ended else 0.1)[0]:
            chunk = os.read(pipe, _PIPE_BYTES)
            ended = ended or not chunk
            *lines, rest = (rest + chunk).split(b"\n")
            for line in lines:
                take(_text(line + b"\n"))
            if len(rest) > _LINE_BYTES:
                take(_text(rest))
                rest = b""
            sys.stdout.buffer.flush()
    if rest:
        take(_text(rest))
    code = child.wait()
    return 128 - code if code < 0 else code


def show(text: str) -> None:
    sys.stdout.buffer.write(text.encode(errors="replace"))


def _text(line: bytes) -> str:
    return line.decode(errors="replace")


def wrapper(script: str) -> tuple[str, str]:
    """A shell script to put around each test binary, and the mark that it has as `$mark` for its own lines.

    `$log` is a file for the binary to write. Unlike its output, that is not something any code can print.
    """
    mark = f"splashdeck-{os.urandom(8).hex()}"
    path = os.path.join(os.path.dirname(os.path.dirname(__file__)), mark)
    with open(path, "w") as file:
        file.write(f"mark={mark} log=$0.$$\n{script}")
    return path, mark
