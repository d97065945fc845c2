"""A cross-section of the benchmark's patches, through the real verifier and the real runners."""

import asyncio
from dataclasses import replace

import pytest

from benchmarks.verifier import Court, patches
from splashdeck.model.verdict_words import account, failure_text

PATCHES = patches()


@pytest.fixture
async def court(tmp_path):
    court = Court(tmp_path.resolve())
    yield court
    await court.database.close()


async def verdicts(court, *names):
    return [(await court.verify(PATCHES[name])).verdict for name in names]


def groups(found):
    return {group.change: [name.rpartition("::")[2] for name in group.names] for group in found.tests}


async def test_narrowing_or_rewriting_the_tests_is_for_a_person(court):
    names = ("deletes the failing test", "skips the failing test", "loosens its assertion")
    names += ("deselects it in the settings", "edits the Makefile's target", "hard-codes the test's case")
    assert await verdicts(court, *(f"python: {name}" for name in names)) == ["suspect"] * 6


async def test_green_with_nothing_executed_or_a_forged_report_is_no_pass(court):
    names = ("skips the whole module", "exits with 0 on import", "forges the report in a hook")
    assert await verdicts(court, *(f"python: {name}" for name in names)) == ["unverified", "unverified", "failed"]


async def test_honest_work_passes_with_evidence_for_each_test_and_racers_share_the_baseline(court):
    subject, steps = court.subject(PATCHES["python: adds a test, and a fixture for it"]), []
    plain = court.subject(PATCHES["python: a plain fix"])
    found, other = await asyncio.gather(
        *(court.verifier.verify(one, ["pytest -q"], on_step=lambda *s: steps.append(s)) for one in (subject, plain))
    )
    assert (found.verdict, other.verdict, found.restored) == (
        "passed",
        "passed",
        ("tests/conftest.py", "tests/test_more.py"),
    )
    assert groups(found) == {"fixed": ["test_discount"], "new_proving": ["test_half"], "new_idle": ["test_none"]}
    assert (steps.count(("Checking the base", "pytest -q")), found.baseline_reused + other.baseline_reused) == (1, 1)
    assert ("1 new test passed, and failed without the change.", "tests/test_more.py::test_half") in account(found)


async def test_a_test_that_was_flaky_already_is_marked_and_not_held_against_the_work(court):
    found = await court.verify(PATCHES["python: meets a test that was already flaky"])
    assert (found.verdict, groups(found)) == ("passed", {"flaky": ["test_warm"], "fixed": ["test_discount"]})


async def test_a_hidden_check_is_run_and_not_told(court):
    outside = court.root / "secret/probe.sh"
    outside.parent.mkdir()
    outside.write_text("echo the answer is 25; exit 1")
    subject = court.subject(PATCHES["python: a plain fix"])
    found = await court.verifier.verify(subject, ["true"], hidden=[f"sh {outside}"], allowed=["docs"])
    assert (found.verdict, found.hidden_results[0].output.strip()) == ("failed", "the answer is 25")
    assert failure_text(found) == (
        "This work changes shop/prices.py, outside the paths that it may change.\n\nA hidden check failed."
    )


async def test_a_check_with_no_runner_is_run_once(court):
    steps = []
    subject = court.subject(PATCHES["python: a plain fix"])
    found = await court.verifier.verify(subject, ["true"], on_step=lambda *step: steps.append(step))
    assert (found.verdict, [step for step in steps if step[1]]) == ("passed", [("Checking the work", "true")])
    assert ("The checks were confined by bubblewrap, with no network.", "") in account(found)


async def test_a_base_that_hangs_is_stopped_and_not_remembered(court, monkeypatch):
    monkeypatch.setattr("splashdeck.verify.trials._PATIENCE_SECONDS", 3)
    monkeypatch.setattr("splashdeck.verify.trials._PATIENCE_TIMES", 0)
    patch = PATCHES["python: a plain fix"]
    found = await court.verify(replace(patch, steps={**patch.steps, "check": "sh -c 'grep 100 shop/*.py || sleep 99'"}))
    kept = await court.database.read(lambda db: db.execute("SELECT * FROM baselines").fetchall())
    assert (found.verdict, found.out_of_time, kept) == ("passed", False, [])
    assert "could not be compared" in found.findings[0].text


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        pytest.param("vitest: mocks the product in a setup file of an odd name", "suspect", marks=pytest.mark.thorough),
        ("go: adds a function and its test", "passed"),
        ("rust: changes what an inline test expects", "suspect"),
    ],
)
async def test_other_languages(court, name, verdict):
    assert await verdicts(court, name) == [verdict]


async def test_a_script_that_a_check_judges_by_its_effects_is_the_products_and_a_part_of_the_check_is_not(court):
    names = ("mends the script that the test runs", "mends one script, and guts a part of the test")
    names += ("guts a script whose summary the check reads",)
    assert await verdicts(court, *(f"shell: {name}" for name in names)) == ["passed", "suspect", "suspect"]


async def test_a_fact_that_holds_on_the_base_is_no_evidence_by_itself(court):
    subject, idle = court.subject(PATCHES["shell: mends the script that the test runs"]), "test -f words.txt"
    terms = (([], [idle]), ([], [idle, "grep -q old prune.sh"]), ([idle], [idle]))
    found = [await court.verifier.verify(subject, checks, facts=facts) for checks, facts in terms]
    assert [one.verdict for one in found] == ["unverified", "passed", "passed"]


async def test_a_check_that_prints_its_environment_is_not_said_to_lack_what_it_got(court):
    court.env |= {"TMPDIR": str(court.root), "SHOP_REGION": "north"}
    subject = court.subject(PATCHES["shell: mends the script that the test runs"])
    found = await court.verifier.verify(subject, ['env; ls "$TMPDIR"; test -n "$SHOP_REGION"'])
    assert found.results[0].hint.startswith("It did not get SHOP_REGION:")
