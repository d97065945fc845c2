import pytest
from msgspec.structs import replace

from splashdeck.model.modes import standing_mode, turn_mode
from splashdeck.model.permissions import Policy
from splashdeck.system.catalogue import built_in

ASKS, WRITES = "read-only", "workspace-write"
BOXED = replace(built_in()["codex"], usual_mode=WRITES)
WORKER = Policy("edit", ask=False, in_sandbox="all")


@pytest.mark.parametrize(
    ("policy", "picked", "confined", "mode"),
    [
        (Policy(), None, False, None),
        (Policy(strict=True), None, False, ASKS),
        (Policy(ask=False), WRITES, False, ASKS),
        (Policy(ask=False), "external", True, ASKS),
        (Policy("edit"), None, False, ASKS),
        (Policy("edit"), WRITES, False, None),
        (Policy("all"), None, False, None),
        (WORKER, None, False, ASKS),
        (WORKER, None, True, "external"),
        (WORKER, ASKS, True, None),
        (Policy(), None, True, ASKS),
    ],
)
def test_a_turn_gets_no_more_from_the_agents_sandbox_than_from_its_policy(policy, picked, confined, mode):
    assert turn_mode(BOXED, policy, picked, confined=confined) == mode


def test_allow_none_does_not_take_our_agent_out_of_read_only():
    def mode(usual, picked):
        return turn_mode(replace(built_in()["builtin"], usual_mode=usual), Policy(ask=False), picked, confined=False)

    assert [mode("read-only", None), mode("auto", "read-only")] == ["read-only"] * 2
    assert [mode("auto", None), mode("read-only", "auto")] == ["ask"] * 2


def test_an_agent_with_no_such_sandbox_keeps_its_mode_outside_ours():
    adapter = built_in()["codex-acp"]
    assert turn_mode(adapter, Policy(ask=False), None, confined=False) is None
    assert turn_mode(adapter, WORKER, None, confined=True) == "agent-full-access"
    assert standing_mode(adapter, "agent", "agent", wary=False) is None


@pytest.mark.parametrize(
    ("picked", "shown", "wary", "mode"),
    [
        (None, None, False, WRITES),
        (None, WRITES, False, WRITES),
        (None, ASKS, False, ASKS),
        (None, None, True, ASKS),
        (WRITES, ASKS, True, WRITES),
        ("agent-full-access", "agent-full-access", False, ASKS),
        ("external", "external", False, ASKS),
    ],
)
def test_a_stored_session_never_opens_looser_than_it_was_left_or_with_full_access(picked, shown, wary, mode):
    assert standing_mode(BOXED, picked, shown, wary=wary) == mode
