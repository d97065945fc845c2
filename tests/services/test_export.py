from splashdeck.model.base import now
from splashdeck.model.sessions import Session, Span
from splashdeck.model.transcript import Message
from splashdeck.services.library.export import exported


def test_markdown_tells_what_a_rewind_set_aside_from_what_stands():
    session = Session("s", "p", "fake", "Fake", "Title", "/shop", now(), now(), set_aside=(Span(2, 3),))
    entries = [Message(id, "agent", text) for id, text in enumerate(["one", "two", "three", "four"], 1)]
    lines = [line for line in exported(session, entries, "markdown").text.split("\n") if line.startswith((">", "*"))]
    assert lines == [
        "> one",
        "**Set aside by a rewind:**",
        "> two",
        "> three",
        "**End of what was set aside.**",
        "> four",
    ]
