import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from splashdeck.model.base import now
from splashdeck.model.checks import CheckResult, Failure, Observation, Tally, Verification
from splashdeck.model.decisions import Advised, Decided, Restored
from splashdeck.model.evidence import Continued
from splashdeck.model.permissions import Policy
from splashdeck.model.repair import confidence_in
from splashdeck.model.routes import Routed
from splashdeck.model.scans import Scan
from splashdeck.model.scores import score_of
from splashdeck.model.steering import analysis_request, next_prompt
from splashdeck.model.tasks import Contract, Limits, Spent, Task
from splashdeck.model.trajectory import Pass, better_than_last, decide, with_pass

AT = now()
ALL = frozenset({"escalate", "restore", "analyse", "ask"})
TASK = Task("t", "s", "Title", Contract("Count", "fake", "base", ("test",), Limits(9), Policy()), AT, "verifying")


def result(passed, failed, skipped=0):
    failures = tuple(Failure(f"test_{40 - n}", "") for n in range(failed))
    return CheckResult("test", int(failed > 0), 1, "", tests=Tally(passed, failed, skipped), failures=failures)


def checked(passing, name="", failing=None, skipped=0, **fields):
    """Of a base whose 40 tests all fail."""
    ran = result(passing, 40 - passing if failing is None else failing, skipped)
    findings = (Observation("failed", "It failed."),) if ran.exit_code else ()
    verdict = "failed" if findings else "passed"
    found = Verification(AT, "base", f"{passing}{name}", ("a",), verdict, "Why.", (ran,), findings=findings)
    return replace(found, baseline=(result(0, 40),), **fields)


def play(passes, means=ALL, task=TASK, sure=(), evidence=None):
    """Each pass's decision, made as the loop makes it: from evidence alone. No worker ever takes over."""
    evidence, made = [] if evidence is None else evidence, []
    for number, found in enumerate(passes, 1):
        evidence.append(found)
        latest = Pass(number, found, score_of(found), sure[number - 1] if number <= len(sure) else None)
        so_far = with_pass(evidence, latest, had_turn=True)
        made.append(decision := decide(replace(task, passes=number), so_far, means))
        back = decision.back_to and Restored(decision.back_to.number, decision.back_to.tree, "ref")
        evidence.append(Decided(AT, number, found.tree, latest.score, *decision[:3], latest.confidence, back))
        if decision.action in ("stop", "escalate"):
            break
    return made


def rules(*args, **options):
    return [f"{each.rule} {each.action}" for each in play(*args, **options)]


A, B = checked(5, "a"), checked(5, "b")
FLAT = [checked(5, name) for name in "abcdef"]
runs = st.lists(st.builds(checked, st.sampled_from([0, 5, 6, 39, 40]), st.sampled_from("ab")), min_size=1, max_size=9)
means = st.sets(st.sampled_from(sorted(ALL)))
confidences = st.lists(st.none() | st.integers(0, 100), max_size=9)


@pytest.mark.parametrize(
    ("passes", "means", "ending"),
    [
        ([checked(0), checked(39), checked(40)], ALL, ["progress continue", "done stop"]),
        ([A, A], ALL, ["unchanged escalate"]),
        ([A, A], (), ["unchanged stop"]),
        ([A, B, A], ALL, ["repeat escalate"]),
        (
            [A, B, A, B, A, B],
            {"analyse", "ask"},
            ["repeat revise", *(f"oscillation {w}" for w in ("analyse", "ask", "stop"))],
        ),
        ([A, B, A, checked(6), A], (), ["progress continue", "repeat stop"]),
        (FLAT, ALL, ["plateau analyse", "plateau escalate"]),
        (FLAT, {"analyse", "ask"}, ["plateau analyse", "plateau ask", "plateau stop"]),
        ([checked(30), A, B], ALL, ["regression revise", "regression restore"]),
        ([checked(30), A, B, checked(30)], {"restore"}, ["regression restore", "unchanged stop"]),
        ([checked(30), A, B], (), ["regression revise", "plateau stop"]),
        ([checked(5 + more, failing=35) for more in range(3)], (), ["failing continue", "plateau stop"]),
    ],
)
def test_each_sign_has_its_ways_in_order(passes, means, ending):
    assert rules(passes, means)[-len(ending) :] == ending


def test_a_routed_task_is_handed_on_in_its_time_and_a_spent_budget_leaves_no_way_but_to_stop():
    routed = replace(TASK, contract=replace(TASK.contract, routed=Routed("subscription", 1, 2)))
    assert rules([A, checked(6)], task=routed)[-1] == "overdue escalate"
    assert rules([A, checked(6)], (), routed)[-1] == "progress continue"
    poor = replace(routed, spent=Spent(tokens=10), contract=replace(routed.contract, limits=Limits(9, tokens=10)))
    assert rules([A], task=poor) == ["budget stop"]


def test_a_build_whose_errors_change_is_on_no_plateau():
    def builds(*outputs):
        return [
            replace(found, results=(CheckResult("make", 2, 1, text),), baseline=())
            for found, text in zip(FLAT, outputs, strict=False)
        ]

    assert rules(builds("no foo", "no bar", "no baz"))[-1] == "failing continue"
    assert rules(builds("no foo (1 s)", "no foo (2 s)", "no foo (3 s)"))[-1] == "plateau analyse"


def test_nothing_is_put_back_over_a_persons_edits_a_merge_a_new_request_or_a_scan_that_it_never_had():
    best, worse = checked(30), checked(5)
    flawed = checked(30, "b", scans=(Scan("bandit", "security", "failed", new_counts={"high": 1}),))
    last = replace(TASK, passes=9)

    def goes_back(found, *between, had_turn=True):
        play([best], evidence=(evidence := []))
        so_far = with_pass([*evidence, *between], Pass(2, found, score_of(found)), had_turn=had_turn)
        return decide(last, so_far, ALL).back_to is not None

    assert goes_back(worse)
    assert goes_back(worse, Continued(AT))
    assert not goes_back(worse, had_turn=False)
    assert not goes_back(worse, Advised(AT, 1, "I mended it", by_hand=True))
    assert not goes_back(worse, Continued(AT, "Now do something else"))
    assert not goes_back(replace(worse, base="merged"))
    assert not goes_back(flawed)


@given(runs, means, confidences, st.integers(1, 9))
def test_it_keeps_to_its_means_and_its_limits_and_never_ends_worse_than_its_best(passes, means, sure, most):
    made = play(passes, means, replace(TASK, contract=replace(TASK.contract, limits=Limits(most))), sure)
    actions = [each.action for each in made]
    assert set(actions) <= {"continue", "revise", "stop", *means}
    assert max(actions.count("analyse"), actions.count("ask")) <= 1
    assert len(made) < most or (len(made), actions[-1]) == (most, "stop")
    assert all(each.reason for each in made)
    assert [each.rule == "done" for each in made] == [found.verdict == "passed" for found in passes[: len(made)]]
    points = [score_of(found).points for found in passes[: len(made)]]
    if "restore" not in means:
        assert not any(each.back_to for each in made)
    elif actions[-1] in ("stop", "escalate"):
        assert (made[-1].back_to.score.points if made[-1].back_to else points[-1]) == max(points)


@given(runs, means, confidences)
def test_a_pass_that_is_judged_again_after_a_restart_gets_the_same_decision(passes, means, sure):
    made = play(passes, means, sure=sure, evidence=(evidence := []))
    found = passes[len(made) - 1]
    again = with_pass([*evidence, Continued(AT), found], Pass(len(made), found, score_of(found)), had_turn=False)
    assert decide(replace(TASK, passes=len(made)), again, means) == made[-1]


@given(st.sets(st.integers(0, 39), min_size=2, max_size=8), means, confidences)
def test_work_that_keeps_gaining_is_left_alone_however_unsure_its_writer(counts, means, sure):
    assert set(rules([checked(count) for count in sorted(counts)], means, sure=sure)[1:]) == {"progress continue"}


@given(st.sets(st.integers(0, 100), min_size=3, max_size=3), means)
def test_falling_confidence_with_no_gain_goes_to_the_user_or_stops(figures, means):
    last = rules(FLAT[:3], means, sure=sorted(figures, reverse=True))[-1]
    assert last == ("confidence ask" if "ask" in means else "confidence stop")
    assert rules(FLAT[:3], means, sure=sorted(figures))[-1].startswith("plateau")


@given(st.integers(0, 39), st.data(), st.booleans())
def test_deleting_or_skipping_tests_always_costs_and_so_does_a_suite_that_cannot_load(passing, data, skips):
    gone = data.draw(st.integers(1, 40 - passing))
    fewer = checked(passing, failing=40 - passing - gone, skipped=gone * skips)
    assert max(score_of(fewer).points, score_of(checked(0, failing=1)).points) < score_of(checked(passing)).points


@given(
    st.sampled_from(["static", "security"]), st.sampled_from(["critical", "high", "medium", "low"]), st.integers(0, 99)
)
def test_each_new_finding_costs_whatever_its_severity(kind, severity, number):
    def points(count):
        return score_of(checked(5, scans=(Scan("mypy", kind, "failed", new_counts={severity: count}),))).points

    assert points(number + 1) < points(number)


@given(st.integers(0, 30), st.integers(1, 30))
def test_of_a_hidden_check_no_score_or_prompt_tells_more_than_that_it_failed(passed, failed):
    def all_told(hidden):
        found = checked(5, hidden_results=(hidden,))
        so_far = [Pass(1, found, score_of(found))]
        warning = decide(replace(TASK, passes=1), so_far, ALL)._replace(action="revise")
        return score_of(found), next_prompt(warning, so_far), analysis_request("Count", [found], so_far)

    assert all_told(replace(result(passed, failed), command="exam", output="secret")) == all_told(result(0, 1))


@pytest.mark.parametrize(
    ("answer", "percent"),
    [
        ("Done.\r\nCONFIDENCE: 85%\r\n", 85),
        ("**Confidence:** 0.7", 70),
        ("CONFIDENCE: 90%\nOn second thoughts:\n`CONFIDENCE: 40`.", 40),
        ("CONFIDENCE: 1%", 1),
        ("CONFIDENCE: <0 to 100>%", None),
        ("CONFIDENCE: 8/10", None),
        ("CONFIDENCE: 10/10", None),
        ("CONFIDENCE: 250%", None),
        ("> CONFIDENCE: 5%", None),
    ],
)
def test_confidence_is_read_from_a_line_of_the_reply(answer, percent):
    assert confidence_in(answer) == percent


@given(st.integers(1, 40), st.data(), st.integers(1, 200))
def test_no_number_of_new_tests_makes_up_for_one_of_the_base(passing, data, added):
    broken = data.draw(st.integers(1, passing))
    worse = checked(passing - broken + added, "b", 40 - passing + broken, own_tests=Tally(added, 0, 0))
    best = replace(checked(passing), verdict="failed", findings=worse.findings)
    assert score_of(worse).points < score_of(best).points
    so_far = [Pass(number, found, score_of(found)) for number, found in enumerate((best, worse), 1)]
    assert better_than_last(so_far) is so_far[0]
