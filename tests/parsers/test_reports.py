import contextlib
import json
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from splashdeck.model.reports import Case
from splashdeck.verify.runners import junit
from splashdeck.verify.runners.journals import read_journals
from splashdeck.verify.scans import readers, sarif
from tests.support.properties import bent_json, damaged, holds, text

SPAN = {"is_primary": True, "file_name": "a", "line_start": 1, "column_start": 1}
LINT = {"spans": [SPAN], "code": {"code": "a"}, "level": "error", "message": "b"}
PLACE = {"physicalLocation": {"artifactLocation": {"uri": "a", "uriBaseId": "b"}, "region": {"startLine": 1}}}
RESULT = {"ruleIndex": 0, "message": {"text": "{0}", "arguments": ["a"]}, "locations": [PLACE]}
RULE = {"id": "a", "properties": {"security-severity": "7.5"}}
ISSUE = {"severity": "HIGH", "confidence": "LOW", "line": "1-2", "rule_id": "a", "details": "b", "file": "c"}
BANDIT = {"test_id": "a", "issue_text": "b", "issue_severity": "HIGH", "issue_confidence": "HIGH", "filename": "c"}
SCANS = (
    (readers.ruff, [{"code": "a", "message": "b", "filename": "c", "location": {"row": 1}}]),
    (readers.eslint, [{"filePath": "a", "messages": [{"severity": 2, "ruleId": "b", "line": 1, "message": "c"}]}]),
    (readers.bandit, {"results": [{**BANDIT, "line_number": 1}], "errors": []}),
    (readers.gosec, {"Issues": [ISSUE], "Golang errors": {"a": [{"error": "b"}]}}),
    (readers.clippy, {"reason": "compiler-message", "message": LINT}),
    (sarif.read, {"runs": [{"tool": {"driver": {"rules": [RULE]}}, "results": [RESULT]}]}),
    (readers.mypy, "a.py:1:2: error: b  [c]\n"),
    (readers.tsc, "a.ts(1,2): error TS2322: b\n  c\n"),
    (readers.go_vet, '{\n"p": {"printf": [{"posn": "a.go:1:2", "message": "b"}]}\n}\nvet: a.go:1:2: c\n'),
)


@holds(300)
def test_junit_gives_the_cases_that_were_written_and_no_part_of_it_passes_for_whole(dice):
    suite, cases = ElementTree.Element("testsuite"), []
    for number in range(dice.randrange(4)):
        name, message = (f"{number}{''.join(filter(str.isprintable, text(dice, '<', '&', ']]>')))}" for _ in "ab")
        case = ElementTree.SubElement(suite, "testcase", name=name)
        tag, outcome = dice.choice(
            (("failure", "failed"), ("error", "failed"), ("skipped", "skipped"), ("a", "passed"))
        )
        ElementTree.SubElement(case, tag, message=message)
        cases.append(Case(name, outcome, "", "" if outcome == "passed" else message))
    data = ElementTree.tostring(suite, encoding=dice.choice(("utf-8", "utf-16", "iso-8859-1")))
    run = junit.parse(data, Path())
    assert (run.cases, run.ended) == (cases, True)
    if part := junit.parse(data[: dice.randrange(len(data))], Path()):
        assert (part.cases, part.ended) == (cases[: len(part.cases)], False)
    junit.parse(damaged(dice, data.decode("latin-1"), "<error/>", "<testsuite>", "</testcase>").encode(), Path())


@holds(150)
def test_a_journal_is_whole_only_if_it_ends_as_a_probe_ends_it(dice):
    events = [{"type": "begin", "id": "a", "file": "f"}, {"type": "case", "id": "a", "outcome": "passed"}]
    lines = [bent_json(dice, event) if dice.random() < 0.3 else json.dumps(event) for event in events]
    whole = "\n".join([*lines, '{"type": "end", "whole": true}']).encode()
    data = dice.choice((whole, whole[: dice.randrange(len(whole))]))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "1-2.pytest").write_bytes(data)
        (run,) = read_journals(Path(folder))
    if data != whole:
        assert not run.ended
    elif lines == list(map(json.dumps, events)):
        assert (run.cases, run.ended) == ([Case("a", "passed", "", "")], True)


@holds(1000)
def test_a_scanners_report_gives_findings_or_an_error_that_is_expected(dice):
    read, sample = dice.choice(SCANS)
    report = damaged(dice, sample, ":1", ": error: ") if isinstance(sample, str) else bent_json(dice, sample)
    ending = '\n{"reason": "build-finished"}' * (read is readers.clippy)
    with contextlib.suppress(*readers.UNREADABLE):
        assert read(report + ending, 1).flaws or read is sarif.read
    assert read((sample if isinstance(sample, str) else json.dumps(sample)) + ending, 1).flaws
