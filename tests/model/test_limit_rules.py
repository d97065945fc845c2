import time
from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from splashdeck.engines.acp.quota import limit_reached
from splashdeck.engines.codex.line import turn_error
from splashdeck.model.agents import Agent
from splashdeck.model.archive import Archived
from splashdeck.model.controls import Controls, RateLimit, Usage
from splashdeck.model.limit_rules import MARGIN, at_limit, read_time, resume_time, standing_limit
from splashdeck.model.limits import UsageLimit
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import DeckError
from splashdeck.model.sessions import Session, Span
from splashdeck.system.jsonrpc import RemoteError

AT = datetime(2027, 3, 27, 12, tzinfo=UTC)
HOUR = timedelta(hours=1)
SESSION = Session("s", "p", "fake", "Fake", "A title", "/shop", AT, AT, limit=UsageLimit(AT + HOUR, Policy()))
BUSY = "API Error: Server is temporarily limiting requests (not your usage limit)"


@pytest.fixture
def berlin(monkeypatch):
    """Summer time begins there in the night after `AT`."""
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


def resets(error, *meters):
    controls = Controls(usage=Usage(limits=tuple(RateLimit(id, "", 1, at, exceeded=True) for id, at in meters)))
    return at_limit(limit_reached("Fake", error), SESSION, controls, Policy(), AT)[1].resets


@pytest.mark.parametrize(
    ("code", "message", "data", "reached"),
    [
        (-32003, "Quota exceeded. Check your plan and billing details.", None, True),
        (-32603, "Internal error: You've hit your 5-hour limit", {"errorKind": "rate_limit"}, True),
        (-32603, "Internal error: Credit balance is too low", {"errorKind": "billing_error"}, True),
        (-32003, "New words", {"errorKind": "rate_limit", "resetsAt": "2027-03-27T13:00:00.000Z"}, True),
        (-32003, BUSY, {"errorKind": "rate_limit", "rateLimit": {"status": "rejected"}}, False),
        (-32603, f"Internal error: {BUSY}", {"errorKind": "rate_limit"}, False),
        (-32603, "Internal error: API Error: 529 Overloaded", {"errorKind": "server_error"}, False),
        (-32603, "exceeded retry limit, last status: 429 Too Many Requests", "odd", False),
    ],
)
def test_a_used_up_allowance_is_told_from_a_passing_refusal(code, message, data, reached):
    assert (limit_reached("Fake", RemoteError(code, message, data)) is not None) == reached


def test_an_empty_balance_has_no_reset_to_wait_for_whatever_the_meters_say():
    controls = Controls(usage=Usage(limits=(RateLimit("plan/day", "", 1, AT + HOUR, exceeded=True),)))
    claude = limit_reached("Fake", RemoteError(-32603, "Credit balance is too low", {"errorKind": "billing_error"}))
    unpaid = {"codexErrorInfo": "usageLimitExceeded", "message": "Quota exceeded. Check your plan and billing details."}
    for error in (claude, turn_error(Agent("fake", "Fake", ()), unpaid)):
        problem, limit = at_limit(error, SESSION, controls, Policy(), AT)
        assert (problem.message, limit.resets, limit.unpaid) == ("Fake is out of credit.", None, True)
        assert problem.hint.startswith("Waiting will not help")


def test_the_reset_is_the_errors_then_the_meters_then_the_sentences(berlin):
    worded = "You have hit your usage limit. Try again at Mar 29th, 2027 12:13 AM."
    assert resets(RemoteError(-32003, worded)) == datetime(2027, 3, 28, 22, 14, tzinfo=UTC)
    meters = (("plan/day", AT + HOUR), ("plan/week", AT + 3 * HOUR), ("extra/month", AT + 99 * HOUR), ("old/day", AT))
    assert resets(RemoteError(-32003, worded), *meters) == AT + 3 * HOUR
    assert resets(RemoteError(-32003, worded, {"resetsAt": "2027-03-27T14:00:00Z"}), *meters) == AT + 2 * HOUR
    for useless in ("2027-03-27T11:00:00Z", "9999-12-31T23:59:59-23:00", "soon", 5):
        assert resets(RemoteError(-32003, "Try again at Feb 31st, 2027 1:00 PM", {"resetsAt": useless})) is None


def test_a_time_is_read_as_users_type_it(berlin):
    hours = {"now": 0, "2h": 2, "+1h 30min": 1.5, "1d": 24, "15:30": 2.5, "3 PM": 2, "12am": 11, "13:00": 0}
    hours |= {"9:00": 19, "2027-03-27T16:00": 3, "2027-03-27 16:00Z": 4}
    assert {text: (read_time(text, AT) - AT) / HOUR for text in hours} == hours
    for text in ("", "15", "25:00", "13pm", "tomorrow", "-2h", "0001-01-01"):
        with pytest.raises(DeckError, match="is not a time"):
            read_time(text, AT)


def test_a_resume_comes_just_after_the_reset_or_at_a_time_to_come():
    limit = SESSION.limit
    assert resume_time(limit, None, AT) == AT + HOUR + MARGIN
    assert resume_time(limit, None, AT + 2 * HOUR) == AT + 2 * HOUR
    for wanted, why in ((None, "did not say"), (AT - HOUR, "has passed"), (AT + 9999 * HOUR, "days away")):
        with pytest.raises(DeckError, match=why):
            resume_time(replace(limit, resets=None), wanted, AT)


def test_a_limit_outlasts_a_reconnect_but_no_turn_rewind_or_archiving():
    for change in ({"state": "starting"}, {"connected": True}, {"title": "New"}):
        assert standing_limit(SESSION, replace(SESSION, **change)) == SESSION.limit
    for change in ({"state": "working"}, {"set_aside": (Span(1, 2),)}, {"archived": Archived(AT)}):
        assert standing_limit(SESSION, replace(SESSION, **change)) is None
