"""One run of one runner, as lines of JSON. Each is written at once, since the process may end at any moment."""

from __future__ import annotations

import os
import time
from json import dumps
from os import getpid

FOLDER = "SPLASHDECK_JOURNALS"
_MESSAGE_CHARS = 4000


class Journal:
    """While it is open, the folder's variable is unset: a runner that a test starts is no part of the results."""

    def __init__(self, runner: str) -> None:
        self._folder = os.environ.pop(FOLDER)
        self._pid = getpid()
        self._file = open(f"{self._folder}/{time.time_ns()}-{self._pid}.{runner}", "xb", buffering=0)  # noqa: SIM115

    def expect(self, id: str) -> None:
        self._write(type="expect", id=id)

    def begin(self, id: str, file: str) -> None:
        self._write(type="begin", id=id, file=file)

    def case(self, id: str, outcome: str, file: str = "", message: str = "", *, loads: bool = False) -> None:
        if len(message) > _MESSAGE_CHARS:
            message = message[:_MESSAGE_CHARS].rpartition("\n")[0] or message[:_MESSAGE_CHARS].rpartition(" ")[0]
        self._write(type="case", id=id, outcome=outcome, file=file, message=message, loads=loads)

    def close(self, *, whole: bool) -> None:
        self._write(type="end", whole=whole)
        self._file.close()
        os.environ[FOLDER] = self._folder

    def _write(self, **event: object) -> None:
        if getpid() == self._pid:
            # Half a surrogate pair is not valid in JSON.
            self._file.write(dumps(event, ensure_ascii=False).encode(errors="replace") + b"\n")
