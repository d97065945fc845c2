import pytest

from splashdeck.model.task_rules import on_pass_of


@pytest.mark.parametrize(
    ("apply", "keep", "before", "expected"),
    [
        (None, False, "wait", "wait"),
        (None, True, "wait", "wait"),
        (None, False, "land", "land"),
        (None, True, "land", "land_and_keep"),
        (None, False, "land_and_keep", "land_and_keep"),
        (False, False, "land", "wait"),
        (True, False, "land_and_keep", "land"),
    ],
)
def test_a_wish_to_land_holds_until_another_is_given(apply, keep, before, expected):
    assert on_pass_of(apply, keep=keep, before=before) == expected
