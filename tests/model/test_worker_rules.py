import contextlib
import random
import subprocess
from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from splashdeck.engines.acp.account import account_of
from splashdeck.model import exam
from splashdeck.model.accounts import Account
from splashdeck.model.agents import Agent
from splashdeck.model.controls import RateLimit
from splashdeck.model.problems import DeckError
from splashdeck.model.settings import TaskSettings
from splashdeck.model.tasks import AskedLimits
from splashdeck.model.worker_rules import KEPT, Sighting, judge, require_channel, unstarted, with_result
from splashdeck.model.workers import Binding, Qualification
from tests.support.workers import SOLUTION

AT, HOUR = datetime(2031, 1, 1, tzinfo=UTC), timedelta(hours=1)
AGENT = Agent("one", "One", ("one",), sign_in="one login")
ENABLED = replace(AGENT, billing="any")
BINDING = Binding("one", "place", "1.0", "someone", "small")
PASSED = Qualification(BINDING, AT - 50_000 * HOUR, True, "")


def plan(*used, credits=False, resets=AT + HOUR):
    limits = tuple(RateLimit(f"plan/{n}", f"Limit {n}", share, resets) for n, share in enumerate(used))
    return Account(True, "subscription", "Plus", "someone", limits or None, credits)


def judged(account, agent=AGENT, *, binding=BINDING, results=(PASSED,), withheld=()):
    return judge(agent, Sighting(binding, account, withheld), results, 0.05, AT)


@pytest.mark.parametrize(
    ("account", "by_default", "if_enabled"),
    [
        (plan(0.4, 0.94), "subscription", "subscription"),
        (plan(0.4, 0.95), "exhausted", "exhausted"),
        (plan(1, resets=AT - HOUR), "subscription", "subscription"),
        (plan(0.1, credits=True), "paid", "login"),
        (plan(1, credits=True), "paid", "login"),
        (plan(0.1, credits=None), "unknown", "login"),
        (plan(), "unknown", "login"),
        (plan(None), "unknown", "login"),
        (Account(True, "api_key"), "paid", "enabled"),
        (Account(), "unknown", "enabled"),
        (Account(False), "signed_out", "signed_out"),
    ],
)
def test_only_an_included_plan_with_quota_or_an_enabled_channel_is_eligible(account, by_default, if_enabled):
    for agent, expected in ((AGENT, by_default), (ENABLED, if_enabled)):
        profile = judged(account, agent)
        assert (profile.channel or profile.state) == expected
        assert (profile.state == "ready") == bool(profile.channel) == (not profile.fix)


def test_a_key_with_no_login_is_named_as_what_would_pay():
    profile = judged(Account(False), withheld=("ONE_KEY",))
    assert (profile.state, profile.reason, profile.fix) == (
        "paid",
        "It has no login, and ONE_KEY would be billed for each use.",
        'Sign in to a subscription (one login), or set billing = "any" under [agents.one] in config.toml.',
    )


def test_a_worker_is_back_when_the_last_of_its_used_up_limits_resets():
    limits = (RateLimit("p/a", "Soon", None, AT + HOUR, True), RateLimit("p/b", "Late", 1, AT + 9 * HOUR, True))
    profile = judged(replace(plan(), limits=limits))
    assert (profile.reason, profile.quota_left, profile.resets) == ("Its quota is used up (Late).", 0, AT + 9 * HOUR)


@pytest.mark.parametrize("part", ["installation", "version", "account", "model"])
def test_a_qualification_holds_for_its_own_binding_alone(part):
    other = replace(BINDING, **{part: "new"})
    changed = judged(plan(0.1), binding=other)
    assert (changed.state, f"its {part} has changed" in changed.reason) == ("changed", True)
    results = with_result([PASSED], Qualification(other, AT, False, "It gave up."))
    assert judged(plan(0.1), binding=other, results=results).reason == "It failed its qualification. It gave up."
    assert judged(plan(0.1), results=results).state == "ready"


def test_the_latest_result_for_a_binding_counts_and_few_are_kept():
    results = with_result([PASSED], replace(PASSED, passed=False))
    assert (unstarted(AGENT, results).state, unstarted(AGENT, [PASSED])) == ("unqualified", None)
    for number in range(2 * KEPT):
        results = with_result(results, replace(PASSED, binding=replace(BINDING, version=str(number))))
    assert [int(each.binding.version) for each in results] == list(range(KEPT, 2 * KEPT))


@pytest.mark.parametrize(
    ("agent", "channel", "account", "starts"),
    [
        (AGENT, "subscription", plan(0.99), True),
        (AGENT, "subscription", plan(0.1, credits=True), False),
        (AGENT, "subscription", plan(), False),
        (AGENT, "subscription", Account(True), False),
        (ENABLED, "login", plan(credits=True), True),
        (ENABLED, "login", Account(True, "api_key"), False),
        (AGENT, "login", plan(0.1, credits=True), False),
        (AGENT, "enabled", Account(True, "api_key"), False),
        (AGENT, None, Account(), True),
        (AGENT, None, plan(0.1, credits=True), True),
        (AGENT, None, plan(), False),
        (AGENT, None, Account(True), False),
        (AGENT, None, Account(True, "api_key"), False),
    ],
)
def test_each_start_must_find_the_channel_that_was_chosen(agent, channel, account, starts):
    with contextlib.nullcontext() if starts else pytest.raises(DeckError, match="was sent nothing"):
        require_channel(agent, channel, account)


@pytest.mark.parametrize(
    ("pool", "state", "spends"),
    [
        ("extra_usage", "unavailable", False),
        ("extra_usage", "exhausted", True),
        ("credits", "exhausted", False),
        ("credits", "available", True),
        ("credits", "something new", None),
    ],
)
def test_an_adapters_pool_of_credits_is_no_part_of_the_plans_quota(pool, state, spends):
    meters = [{"meterId": "month", "usedPercent": 100}]
    pools = [{"poolId": "plan", "meters": meters}, {"poolId": pool, "state": state, "meters": meters}]
    account = account_of(None, None, {"pools": pools})
    assert ([limit.id for limit in account.limits], account.spends_credits) == (["plan/month"], spends)


def test_the_hidden_check_takes_this_exams_answer_however_its_lines_end_and_no_other(tmp_path):
    def passes(paper, work):
        return subprocess.run(["sh", "-c", f"{work}; {paper.hidden_check}"], cwd=tmp_path).returncode == 0

    first, second = (exam.new_exam(random.Random(seed)) for seed in (1, 2))
    (tmp_path / exam.DATA).write_text(first.data)
    assert passes(first, SOLUTION)
    assert passes(first, f"sed -i 's/$/\\r/' {exam.ANSWER}")
    assert not passes(second, "true")
    assert not passes(first, f"sort -r -o {exam.ANSWER} {exam.ANSWER}")
    assert exam.exam_limits(TaskSettings(max_passes=1, max_seconds=900)) == AskedLimits(1, 300)
