from pathlib import Path

import pytest

from splashdeck.model.reports import Case, Report
from splashdeck.verify.runners import journals
from splashdeck.verify.runners.runs import Run, report_of

XML = """<?xml version="1.0" encoding="{}"?>
<testsuites><testsuite name="Cart" file="src/Cart.java">
  <testcase classname="shop.Cart" name="größe"><system-out>noise</system-out></testcase>
  <testcase name="bad"><failure>no total</failure></testcase>
  <testcase name="later"><skipped message="not today"/></testcase>
</testsuite></testsuites>
"""
CASES = (
    Case("Cart::bad", "failed", "src/Cart.java", "no total"),
    Case("Cart::later", "skipped", "src/Cart.java", "not today"),
    Case("shop.Cart::größe", "passed", "src/Cart.java"),
)


@pytest.mark.parametrize(("codec", "name"), [("utf-8-sig", "UTF-8"), ("utf-16", "UTF-16"), ("latin-1", "ISO-8859-1")])
async def test_junit_xml_is_read_only_from_the_run_that_wrote_it(project, codec, name):
    (project.root / "made").write_bytes(XML.format(name).replace("\n", "\r\n").encode(codec))
    files = {"old.xml": XML.format("UTF-8"), "pom.xml": "<project/>"}
    write = "mkdir -p target/reports; cp ../made target/reports/TEST-Cart.xml; echo '<a/>' > other.xml"
    assert (await project.check(write, files)).report == Report(("junit",), CASES, whole=True)
    assert (await project.check("cp old.xml copy.xml; echo >> old.xml; ln -s ../made link.xml")).report is None


@pytest.mark.parametrize(
    "text", ["<testsuite><testcase", '<!DOCTYPE testsuite [<!ENTITY a "b">]><testsuite>&a;</testsuite>']
)
async def test_junit_xml_that_is_cut_off_or_has_entities_is_not_whole(project, text):
    assert (await project.check(f"echo '{text}' > a.xml", {"a": ""})).report == Report(("junit",), (), whole=False)


@pytest.mark.parametrize(
    "command",
    [
        "mkfifo 1-1.go",
        "ln -s ../ended 1-1.go",
        "echo '[' > 1-1.go",
        "yes $(cat ../ended) | head -99 > 1-1.go",
        "rmdir ../j*",
    ],
)
async def test_a_journal_that_is_no_plain_and_small_file_is_not_whole(project, command, monkeypatch):
    monkeypatch.setattr(journals, "MAX_BYTES", 260)
    prepare = """cd "$SPLASHDECK_JOURNALS"; echo '{"type":"end","whole":true}' > ../ended"""
    report = (await project.check(f"{prepare}; {command}", {"a": ""})).report
    assert (report.cases, report.whole) == ((), False)


def test_long_ids_stay_apart_and_nothing_is_cut_within_a_word():
    cases = [Case(f"a[{'x' * 1000}{end}]", "failed", message=f"key: {'k' * 1000}") for end in "12"]
    first, second = report_of([Run("junit", cases)], [Path("/top")]).cases
    assert (first.id[:3], len(first.id), first.id != second.id[:15], first.message) == ("a[…", 15, True, "key: …")
