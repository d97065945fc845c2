from splashdeck.acp.relay import Seen


def test_an_entry_that_takes_a_lost_ones_place_has_another_id_in_the_editor():
    seen = Seen({"s": 5})
    before = [seen.id_of("s", entry) for entry in (3, 4, 5)]
    seen.note_last("s", 3)
    once = [seen.id_of("s", entry) for entry in (3, 4, 5)]
    seen.last["s"] = 5
    seen.note_last("s", 4)
    seen.note_last("s", 4)
    twice = [seen.id_of("s", entry) for entry in (3, 4, 5)]
    assert (before, once, twice) == (["s-3", "s-4", "s-5"], ["s-3", "s-4-1", "s-5-1"], ["s-3", "s-4-1", "s-5-2"])
