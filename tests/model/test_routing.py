"""The ranking, the results that it rests on, and the policy."""

import random

import msgspec
import pytest
from msgspec.structs import replace

from splashdeck.model.base import now
from splashdeck.model.checks import Verification
from splashdeck.model.evidence import Accounted, Agreed, Attempted, Escalated, Halted
from splashdeck.model.landings import Undone
from splashdeck.model.permissions import Policy
from splashdeck.model.policy import Layer, in_force
from splashdeck.model.routes import Former
from splashdeck.model.routing import History, rank
from splashdeck.model.settings import Settings
from splashdeck.model.tasks import Contract, Limits, Spent
from splashdeck.model.track_records import Result, interval, results_in
from splashdeck.model.workers import Profile

AT = now()


def worker(id, quota=0.8, state="ready", channel="subscription"):
    return Profile(id, id, state, "Because.", channel=channel, quota_left=quota)


def results(passed, of, project="here", **figures):
    return [Result("", project, number < passed, **figures) for number in range(of)]


def order(profiles, given=(), **by_agent):
    return "".join(each.profile.agent for each in rank(profiles, History(by_agent, given), "here"))


def test_a_long_good_record_beats_a_lucky_start_and_a_newcomer_beats_a_bad_record():
    profiles, slow = [worker(id) for id in "abcd"], results(45, 50, seconds=9000, cost=90)
    assert order(profiles, a=results(1, 1, seconds=1, cost=0.01), b=slow, c=results(2, 10)) == "badc"


def test_this_projects_results_weigh_more_and_then_quota_time_and_cost_tell():
    pair = [worker("a"), worker("b")]
    assert order(pair, a=results(2, 10) + results(10, 10, "other"), b=results(10, 10) + results(2, 10, "other")) == "ba"
    assert order(pair, a=results(8, 10, seconds=60), b=results(8, 10, seconds=30)) == "ba"
    assert order(pair, a=results(8, 10, cost=2), b=results(8, 10, cost=1)) == "ba"
    assert order(pair, a=results(8, 10, cost=200, currency="JPY"), b=results(8, 10, cost=1, currency="USD")) == "ab"
    assert order([worker("a", None, channel="enabled"), worker("b")]) == "ba"
    first, second = rank([worker("a", 0.1), worker("b")], History({"a": results(9, 10), "b": results(7, 10)}), "here")
    assert (first.profile.agent, second.reason) == (
        "b",
        "It passed 9 of 10 in this project. Score 0.50: an expected pass rate of 83%, "
        "less 40% for having 10% of its quota left.",
    )


def test_newcomers_share_one_task_in_five_until_they_have_a_record_and_the_best_then_leads():
    profiles = [worker("a"), worker("b"), worker("c"), worker("d", 0.1), worker("e", None, channel="enabled")]
    record, given = {"a": results(40, 50), "b": [], "c": []}, ["a"] * 50
    for _ in range(60):
        given.insert(0, chosen := order(profiles, given, **record)[0])
        record[chosen].insert(0, Result(chosen, "here", passed=chosen == "c" or (chosen == "a" and len(given) % 4 > 0)))
    turns = "".join(reversed(given[:60]))
    assert (turns[:20], turns[-20:]) == ("baaaacaaaa" * 2, "c" * 20)
    assert (turns.count("b"), set(turns)) == (5, set("abc"))


@pytest.mark.parametrize("seed", range(3))
def test_a_ranking_is_whole_deterministic_and_monotonic(seed):
    chance = random.Random(seed)
    for _ in range(100):
        states = ("ready", "ready", "ready", "paid", "exhausted")
        profiles = [worker(id, chance.choice([None, chance.random()]), chance.choice(states)) for id in "abcde"]
        record = {
            id: results(
                chance.randint(0, of), of, chance.choice(["here", "other"]), seconds=chance.choice([None, 5, 50])
            )
            for id in "abcde"
            for of in [chance.choice([0, 1, 4, 20])]
        }
        history = History(record, chance.choices("abcde", k=6))
        ranked = rank(profiles, history, "here")
        assert ranked == rank(chance.sample(profiles, 5), history, "here")
        assert sorted(each.profile.agent for each in ranked) == list("abcde")
        assert [each.eligible for each in ranked] == sorted((one.state == "ready" for one in profiles), reverse=True)
        assert all(each.reason and each.eligible == (each.profile.state == "ready") for each in ranked)
        place = order(profiles, **record).index("a")
        assert order(profiles, **record | {"a": results(1, 1) + record["a"]}).index("a") <= place
        assert order(profiles, **record | {"a": results(0, 1) + record["a"]}).index("a") >= place
        assert order([replace(profiles[0], quota_left=1), *profiles[1:]], **record).index("a") <= place


def test_the_interval_is_wilsons():
    assert [interval(*each) for each in ((0, 0), (1, 1), (0, 10), (45, 50))] == [
        (0, 1),
        (0.2065, 1),
        (0, 0.2775),
        (0.7864, 0.9565),
    ]


def checked(verdict, changed=("a.txt",)):
    return Verification(AT, "base", "tree", changed, verdict, "")


def moved(cause):
    return Escalated(AT, Former("a", "first", AT, cause, ""), "b", "second", Spent(10, cost=1))


AGREED = Agreed(AT, Contract("Do it", "a", "base", ("true",), Limits(), Policy()))
DONE, CUT = Attempted(AT, 1, "completed", 0, ()), Attempted(AT, 1, "failed", 0, ())
OVER = Accounted(AT, 1, Spent(30, cost=4), Limits(), "advisory", "advisory")
FAILED, PASSED = checked("failed"), checked("passed")


@pytest.mark.parametrize(
    ("evidence", "expected"),
    [
        ([DONE, FAILED, DONE, PASSED, OVER], {"a": True}),
        ([DONE, FAILED, DONE, OVER], {"a": False}),
        ([DONE, checked("suspect"), OVER], {"a": False}),
        ([DONE, checked("unverified", ()), OVER], {"a": False}),
        ([DONE, checked("unverified"), OVER], {}),
        ([DONE, OVER, Halted(AT, "gave_up", "")], {"a": False}),
        ([CUT, OVER, Halted(AT, "failed", "It crashed.", by_agent=True)], {"a": False}),
        ([DONE, FAILED, CUT, OVER, Halted(AT, "failed", "A usage limit.")], {}),
        ([DONE, FAILED, OVER, Halted(AT, "cancelled", "")], {}),
        ([DONE, FAILED, Halted(AT, "interrupted", "")], {}),
        ([OVER, Halted(AT, "blocked", "It is not installed.")], {}),
        ([DONE, Halted(AT, "interrupted", ""), PASSED, OVER], {"a": True}),
        ([DONE, FAILED, OVER, PASSED], {"a": False}),
        ([DONE, PASSED, OVER, FAILED], {"a": True}),
        ([DONE, PASSED, OVER, Undone(AT, "main", "commit", None)], {"a": False}),
        ([DONE, FAILED, moved("failed"), DONE, PASSED, OVER], {"a": False, "b": True}),
        ([DONE, FAILED, CUT, moved("limit"), DONE, PASSED, OVER], {"b": True}),
    ],
)
def test_only_what_a_worker_did_itself_counts_for_or_against_it(evidence, expected):
    assert {one.agent: one.passed for one in results_in([AGREED, *evidence], "here")} == expected


def test_each_worker_is_charged_its_own_time_and_cost_and_unchecked_work_says_nothing():
    evidence = [DONE, FAILED, moved("failed"), DONE, PASSED, OVER]
    assert [(one.seconds, one.cost) for one in results_in([AGREED, *evidence], "here")] == [(10, 1), (20, 3)]
    assert results_in([Agreed(AT, replace(AGREED.contract, checks=())), *evidence], "here") == ()


def test_no_project_can_loosen_any_setting():
    chance = random.Random(1)

    def written():
        routing = {name: chance.randint(1, 3) for name in ("escalations", "escalate_after", "max_depth")}
        routing |= {"reserve": chance.random() / 2, "workers": chance.sample("abc", chance.randint(0, 3))}
        tasks = {name: chance.randint(1, 9) for name in Settings().tasks.__struct_fields__}
        tables = {"routing": routing, "tasks": tasks}
        return {table: {k: v for k, v in keys.items() if chance.random() < 0.6} for table, keys in tables.items()}

    for _ in range(200):
        user, projects = written(), [Layer(name, written()) for name in ("top", "inner")]
        settings = msgspec.convert(user, Settings)
        before, after = (in_force(settings, Layer("user", user), layers) for layers in ([], projects))
        for own, held in zip(before.settings, after.settings, strict=True):
            assert (held.source == "project") == (held.value != own.value)
            if own.name == "tasks.at_once":
                assert held == own
            elif own.name in ("routing.reserve", "routing.escalate_after"):
                assert held.value >= own.value
            elif isinstance(own.value, tuple):
                assert set(held.value) <= set(own.value)
            elif own.value is not None:
                assert held.value <= own.value
