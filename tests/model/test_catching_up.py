import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from splashdeck.model.catching_up import catch_up
from splashdeck.model.transcript import Message, Notice, ToolCall, TurnEnd


def entries(text):
    """`>` begins a prompt, `~` a steering one, `$` a call and `?` one that was cut off. `.` ends a turn."""
    made = []
    for id, word in enumerate(text.split(), 1):
        kinds = {
            ">": Message(id, "user", word[1:]),
            "~": Message(id, "user", word[1:], origin="steer"),
            "$": ToolCall(id, word[1:], status="completed"),
            "?": ToolCall(id, word[1:], status="cancelled"),
            ".": TurnEnd(id, "completed"),
        }
        made.append(kinds.get(word[0], Message(id, "agent", word.replace("_", " "))))
    return made


def spelled(entry):
    if isinstance(entry, Message):
        return ">" * (entry.role == "user") + entry.text
    return entry.level if isinstance(entry, Notice) else f"${entry.title}"


@pytest.mark.parametrize(
    ("ours", "theirs", "standing", "added"),
    [
        (">a $x A . >b B .", ">a A >b B", "same", ""),
        (">a One Two .", ">a One_Two", "same", ""),
        (">a A .", ">a A >b $x B", "behind", "info >b $x B"),
        (">a A . >b B .", ">a A", "ahead", ""),
        (">a A . >b Whole .", ">a A >b Who", "same", ""),
        (">a A . >b B .", ">b B", "ahead", ""),
        (">a A . >b B .", ">a A >c C", "apart", "warning >c C"),
        (">a A . >c C .", ">a A >b B >c C >d D", "behind", "info >b B info >d D"),
        (">go Done . >go Done .", ">go Done >go Done >go Done", "behind", "info >go Done"),
        (">go First .", ">go Other", "apart", "warning >go Other"),
        (">y Done .", ">yes Done", "apart", "warning >yes Done"),
        (">see@a.py A .", ">see@a.py[file:///a.py] A", "same", ""),
        (">/review A .", ">Expanded A", "same", ""),
        (">/context Used . >a A .", ">a A", "same", ""),
        (">a One ~b Two .", ">a One Two", "same", ""),
        (">a One ~b Two .", ">a >b One Two", "same", ""),
        (">a . >b B .", ">b B", "same", ""),
        (">a Hal", ">a Half $x Done", "behind", "f $x Done"),
        (">a A $x", ">a A $x $y", "behind", "$y"),
        (">a A .", ">a A $x", "same", ""),
        (">a A . >b B .", "A B C", "apart", "warning C"),
    ],
)
def test_only_what_is_new_is_added_and_only_once(ours, theirs, standing, added):
    own, told = entries(ours), entries(theirs)
    news = catch_up(own, told, "Agent")
    assert (news.standing, " ".join(map(spelled, news.added))) == (standing, added)
    assert catch_up([*own, *news.added], told, "Agent").added == ()


def test_a_call_that_was_running_when_it_was_copied_gets_its_end_in_its_own_place():
    own = [Notice(1, "info", "Hello"), *(replace(entry, id=entry.id + 1) for entry in entries(">a ?x"))]
    news = catch_up(own, entries(">a $x Done"), "Agent")
    assert (news.mended, [*map(spelled, news.added)]) == ((ToolCall(3, "x", status="completed"),), ["Done"])


TURNS = st.lists(st.sampled_from([">a A", ">a B", ">b A", ">b $x AB", ">c", ">a A $x B"]), max_size=6).map(" ".join)


@given(TURNS, TURNS)
def test_a_conversation_that_went_on_is_caught_up_with_exactly(before, since):
    own, told = entries(before), entries(f"{before} {since}")
    added = [entry for entry in catch_up(own, told, "Agent").added if not isinstance(entry, Notice)]
    assert [*map(spelled, [*own, *added])] == [*map(spelled, told)]
