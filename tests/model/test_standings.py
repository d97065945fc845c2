from datetime import timedelta
from typing import get_args

import pytest
from msgspec.structs import replace

from splashdeck.model import statuses
from splashdeck.model.archive import Archived
from splashdeck.model.attention import Need
from splashdeck.model.base import now
from splashdeck.model.checks import Verdict, Verification
from splashdeck.model.github.items import ItemName, PullHead
from splashdeck.model.landings import Landed, Queued, Refusal
from splashdeck.model.limits import UsageLimit
from splashdeck.model.permissions import Policy
from splashdeck.model.plans import Blueprint, Concern, Critique, NodeState, Revision, WorkPlan
from splashdeck.model.problems import Problem
from splashdeck.model.races import Race, RaceState
from splashdeck.model.sessions import Session, Worktree
from splashdeck.model.stages import Fact, Pipeline
from splashdeck.model.standings import own_checks, plan_standing, race_standing, session_standing, task_standing
from splashdeck.model.tasks import Contract, Limits, Task

AT = now()
TREE = Worktree("/tree", "branch", "/shop", "main")
SESSION = Session("s", "p", "fake", "Fake", "Paint", "/tree", AT, AT, worktree=TREE, task="t")
CONTRACT = Contract("Paint", "fake", "base", ("true",), Limits(), Policy())
CHECKED = Verification(AT, "base", "tree", ("a.txt",), "passed", "It passed.")
PASSED = Task("t", "s", "Paint", CONTRACT, AT, "finished", "passed", verification=CHECKED)
LANDED = replace(PASSED, state="applied", landing=Landed(AT, "main", "commit", "tree", "Ada", False))
CONFLICT = Refusal(AT, "conflict", Problem("refused", "It conflicts."))
PLAN = WorkPlan("t", "p", "/shop", AT, "finished")
WHOLE = replace(PASSED, plan="t")


def offered(task, session=SESSION, plan=None, rivals=()):
    """The primary act is in capitals."""
    standing = task_standing(task, session, plan, rivals)
    assert standing.primary in (None, *standing.acts)
    return " ".join(act.upper() if act == standing.primary else act for act in standing.acts)


def test_every_state_has_a_status_and_every_status_a_look():
    tables = [statuses.LOOKS, statuses.OF_NEED, statuses.OF_NODE, statuses.OF_RACE, statuses.OF_VERDICT]
    kinds = [statuses.Status, Need, NodeState, RaceState, Verdict]
    assert [set(table) for table in tables] == [set(get_args(kind)) for kind in kinds]


@pytest.mark.parametrize(
    ("fields", "status", "acts"),
    [
        ({}, "passed", "verify LAND"),
        ({"verdict": "suspect"}, "suspect", "verify land"),
        ({"verdict": "failed"}, "checks_failed", "verify"),
        ({"verdict": "unverified", "stale": True}, "unverified", "verify"),
        ({"state": "working"}, "working", "cancel"),
        ({"queued": Queued("merging", "")}, "landing", "cancel"),
        ({"state": "cancelled", "verdict": "unverified"}, "cancelled", "RESUME verify"),
        ({"state": "interrupted"}, "interrupted", "resume verify LAND"),
        ({"refusal": CONFLICT}, "passed", "verify send_back land"),
        ({"refusal": replace(CONFLICT, cause="hook")}, "passed", "verify land"),
        ({"state": "applied", "landing": LANDED.landing}, "applied", "undo"),
        ({"id": "earlier"}, "passed", ""),
    ],
)
def test_a_task_is_offered_what_it_can_take_and_at_most_one_act_is_put_forward(fields, status, acts):
    task = replace(PASSED, **fields)
    assert (task_standing(task, SESSION).status, offered(task)) == (status, acts)


def test_work_that_goes_another_way_is_not_offered_a_landing_or_its_undo():
    head = PullHead(ItemName("ada/shop", 1, "pull"), "commit", "fix", "ada/shop", "origin", False)
    for task, worktree, acts, words in [
        (PASSED, None, "verify", "in place"),
        (PASSED, replace(TREE, target=None, pull=head), "verify", "by a push"),
        (LANDED, replace(TREE, joins=True), "", "joined its plan"),
    ]:
        session = replace(SESSION, worktree=worktree)
        assert (offered(task, session), words in task_standing(task, session).instead) == (acts, True)


def test_a_race_is_open_until_one_of_its_attempts_has_landed():
    mine, rival = replace(PASSED, race="r"), replace(PASSED, id="u", race="r")
    assert offered(mine, rivals=[rival]) == "pick verify LAND"
    assert offered(mine, rivals=[replace(rival, landing=LANDED.landing)]) == "verify"


def test_a_race_that_was_cut_off_can_go_on_unless_an_attempt_has_landed():
    cases = [("judging", PASSED), ("interrupted", PASSED), ("interrupted", LANDED), ("finished", PASSED)]
    acts = [race_standing(Race("r", AT, (), state), [task]).acts for state, task in cases]
    assert acts == [("cancel",), ("resume",), (), ()]


def test_a_plans_whole_waits_for_its_run_and_for_all_its_tasks():
    assert offered(WHOLE, plan=replace(PLAN, state="verifying")) == "cancel"
    assert offered(replace(WHOLE, incomplete=True), plan=PLAN) == "RESUME"
    assert offered(replace(WHOLE, verdict="failed"), plan=PLAN) == "RESUME verify"
    assert offered(WHOLE, plan=PLAN) == "verify LAND"


@pytest.mark.parametrize(
    ("fields", "asked"),
    [
        ({}, None),
        ({"checks": ()}, "needed"),
        ({"checks": (), "hidden": ("true",)}, None),
        ({"checks": (), "pipeline": Pipeline("light", facts=(Fact("It is green", "grep green a.txt"),))}, None),
        ({"drafted": ("true",)}, "wanted"),
        ({"drafted": ("true",), "checks": ("true", "pytest")}, None),
    ],
)
def test_the_user_is_asked_for_checks_only_where_those_of_the_task_can_prove_nothing(fields, asked):
    assert own_checks(replace(PASSED, verdict="unverified", contract=replace(CONTRACT, **fields))) == asked


@pytest.mark.parametrize(
    ("severities", "design", "primary"),
    [
        (["low"], "d", "approve"),
        (["low", "high"], "d", "revise"),
        (["critical"], None, "edit"),
        (None, "d", "critique"),
    ],
)
def test_approval_is_put_forward_only_while_nothing_objects(severities, design, primary):
    critique = severities and Critique("fake", "Read.", tuple(Concern(one, "security", "Hm") for one in severities))
    plan = replace(
        PLAN, state="review", design=design, revisions=(Revision(1, AT, Blueprint("Go", ()), critique=critique),)
    )
    standing = plan_standing(plan, None)
    assert (standing.primary, standing.objection is None) == (primary, primary == "approve")
    assert {primary, "approve"} <= set(standing.acts)
    assert plan_standing(replace(plan, state="critiquing"), None).acts == ("cancel",)
    assert plan_standing(replace(plan, state="cancelled"), None).acts == ()


@pytest.mark.parametrize(
    ("fields", "task", "status"),
    [
        ({}, None, "idle"),
        ({}, PASSED, "passed"),
        ({"state": "waiting"}, PASSED, "waiting"),
        ({"archived": Archived(AT)}, LANDED, "archived"),
        ({"updated": AT + timedelta(1)}, PASSED, "passed"),
        ({"updated": AT + timedelta(1)}, LANDED, "idle"),
        ({"updated": AT + timedelta(1), "outcome": "cancelled"}, PASSED, "cancelled"),
        ({"updated": AT + timedelta(1)}, replace(LANDED, queued=Queued("undoing", "")), "undoing"),
    ],
)
def test_a_session_shows_its_task_unless_it_has_something_newer_to_tell(fields, task, status):
    assert statuses.session_status(replace(SESSION, **fields), task) == status


def test_a_resume_after_a_limit_lands_only_a_task_that_was_cut_off_and_was_to_land():
    limited = replace(SESSION, limit=UsageLimit(AT, Policy()))
    task = replace(PASSED, state="failed", owed="Paint", on_pass="land")
    others = [None, replace(task, on_pass="wait"), replace(task, owed=""), replace(task, plan="t")]
    assert [session_standing(limited, each).resume_lands for each in (task, *others)] == [True, *[False] * 4]


def test_work_that_the_user_archived_is_restored_first_and_what_was_tidied_away_comes_back_by_itself():
    sessions = [replace(SESSION, archived=Archived(AT, tidied=tidied)) for tidied in (False, True)]
    assert [offered(PASSED, session) for session in sessions] == ["restore", "verify LAND"]
