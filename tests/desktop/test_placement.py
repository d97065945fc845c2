import pytest

from splashdeck.desktop import placement
from splashdeck.desktop.placement import Box, Placement, Tracker, fitted

LAPTOP, MONITOR = Box(0, 0, 1440, 900), Box(-2560, -200, 2560, 1440)
ON_MONITOR = Placement(Box(-2400, -100, 2000, 1200), maximised=True)


def test_a_window_returns_to_its_monitor():
    assert fitted(ON_MONITOR, [LAPTOP, MONITOR]) == ON_MONITOR


@pytest.mark.parametrize(
    ("saved", "expected"),
    [
        (None, Placement(Box(72, 45, 1296, 810))),
        (ON_MONITOR, Placement(Box(72, 45, 1296, 810), maximised=True)),
        (Placement(Box(1400, 100, 800, 600)), Placement(Box(320, 150, 800, 600))),
        (Placement(Box(100, -300, 800, 600)), Placement(Box(320, 150, 800, 600))),
        (Placement(Box(0, 0, 2560, 1440)), Placement(LAPTOP)),
    ],
)
def test_a_window_is_never_out_of_reach_or_larger_than_the_screens(saved, expected):
    assert fitted(saved, [LAPTOP]) == expected


@pytest.mark.parametrize("order", ["moved resized maximised", "maximised moved resized", "resized maximised moved"])
def test_maximising_keeps_the_size_before_it_in_any_order_of_events(order, monkeypatch, tmp_path):
    now = [100.0]
    monkeypatch.setattr(placement, "monotonic", lambda: now[0])
    tracker = Tracker(Placement(Box(1, 2, 800, 600)))
    tracker.moved(30, 40)
    tracker.resized(900, 700)
    now[0] += 5
    for event in order.split():
        getattr(tracker, event)(*{"moved": (0, 0), "resized": (1440, 900), "maximised": ()}[event])
    tracker.save(file := tmp_path / "place.json")
    assert placement.read(file) == Placement(Box(30, 40, 900, 700), maximised=True)
    file.write_text('{"box": ')
    assert placement.read(file) is None
