import pytest

from splashdeck.model.base import now
from splashdeck.model.commit_messages import landing_message, proposal
from splashdeck.model.permissions import Policy
from splashdeck.model.tasks import Contract, Limits, Task

LONG = "Accept ISO dates in the importer and in the exporter, e.g. In the forms that our customers send"


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ("Make it green.", "Make it green"),
        ("## Fix the importer\r\n\r\n    keep   this\r\n", "Fix the importer\n\n    keep   this"),
        (
            "Accept ISO dates in the importer. They come from the new supplier, who will not change.",
            "Accept ISO dates in the importer\n\nThey come from the new supplier, who will not change.",
        ),
        (LONG, f"{LONG[:71]}…\n\n{LONG[:71]}\n{LONG[72:]}"),
        ("字" * 80, f"{'字' * 71}…\n\n{'字' * 80}"),
    ],
)
def test_a_request_gives_a_subject_and_a_body_with_the_rest(request_, message):
    assert proposal(request_) == message


def test_a_pasted_log_does_not_become_the_commit():
    assert len(proposal("Fix this:\n" + "a line of a log\n" * 10_000)) < 4100


def test_trailers_join_the_users_own_and_name_no_hidden_check():
    contract = Contract("Go", "fake", "0", ("make\n test",), Limits(), Policy(), hidden=("/secret/check",))
    task = Task("1", "2", "Go", contract, now(), "finished", "passed")
    assert landing_message("fix: dates\n\nFixes: #1\n", task, "Fake", included=False) == (
        "fix: dates\n\nFixes: #1\nAgent: Fake\nChecked-with: make test\nVerdict: passed\n"
    )
