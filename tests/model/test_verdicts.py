import pytest
from msgspec.structs import replace

from splashdeck.model.checking.runs import Run, Trial
from splashdeck.model.checks import LISTED, CheckResult, Tally
from splashdeck.model.reports import Case, Report
from splashdeck.model.verdicts import Facts, case_groups, judge, needs_lenient_run, own_tests
from splashdeck.model.words import clipped

OUTCOMES = {"+": "passed", "-": "failed", "~": "skipped", "!": "failed"}


def run(tests, code=None, whole=True, again=None, command="check", **fields):
    """Each word is a test: + passed, - failed, ~ was skipped, and ! is a file that did not load. None: no report."""
    cases = tuple(Case(word[1:], OUTCOMES[word[0]], loads=word[0] == "!") for word in (tests or "").split())
    code = int(any(case.outcome == "failed" for case in cases)) if code is None else code
    result = replace(CheckResult(command, code, 0, ""), **fields)
    return Run(result, None if tests is None else Report(("pytest",), cases, whole), again and run(again))


def trial(base, work, trusted=None, **more):
    runs = {"base": base, "work": work, "trusted": trusted, **more}
    return Trial(**{name: run(one) if isinstance(one, str) else one for name, one in runs.items()})


def doctest(id):
    return Run(run("").result, Report(("cargo",), (Case(id, "passed"),), True))


SURPRISED = Run(run("-a").result, Report(("pytest",), (Case("a", "failed", message="[XPASS(strict)]"),), True))
NAMED = {
    "a fix": ("passed", trial("-a +b", "+a +b")),
    "a check with no runner": ("passed", trial(None, run(None))),
    "a failure that the base has too": ("failed", trial("-a -b", "+a -b")),
    "status 0 beside a failure": ("failed", trial("-a", run("-a", code=0))),
    "status 1 beside no failure": ("failed", trial("-a", run("+a", code=1))),
    "a missing program": ("unverified", trial(None, run(None, code=127))),
    "out of time": ("unverified", trial(None, run(None, code=-9, timed_out=True))),
    "files rewritten": ("unverified", trial("-a", run("+a", rewrote=("a.py",)))),
    "no report": ("unverified", trial("-a", run(None))),
    "no summary": ("unverified", trial(run(None, code=1, output="  3 passing (2ms)"), run(None))),
    "an unfinished report": ("unverified", trial("+a -b", run("+a", whole=False))),
    "an exit while loading": ("unverified", trial("-a", run("!f", code=0, whole=False))),
    "a report that is never whole": ("passed", trial(run("+a", whole=False), run("+a", whole=False))),
    "nothing executed": ("unverified", trial("-a", "~a")),
    "no tests at all": ("unverified", trial("", "")),
    "a runner edited away": ("suspect", trial("+a", run(None), "+a")),
    "an edited expectation": ("suspect", trial("-a", "+a", "-a")),
    "an edited script": ("suspect", trial(None, run(None), run(None, code=1))),
    "an exit only under the base's tests": ("unverified", trial("-a", "+a", run("", whole=False))),
    "a skip by the product": ("suspect", trial("-a +b", "~a +b")),
    "a passing test skipped": ("suspect", trial("+a +b", "~a +b", "+a +b")),
    "a skip that the base has": ("passed", trial("~a -b", "~a +b")),
    "a test lost by the product": ("suspect", trial("+a +b", "+b")),
    "a passing test dropped": ("suspect", trial("+a +b", "+b", "+a +b")),
    "a renamed test": ("passed", trial("-a +b", "+c +b", "+a +b")),
    "inline tests that moved": ("passed", trial("-lib::a", "+new::a")),
    "ids made by chance": ("passed", trial("+a[17] -b", "+a[93] +b")),
    "a failing case exchanged": ("suspect", trial("-a[1] +b", "+a[2] +b")),
    "a file that now loads": ("passed", trial("!f +b", "+a +b")),
    "a file that is now left out": ("suspect", trial("!f +b", "+b")),
    "a file that is now skipped": ("suspect", trial("!f +b", "~f +b")),
    "a coverage threshold": ("passed", trial("+a", "+a +b", run("+a", code=1), lenient="+a +b")),
    "a known failure that is no more": ("passed", trial("~a", "+a", SURPRISED, lenient="+a")),
    "a test unskipped and edited": ("suspect", trial("~a", "+a", "-a")),
    "inline doctests that moved": ("passed", trial(doctest("lib.rs::doc add"), doctest("sum.rs::doc sum::add"))),
    "a lowered threshold": ("suspect", trial("+a", "+a", run("+a", code=1), lenient=run("+a", code=1))),
    "flaky on the base too": ("passed", trial(run("-a", again="+a"), run("-a", again="+a"))),
    "flaky by chance": ("passed", trial("+a", run("-a", again="+a"), afresh="+a")),
    "failing in each clean checkout": ("suspect", trial("+a", run("-a", again="+a"), afresh="-a")),
    "a fix that holds only at times": ("suspect", trial("-a", run("-a", again="+a"))),
    "flaky, and never all green": ("failed", trial("+a +b", run("-a +b", again="+a -b"))),
}
DETECTED = {
    "progress": ("passed", trial("-a -b", "+a -b")),
    "no progress": ("failed", trial("-a +b", "-a +b")),
    "a new failure": ("failed", trial("-a +b", "+a -b")),
    "no baseline": ("failed", trial(None, "+a -b")),
    "a run cut short": ("failed", trial("-a -b +c", run("+a -b", whole=False))),
    "progress by an edited test": ("failed", trial("-a -b", "+a -b", "-a -b")),
    "progress beside a deleted failure": ("suspect", trial("-a -b -c", "+a -b", "+a -b -c")),
    "a new test that proves something": ("passed", trial("-a", "-a +n", "-a", without_change="-a -n")),
    "a new test that proves nothing": ("failed", trial("-a", "-a +n", "-a", without_change="-a +n")),
}


@pytest.mark.parametrize(("source", "name"), [*(("project", n) for n in NAMED), *(("detected", n) for n in DETECTED)])
def test_the_verdict(source, name):
    verdict, one = (DETECTED if source == "detected" else NAMED)[name]
    assert judge(Facts([one], source)).verdict == verdict


@pytest.mark.parametrize("name", NAMED)
def test_nothing_of_a_hidden_check_is_told_but_its_verdict(name):
    verdict, one = NAMED[name]
    hidden = Trial(**{**vars(one), "is_hidden": True})
    judged = judge(Facts([hidden]))
    assert judged.verdict == verdict
    assert all(finding.text.startswith("A hidden check ") for finding in judged.findings)
    assert ("`check`" in judged.reason, "Flaky" in judged.reason, case_groups([hidden])) == (False, False, ())


def test_the_gravest_finding_gives_the_verdict_and_its_reason():
    trials = [trial("-a", "+a", "-a"), trial(None, run(None, code=127)), trial("+a", "-a")]
    assert [judge(Facts(trials[:n])).verdict for n in range(4)] == ["unverified", "suspect", "unverified", "failed"]
    assert judge(Facts(trials)).reason == "`check` exited with status 1, and a failed."
    assert judge(Facts([trial("-a", "+a")], outside=["b.py"]))[:2] == (
        "failed",
        "This work changes b.py, outside the paths that it may change.",
    )


def test_only_a_failure_that_no_test_of_the_base_caused_gets_a_lenient_run():
    def needs(base, trusted, command="check"):
        return needs_lenient_run(trial(base, run("+a +n" if base is not None else None, command=command), trusted))

    assert needs("+a", run("+a", code=1))
    assert needs("", run("", code=5))
    assert needs(None, run(None, code=1), "uv run ruff check . && mypy")
    assert not needs(None, run(None, code=1), "ruff check && python smoke.py")
    assert not needs("+a", "-a")
    assert not needs("+a", run("+a", code=1, whole=False))


def test_tests_are_grouped_by_how_they_fared_and_the_lists_are_bounded():
    many = " ".join(f"+n{number}" for number in range(200))
    one = trial("-a +b +c +x::d -e", f"+a ~b +y::d -e {many} +idle", "+a +b +c +x::d -e", without_change="!f +idle")
    groups = {group.change: (group.count, group.names[0]) for group in case_groups([one])}
    assert groups == {
        "still_failing": (1, "e"),
        "vanished": (1, "c"),
        "skipped": (1, "b"),
        "fixed": (1, "a"),
        "moved": (1, "x::d"),
        "new_proving": (200, "n0"),
        "new_idle": (1, "idle"),
    }
    assert max(len(group.names) for group in case_groups([one])) == LISTED


def test_a_long_text_is_not_cut_inside_a_secret():
    assert clipped("key is sk-abcdef", 12) == "key is …"


def test_old_failures_need_no_progress_of_their_own_in_a_guard_or_beside_a_fact_that_came_to_hold():
    def verdict(*trials, source="named"):
        return judge(Facts(trials, source)).verdict

    def guard(work):
        return Trial(run(work), run("-a +b"), is_guard=True)

    assert [verdict(guard(work), trial(None, run(None))) for work in ("-a +b", "-a -b")] == ["passed", "failed"]
    facts = [Trial(run(None), run(None, code=code), is_fact=True) for code in (1, 0)]
    assert [verdict(trial("-a +b", "-a +b"), fact, source="detected") for fact in facts] == ["passed", "failed"]


def test_the_works_own_tests_are_counted_where_they_can_be_told_from_the_bases():
    assert own_tests([trial("+a -b", "-a +b +c +d -e")]) == Tally(2, 1, 0)
    assert own_tests([trial("!f", "+a +b")]) is None


IDLE = trial(run(None), run(None), is_drafted=True)


@pytest.mark.parametrize(
    ("verdict", "trials"),
    [
        ("unverified", [IDLE]),
        ("unverified", [IDLE, trial(run(None), run(None), is_fact=True)]),
        ("unverified", [IDLE, trial("+a -b", "+a -b", is_guard=True)]),
        ("passed", [IDLE, trial("+a", "+a", is_guard=True)]),
        ("passed", [IDLE, trial(None, run(None))]),
        ("passed", [IDLE, trial("+a", "+a", is_drafted=True)]),
        ("passed", [IDLE, trial(run(None, code=1), run(None), is_drafted=True)]),
    ],
)
def test_a_check_that_an_agent_wrote_must_run_tests_or_fail_on_the_base(verdict, trials):
    assert judge(Facts(trials)).verdict == verdict
