import unicodedata

import pytest

from splashdeck.model.problems import DeckError
from splashdeck.store.words import Query


@pytest.mark.parametrize(
    ("typed", "text", "parts"),
    [
        ("stras", "Die Straße\n  hier", ("Die ", "Straß", "e hier")),
        ("cafe", unicodedata.normalize("NFD", "é\nun Café noir"), ("e\u0301 un ", "Cafe\u0301", " noir")),
        ("foo foo_b", "😀 foo_bar xfoo", ("😀 ", "foo_b", "ar xfoo")),
        ("<b>", "a <b>c", ("a ", "<b>", "c")),
        ("needle", "hay " * 100 + "needle" + " x" * 85 + "!!", ("…" + "hay " * 12, "needle", " x" * 85 + "…")),
    ],
)
def test_a_snippet_marks_the_text_as_it_was_written(typed, text, parts):
    assert Query(typed).snippet(text) == parts


def test_an_overlong_query_is_refused():
    with pytest.raises(DeckError, match="at most 500 characters"):
        Query("a " * 300)
