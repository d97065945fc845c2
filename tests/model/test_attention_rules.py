import pytest
from msgspec.structs import replace

from splashdeck.model import attention_rules as rules
from splashdeck.model.attention import SETUP_STOPPED
from splashdeck.model.base import now
from splashdeck.model.controls import Queue, QueuedPrompt
from splashdeck.model.permissions import Policy
from splashdeck.model.preparation import Preparation
from splashdeck.model.problems import Problem
from splashdeck.model.sessions import Reviewed, Session, Worktree
from splashdeck.model.tasks import Contract, Limits, Spent, Task
from splashdeck.model.transcript import Question

AT = now()
IDLE = Session("s", "p", "fake", "Fake", "A title", "/shop", AT, AT, connected=True)
WORKING = replace(IDLE, state="working")
BROKEN = Problem("failed", "It broke.")
TREE = Worktree("/tree", "branch", "/shop", "main")
RUNNING = Task("t", "s", "A title", Contract("Go", "fake", "base", ("true",), Limits(), Policy()), AT, "verifying")


def change(session, given=None, **fields):
    after, circumstances = replace(session, **fields), rules.Circumstances("outcome" in fields, **given or {})
    return replace(after, attention=rules.after_change(session, after, circumstances, AT))


def need(item):
    return item and (item.kind, item.action)


FINISHED = change(WORKING, state="idle", outcome="completed")


@pytest.mark.parametrize(
    ("before", "given", "state", "outcome", "expected"),
    [
        (WORKING, {}, "idle", "completed", ("finished", "review")),
        (WORKING, {}, "idle", "cancelled", ("finished", "review")),
        (replace(IDLE, state="stopping"), {}, "idle", "cancelled", None),
        (WORKING, {}, "failed", "empty", ("failed", "review")),
        (replace(WORKING, connected=False), {}, "failed", "failed", ("failed", "reconnect")),
        (WORKING, {}, "interrupted", "interrupted", ("interrupted", "reconnect")),
        (WORKING, {"queued": True}, "idle", "completed", None),
        (WORKING, {"queued": True}, "failed", "failed", ("failed", "review")),
        (WORKING, {"in_task": True}, "idle", "completed", None),
        (WORKING, {"attended": True}, "idle", "completed", None),
        (WORKING, {"attended": True}, "failed", "failed", None),
        (replace(WORKING, worktree=TREE), {"attended": True}, "idle", "completed", ("finished", "review")),
    ],
)
def test_the_end_of_a_turn_calls_the_user_unless_they_know_or_more_follows(before, given, state, outcome, expected):
    assert need(change(before, given, state=state, outcome=outcome).attention) == expected


@pytest.mark.parametrize("fields", [{"state": "working"}, {"reviewed": Reviewed(AT, None)}])
def test_a_new_turn_or_a_review_clears_finished_work(fields):
    assert change(FINISHED, **fields).attention is None


def test_finished_work_outlasts_its_agent_and_a_reconnect():
    session = FINISHED
    for fields in ({"state": "failed", "connected": False}, {"state": "starting"}, {"state": "idle"}):
        session = change(session, **fields)
        assert session.attention == FINISHED.attention


@pytest.mark.parametrize(("state", "outcome"), [("idle", "completed"), ("failed", "failed"), ("interrupted", None)])
def test_a_dismissed_or_old_session_raises_nothing_by_standing_as_it_is(state, outcome):
    session = replace(IDLE, state=state, outcome=outcome)
    for fields in ({"title": "Another"}, {"connected": False}, {"state": "starting"}, {"state": "idle"}):
        session = change(session, **fields)
        assert session.attention is None


def test_a_failure_offers_a_reconnect_once_the_agent_is_gone_and_ends_with_it():
    failed = change(change(WORKING, state="failed", outcome="failed", problem=BROKEN), connected=False)
    assert (need(failed.attention), failed.attention.text) == (("failed", "reconnect"), "It broke.")
    assert change(failed, state="starting").attention is None


def test_a_request_stands_only_while_it_waits():
    asked = replace(WORKING, attention=rules.after_request(WORKING, Question(4, "Which?\nOr why?"), AT))
    assert (asked.attention.kind, asked.attention.text, asked.attention.entry) == ("question", "Which?", 4)
    assert change(asked, {"asking": True}, state="waiting").attention == asked.attention
    assert rules.after_request(asked, None, AT) is None
    assert need(change(asked, state="interrupted", outcome="interrupted").attention) == ("interrupted", "reconnect")


@pytest.mark.parametrize(
    ("preparation", "expected"),
    [
        (Preparation("untrusted"), ("untrusted", "answer")),
        (Preparation("failed", BROKEN), ("setup", "recheck")),
        (Preparation("failed", SETUP_STOPPED), None),
    ],
)
def test_setup_calls_the_user_until_it_is_settled(preparation, expected):
    session = change(IDLE, preparation=preparation)
    assert need(session.attention) == expected
    assert change(session, preparation=Preparation("skipped")).attention is None


def test_a_queued_prompt_that_cannot_follow_its_turn_calls_the_user():
    flowing = Queue((QueuedPrompt("q", "Next"),))
    held = replace(flowing, held="It could not be sent.")
    assert need(rules.after_queue(IDLE, flowing, held, AT)) == ("blocked", "review")
    assert rules.after_queue(WORKING, flowing, held, AT) is None


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"state": "working"}, None),
        ({"state": "cancelled", "problem": BROKEN}, None),
        ({"state": "finished", "verdict": "passed"}, ("finished", "review")),
        ({"state": "finished", "verdict": "failed"}, ("checks", "recheck")),
        ({"state": "finished", "verdict": "passed", "problem": BROKEN}, ("blocked", "review")),
        ({"state": "blocked", "problem": BROKEN}, ("blocked", "review")),
        ({"state": "failed", "problem": BROKEN}, ("failed", "review")),
        ({"state": "interrupted", "problem": BROKEN}, ("interrupted", "resume")),
        ({"state": "interrupted", "race": "r"}, ("interrupted", "review")),
        (
            {"state": "interrupted", "contract": replace(RUNNING.contract, limits=Limits(passes=0))},
            ("interrupted", "recheck"),
        ),
        ({"state": "interrupted", "spent": Spent(seconds=Limits().seconds)}, ("interrupted", "recheck")),
    ],
)
def test_a_task_calls_the_user_once_when_it_ends(fields, expected):
    task = replace(RUNNING, **fields)
    assert need(rules.after_task(IDLE, RUNNING, task, AT)) == expected
    assert rules.after_task(IDLE, task, replace(task, stale=True, verdict="unverified"), AT) is None


@pytest.mark.parametrize(("on_pass", "lands"), [("wait", False), ("land", True), ("land_and_keep", True)])
def test_an_item_says_whether_its_resume_lands_the_work(on_pass, lands):
    assert rules.after_task(IDLE, RUNNING, replace(RUNNING, state="interrupted", on_pass=on_pass), AT).lands is lands
