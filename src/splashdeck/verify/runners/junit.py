"""JUnit XML files that a check wrote in its checkout."""

import os
from collections.abc import Mapping
from pathlib import Path
from xml.parsers import expat

from splashdeck.model.reports import Case, CaseOutcome
from splashdeck.verify.runners.runs import MAX_CASES, Run

_MAX_ENTRIES = 500_000
_MAX_DEPTH = 100
_TEXT_CHARS = 4000
_NOT_SEARCHED = {".git", "node_modules", ".venv", "venv", ".tox", "site-packages", "__pycache__"}
_OUTCOMES: Mapping[str, CaseOutcome] = {"failure": "failed", "error": "failed", "skipped": "skipped"}
_STATUSES: Mapping[str, CaseOutcome] = {"notrun": "skipped", "disabled": "skipped", "fail": "failed"}


def xml_files(top: Path) -> dict[Path, tuple[int, int]]:
    """Each with when it was last written, and its size. No link is followed."""
    found: dict[Path, tuple[int, int]] = {}
    folders, room = [str(top)], _MAX_ENTRIES
    for folder in folders:
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    if (room := room - 1) < 0:
                        return found
                    if entry.is_dir(follow_symlinks=False):
                        if entry.name not in _NOT_SEARCHED:
                            folders.append(entry.path)
                    elif entry.name.endswith(".xml") and entry.is_file(follow_symlinks=False):
                        facts = entry.stat(follow_symlinks=False)
                        found[Path(entry.path)] = (facts.st_mtime_ns, facts.st_size)
        except OSError:
            continue
    return found


def parse(data: bytes, folder: Path) -> Run | None:
    """None if it is some other XML. Files that it names are taken to be in `folder`."""
    reader = _Reader(folder)
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = reader.open, reader.close
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = reader.text, reader.doctype
    try:
        parser.Parse(data.lstrip(), True)
        reader.run.ended = True
    except (expat.ExpatError, ValueError, LookupError):
        pass
    return reader.run if reader.is_junit else None


class _Reader:
    def __init__(self, folder: Path) -> None:
        self.run = Run("junit")
        self.is_junit = False
        self._folder = folder
        self._open: list[tuple[str, dict[str, str]]] = []
        self._outcome: CaseOutcome = "passed"
        self._message = ""
        self._wants_text = False

    def doctype(self, name: str, system: str | None, public: str | None, has_declarations: bool) -> None:
        if has_declarations:
            self.is_junit = name in ("testsuites", "testsuite")
            raise ValueError("Entities can expand without bound.")

    def open(self, tag: str, attributes: dict[str, str]) -> None:
        self.is_junit |= tag in ("testsuites", "testsuite")
        if not self.is_junit or len(self._open) > _MAX_DEPTH or len(self.run.cases) > MAX_CASES:
            raise ValueError("This is no report, or too large a one.")
        if tag == "testcase":
            self._outcome, self._message = _STATUSES.get(attributes.get("status", ""), "passed"), ""
        elif tag in _OUTCOMES and not (self._outcome == "failed" and self._message):
            self._outcome, self._message = _OUTCOMES[tag], attributes.get("message", "")
            self._wants_text = not self._message
        self._open.append((tag, attributes))

    def text(self, text: str) -> None:
        if self._wants_text and len(self._message) < _TEXT_CHARS:
            self._message += text

    def close(self, tag: str) -> None:
        self._wants_text = False
        own = self._open.pop()[1]
        suite = self._open[-1][1] if self._open else {}
        # An error of a whole suite stands outside any test.
        if tag == "testcase" or (_OUTCOMES.get(tag) == "failed" and self._open[-1][0] == "testsuite"):
            id = "::".join(filter(None, (own.get("classname") or suite.get("name"), own.get("name"))))
            file = own.get("file") or suite.get("file")
            path = os.path.normpath(self._folder / file) if file else ""
            self.run.cases.append(Case(id, self._outcome, path, self._message, loads=tag != "testcase"))
            self._outcome, self._message = "passed", ""
