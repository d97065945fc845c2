from datetime import timedelta

from splashdeck.model.base import now
from splashdeck.model.controls import Controls, Option, RateLimit, Usage
from splashdeck.model.places import Checkout
from splashdeck.model.sessions import Session
from splashdeck.model.statuses import session_status
from splashdeck.tui.session.status import facts_of, fitted, of_others

OPTIONS = (
    Option("model", "Model", "model", "gpt-5.1-codex-max", ()),
    Option("effort", "Effort", "effort", "high", ()),
    Option("approval_policy", "Approvals", "other", "on-request", ()),
    Option("sandbox", "Sandbox", "mode", "workspace-write", ()),
)


def drawn(width, used=0.31):
    begun = now() - timedelta(hours=1, minutes=2)
    session = Session("id", "p", "codex", "Codex", "", "/", begun, begun, state="working")
    limits = (RateLimit("a", "5 hours", used), RateLimit("b", "Old", 1, now() - timedelta(hours=1)))
    controls = Controls(OPTIONS, usage=Usage(46, 200, 0.12, "USD", limits))
    facts = facts_of(session, session_status(session, None), controls, Checkout("splashdeck/直す\x1b", 3))
    return fitted(facts, of_others(2, 1), width)


def test_the_status_line_gives_way_by_priority():
    assert {width: " ".join(drawn(width).plain.split()) for width in (200, 118, 78, 40)} == {
        200: "Working 1h 02m · splashdeck/直す␛ · 3 changed · gpt-5.1-codex-max high · workspace-write"
        " · 77% context left · 5 hours 31% used · $0.12 2 others working · 1 needs you (Ctrl+N)",
        118: "Working 1h 02m · 直す␛ ±3 · gpt-5.1-codex-m… · workspace-write · 77% left · 5h 31% · $0.12"
        " +2 working · 1 needs you",
        78: "Working 1h 02m · 直す␛ ±3 · gpt-5.1-codex-m… · workspace-write 1 needs you",
        40: "Working 1h 02m 1 needs you",
    }
    assert [width for width in range(14, 220) if drawn(width).cell_len != width] == []


def test_an_allowance_that_is_nearly_used_up_stays_in_view():
    assert "5h 95%" in drawn(60, used=0.95).plain
