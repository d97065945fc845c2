import pytest

from splashdeck.model.origins import exact_origin, origin_at
from splashdeck.model.problems import DeckError


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        (" HTTPS://Deck.Example:443/\u00a0", "https://deck.example"),
        ("https://deck.example:08443", "https://deck.example:8443"),
        ("https://[FD00:0:0::1]:444", "https://[fd00::1]:444"),
        ("http://localhost:9000", "http://localhost:9000"),
    ],
)
def test_an_origin_is_spelled_as_a_browser_sends_it(typed, origin):
    assert exact_origin(typed) == origin


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("https://*.example", "wildcard"),
        ("http://192.168.1.2:4780", "plain HTTP"),
        ("http://localhost.example", "plain HTTP"),
        ("https://bücher.example", "outside ASCII"),
        *(
            (typed, "not an origin")
            for typed in ("", "null", "a.example", "https://a/deck", "https://me@a", "https://a:65536", "https://[:]")
        ),
    ],
)
def test_what_is_not_one_safe_origin_is_refused_with_the_cause(typed, cause):
    with pytest.raises(DeckError, match=cause):
        exact_origin(typed)


def test_a_host_header_names_an_allowed_origin_or_loopback():
    allowed = frozenset({"https://deck.example", "https://localhost:8443"})
    hosts = ("Deck.example:443", "localhost:8443", "localhost:80", "deck.example:80", "deck.example.other", "")
    expected = ["https://deck.example", "https://localhost:8443", "http://localhost:80", None, None, None]
    assert [origin_at(host, allowed) for host in hosts] == expected
