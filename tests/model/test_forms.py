import pytest

from splashdeck.model.forms import FieldChoice, FormField, checked_values
from splashdeck.model.problems import DeckError

CHOICES = (FieldChoice("0", "Red"), FieldChoice("1", "Green"))


@pytest.mark.parametrize(
    ("settings", "good", "bad", "message"),
    [
        ({"kind": "text", "required": True}, "a", "", "needs an answer"),
        ({"kind": "text", "maximum": 2}, "ab", "abc", "at most 2 characters long"),
        ({"kind": "text", "format": "email"}, "a@b", "a@", "an email address"),
        ({"kind": "text", "format": "date"}, "2031-02-28", "2031-02-30", "a date"),
        ({"kind": "integer", "required": True}, 0, 0.5, "a whole number"),
        ({"kind": "number"}, 1, True, "a number"),
        ({"kind": "number"}, 0.5, float("nan"), "a number"),
        ({"kind": "boolean", "required": True}, False, "no", "yes or no"),
        ({"kind": "one", "choices": CHOICES}, "1", "2", "among its choices"),
        ({"kind": "many", "choices": CHOICES}, ("0", "1"), ("0", "0"), "among its choices"),
        ({"kind": "many", "choices": CHOICES, "minimum": 2}, ("0", "1"), ("0",), "at least 2 of its choices"),
    ],
)
def test_an_answer_must_fit_its_field(settings, good, bad, message):
    fields = [FormField("x", "It", **settings)]
    assert checked_values(fields, {"x": good}) == {"x": good}
    with pytest.raises(DeckError, match=message):
        checked_values(fields, {"x": bad})
