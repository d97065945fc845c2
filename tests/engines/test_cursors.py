import pytest

from splashdeck.engines.acp.cursors import Cursors


@pytest.mark.parametrize(
    ("events", "found"),
    [
        ("prompted A passed B ended", "before_prompt:A after_turn:B"),
        ("prompted passed B ended", "after_turn:B"),  # the first prompt after a resume
        ("R prompted passed ended", ""),  # of a replay
        ("R prompted R passed ended", ""),  # announced again
        ("prompted A ended", "before_prompt:A"),
        ("prompted passed S passed ended", ""),  # before a prompt that steered
        ("prompted passed ended B", "after_turn:B"),
        ("prompted passed B prompted passed ended", ""),  # of a turn that failed
    ],
)
def test_a_cursor_is_placed_by_when_it_comes(events, found):
    reported = []
    cursors = Cursors(reported.append)
    for event in events.split():
        if event.isupper():
            cursors.announced({"cursorId": "no fork", "anchor": {"position": "after"}})
            cursors.announced({"cursorId": event, "capabilities": {"fork": {}}, "anchor": {"position": "after"}})
        else:
            getattr(cursors, event)()
    assert " ".join(f"{place.where}:{place.cursor}" for place in reported) == found
