"""What each tool prints, as findings. Their paths are still as the tool gave them."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec

from splashdeck.model.scans import UNREAD, Flaw
from splashdeck.model.stages import Severity

UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
"""What a reader raises for a report of another shape."""

_MYPY = re.compile(r"^(.+?)(?::(\d+))?(?::\d+){0,3}: error: (.*?)(?:  \[([\w-]+)\])?$", re.MULTILINE)
_TSC = re.compile(r"^(?:(\S.*?)\((\d+),\d+\): )?error (TS\d+): (.*(?:\n  .*)*)", re.MULTILINE)
_STOPS_TSC = re.compile(r"TS1(0\d|1[0-6])\d")
"""After an error of syntax, it checks no types."""
_GO_REPORT = re.compile(r"^\{(?:\}|(?:\n(?![{}]$).*)*\n\})$", re.MULTILINE)
_GO_ERROR = re.compile(r"^(?:vet(?:\.exe)?: )?(.+?\.go):(\d+)(?::\d+)?: (.*)", re.MULTILINE)
_GO_PLACE = re.compile(r"(.*?)(?::(\d+))?(?::\d+)?")
_NOT_DOWNLOADED = re.compile(r"module lookup disabled|missing go\.sum entry|no required module|cannot find module")
_QUOTES_A_PASSWORD = ("B105", "B106", "B107")


class Reading(NamedTuple):
    flaws: tuple[Flaw, ...]
    is_whole: bool = True
    """Otherwise the tool stopped at those, and there may be more."""


def decoded(text: str) -> Any:
    return msgspec.json.decode(text.removeprefix("\ufeff"))


def ruff(report: str, code: int) -> Reading:
    def flaw(one: Any) -> Flaw:
        severity: Severity = "high" if one.get("severity", "error") in ("error", "fatal") else "medium"
        line = None if one.get("cell") else one["location"]["row"]
        return Flaw(one["code"] or "invalid-syntax", severity, one["message"], one["filename"], line)

    return _reading(map(flaw, decoded(report)), code)


def mypy(report: str, code: int) -> Reading:
    # Several runs may each reach the same module.
    found = dict.fromkeys(_MYPY.findall(report))
    flaws = (Flaw(rule or "error", "high", text, path, int(line)) for path, line, text, rule in found if line)
    # An error with no line, such as two modules of one name, is of how it was started.
    return _reading(flaws, code, is_whole=code != 2)


def eslint(report: str, code: int) -> Reading:
    def flaw(path: str, one: Any) -> Flaw:
        severity: Severity = "high" if one["severity"] == 2 else "medium"
        rule = one.get("ruleId") or ("syntax" if one.get("fatal") else "directive")
        # Without a line it is the settings that fail the file, as when no tsconfig includes it.
        return Flaw(rule if one.get("line") else UNREAD, severity, one["message"], path, one.get("line"))

    return _reading((flaw(file["filePath"], one) for file in decoded(report) for one in file["messages"]), code)


def tsc(report: str, code: int) -> Reading:
    flaws = [Flaw(rule, "high", text, path, int(line or 0)) for path, line, rule, text in _TSC.findall(report)]
    if any(not flaw.path or flaw.path.endswith(".json") for flaw in flaws):
        raise ValueError("an error in its settings")
    reading = _reading(flaws, min(code, 1) if code < 3 else code)
    return Reading(reading.flaws, not any(_STOPS_TSC.fullmatch(flaw.rule) for flaw in flaws))


def go_vet(report: str, code: int) -> Reading:
    flaws = []
    for package in (one for block in _GO_REPORT.findall(report) for one in decoded(block).values()):
        for analyzer, found in package.items():
            for one in found:
                path, line = _GO_PLACE.fullmatch(one["posn"]).groups()  # type: ignore[union-attr]
                flaws.append(Flaw(analyzer, "high", one["message"], path, int(line or 0) or None))
    errors = _GO_ERROR.findall(_GO_REPORT.sub("", report))
    if code and (not errors or _NOT_DOWNLOADED.search(report)):
        raise ValueError("packages that it could not load")
    flaws += [Flaw("compile", "high", text, path, int(line)) for path, line, text in errors]
    # A package is vetted once more with its tests.
    return _reading(dict.fromkeys(flaws), code, is_whole=not code)


def clippy(report: str, code: int) -> Reading:
    events = [decoded(line) for line in report.split("\n") if line.startswith("{")]
    if not any(event["reason"] == "build-finished" for event in events):
        raise ValueError("no end")
    flaws = {}
    for said in (event["message"] for event in events if event["reason"] == "compiler-message"):
        if span := next((span for span in said["spans"] if span["is_primary"]), None):
            rule, severity = (said["code"] or {}).get("code", "compile"), _CLIPPY_LEVELS.get(said["level"], "low")
            flaw = Flaw(rule, severity, said["message"], span["file_name"], span["line_start"])
            flaws[flaw, span["column_start"]] = flaw  # a library is built once more with its tests
    if code and not any(flaw.severity == "high" for flaw in flaws.values()):
        raise ValueError("a failed build")
    return Reading(tuple(flaws.values()), not code)


_CLIPPY_LEVELS: dict[str, Severity] = {"error": "high", "warning": "medium"}


def bandit(report: str, code: int) -> Reading:
    said, flaws = decoded(report), []
    for one in said["results"]:
        text = "Possible hardcoded password." if one["test_id"] in _QUOTES_A_PASSWORD else one["issue_text"]
        severity = _weighed(one["issue_severity"], one["issue_confidence"])
        flaws.append(Flaw(one["test_id"], severity, text, one["filename"], one["line_number"]))
    return _reading([*flaws, *(Flaw(UNREAD, "high", one["reason"], one["filename"]) for one in said["errors"])], code)


def gosec(report: str, code: int) -> Reading:
    said, flaws = decoded(report), []
    for one in said["Issues"] or ():
        if not (one.get("nosec") or one.get("suppressions")):
            severity, line = _weighed(one["severity"], one["confidence"]), int(one["line"].partition("-")[0])
            flaws.append(Flaw(one["rule_id"], severity, one["details"], one["file"], line))
    unread = (said["Golang errors"] or {}).items()
    return _reading([*flaws, *(Flaw(UNREAD, "high", errors[0]["error"], path) for path, errors in unread)], code)


def _weighed(severity: str, confidence: str) -> Severity:
    if severity == "HIGH":
        return "high" if confidence == "HIGH" else "medium"
    return "medium" if severity == "MEDIUM" else "low"


def _reading(flaws: Iterable[Flaw], code: int, *, is_whole: bool = True) -> Reading:
    """These tools exit with 1 for findings. Python does so for a crash too, but then there are none."""
    found = tuple(flaws)
    if (code and not found) or (is_whole and code not in (0, 1)):
        raise ValueError("a status that its findings do not explain")
    return Reading(found, is_whole)
