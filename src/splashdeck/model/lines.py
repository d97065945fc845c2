"""Styled lines, which the command line prints and the terminal interface draws. Each face makes their text safe."""

from collections.abc import Iterator
from typing import Literal

from splashdeck.model.problems import Problem
from splashdeck.model.stages import Severity

Style = Literal["", "bold", "dim", "red", "green", "yellow", "cyan"]
Part = str | tuple[str, Style]
Line = list[Part]

OUTPUT_LINES = 30
SEVERITY_STYLES: dict[Severity, Style] = {"critical": "red", "high": "red", "medium": "yellow", "low": ""}
_STATES: dict[str, Style] = {
    **dict.fromkeys(("passed", "applied", "done", "completed", "ok", "yes", "allowed"), "green"),
    **dict.fromkeys(("failed", "error", "blocked", "no", "denied"), "red"),
    **dict.fromkeys(
        ("suspect", "unverified", "warning", "waiting", "interrupted", "empty", "limit", "gave_up"), "yellow"
    ),
}


def status(word: str) -> Part:
    return word, _STATES.get(word, "")


def flat(text: str) -> str:
    """So that outside text cannot pass for a line of ours."""
    return " ".join(text.split())


def block(text: str, gutter: str = "    ", style: Style = "dim", *, last: int = 0) -> Iterator[Line]:
    """With `last`, only that many lines from the end."""
    for line in text.rstrip().split("\n")[-last:] if text.strip() else ():
        yield [gutter, (line.removesuffix("\r"), style)]


def problem_lines(problem: Problem, label: Part = "", style: Style = "") -> Iterator[Line]:
    yield [label, (problem.message, style)]
    yield from block(problem.detail, last=OUTPUT_LINES)
    if problem.hint:
        yield [problem.hint]
