"""Reads the journals that the probes wrote: one file, `TIME-PID.RUNNER`, for each run of a runner."""

import io
import itertools
import os
import re
from pathlib import Path

import msgspec

from splashdeck.model.base import Record
from splashdeck.model.reports import Case, CaseOutcome
from splashdeck.system.files import has_link_at
from splashdeck.verify.runners.files import MAX_BYTES, MAX_FILES, read_start
from splashdeck.verify.runners.runs import MAX_CASES, Run

_NAME = re.compile(r"(\d{1,20})-\d+\.(pytest|unittest|vitest|jest|node|go|cargo)")
_UNREADABLE = "unknown"


class _Expect(Record, frozen=True, tag="expect"):
    id: str


class _Begin(Record, frozen=True, tag="begin"):
    id: str
    file: str


class _Case(Record, frozen=True, tag="case"):
    id: str
    outcome: CaseOutcome
    file: str = ""
    message: str = ""
    loads: bool = False


class _End(Record, frozen=True, tag="end"):
    whole: bool


_EVENTS = msgspec.json.Decoder(_Expect | _Begin | _Case | _End)


def read_journals(folder: Path) -> list[Run]:
    """Whatever is amiss in the folder shows as a run that did not end."""
    try:
        if has_link_at(folder):
            return [Run(_UNREADABLE)]
        with os.scandir(folder) as entries:
            found = {entry.name: entry.stat(follow_symlinks=False) for entry in itertools.islice(entries, MAX_FILES)}
    except OSError:
        return [Run(_UNREADABLE)]
    runs, room = [Run(_UNREADABLE)] if len(found) == MAX_FILES else [], MAX_BYTES
    for name in sorted(found):
        named = _NAME.fullmatch(name)
        run = Run(named[2] if named else _UNREADABLE)
        if named and (data := read_start(folder / name, room)):
            room -= len(data)
            run.span = (int(named[1]), found[name].st_mtime_ns)
            _replay(data, run)
            run.ended &= len(data) == found[name].st_size
        runs.append(run)
    return runs


def _replay(journal: bytes, run: Run) -> None:
    begun: dict[str, str] = {}
    for line in io.BytesIO(journal):
        run.ended = False
        if len(run.cases) + len(begun) > MAX_CASES:
            break
        try:
            event = _EVENTS.decode(line)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            break
        match event:
            case _Expect(id):
                run.expected.add(id)
            case _Begin(id, file):
                begun[id] = file
            case _Case(id, outcome, file, message, loads):
                begun.pop(id, None)
                run.cases.append(Case(id, outcome, file, message, loads))
            case _End(whole):
                run.ended = whole and not begun
    run.cases += [Case(id, "failed", file, "The test began, but never came to an end.") for id, file in begun.items()]
