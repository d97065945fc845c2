"""From what each runner said to one report, with ids that do not depend on where or when it ran."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from splashdeck.model.reports import Case, Report
from splashdeck.system.display import without_colours
from splashdeck.system.spellings import is_full, slashed

MAX_CASES = 200_000
_ID_CHARS = 500
_MESSAGE_CHARS = 600
_MESSAGE_LINES = 8
_ADDRESS = re.compile(r"(?<= at 0x)[0-9a-f]{6,}")


@dataclass
class Run:
    """Of one runner. Its paths are still absolute."""

    runner: str
    cases: list[Case] = field(default_factory=list)
    expected: set[str] = field(default_factory=set)
    ended: bool = False
    span: tuple[int, int] = (0, 0)
    """When it began and ended, in nanoseconds."""


def report_of(runs: Sequence[Run], tops: Sequence[Path]) -> Report | None:
    """`tops` are the paths at which the check may have seen its checkout."""
    if not runs:
        return None
    names = sorted({re.escape(name) for top in tops for name in (str(top), slashed(top))}, key=len, reverse=True)
    top = re.compile(rf"(?:{'|'.join(names)})(/|{re.escape(os.sep)}|(?![\w.-]))")

    def relative(text: str) -> str:
        return top.sub(lambda found: "" if found[1] else ".", text)

    said = [case for run in runs for case in run.cases]
    cases: dict[str, Case] = {}
    seen: Counter[str] = Counter()
    for case in said[:MAX_CASES]:
        place, mark, rest = relative(case.id).partition("::")
        id = name = _short_id(_ADDRESS.sub("…", slashed(place) + mark + rest))
        while id in cases:
            seen[name] += 1
            id = f"{name} #{seen[name] + 1}"
        file = slashed(relative(case.file))
        message = _short(relative(case.message))
        cases[id] = Case(id, case.outcome, "" if is_full(file) else file, message, case.loads)
    # One run may only list what another runs.
    accounted = {case.id for case in said}
    whole = len(said) <= MAX_CASES and all(run.ended and run.expected <= accounted for run in runs)
    return Report(tuple(sorted({run.runner for run in runs})), tuple(cases[id] for id in sorted(cases)), whole)


def _cut(text: str, chars: int) -> str:
    """Between words: half of a secret would get past the redactor."""
    return re.sub(r"[\w+/=.-]*", "", text[chars - 1 :: -1], count=1)[::-1] + "…"


def _short_id(id: str) -> str:
    """A parameter may be a whole document."""
    return id if len(id) <= _ID_CHARS else _cut(id, _ID_CHARS) + hashlib.sha256(id.encode()).hexdigest()[:12]


def _short(message: str) -> str:
    lines = [line.rstrip() for line in without_colours(message).strip().splitlines() if line.strip()]
    text = "\n".join(lines[:_MESSAGE_LINES])
    if len(text) > _MESSAGE_CHARS:
        return _cut(text, _MESSAGE_CHARS)
    return f"{text}\n…" if lines[_MESSAGE_LINES:] else text
