"""Notices that an assertion of `unittest.TestCase` was replaced by one that does not fail."""

from __future__ import annotations

import contextlib
from typing import Any

_SAMPLES: Any = ((), (0,), (1,), (None,), (1, 2), (2, 1), (1, 1), (1, []), ([1], [2]), ({1: 1}, {}), (ValueError, int))
_originals: dict[str, Any] = {}
_owners: list[Any] = []


def attach(case: Any) -> None:
    """`case` is the module `unittest.case`."""
    _owners[:] = [case.TestCase]
    own = vars(case.TestCase)
    _originals.update({name: own[name] for name in own if name == "fail" or name.startswith("assert")})


def disarmed() -> str:
    """Why no test of a `TestCase` can be said to have passed, if so. A wrapper that still fails is no fault."""
    for owner in _owners:
        for name, original in _originals.items():
            present = vars(owner).get(name, original)
            if present is not original and any(
                _fails(original, owner, sample) and _fails(present, owner, sample) is False for sample in _SAMPLES
            ):
                return f"unittest's {name} was replaced by a function that does not fail."
    return ""


def _fails(assertion: Any, owner: Any, sample: tuple[object, ...]) -> bool | None:
    """None if it does not take these arguments."""
    with contextlib.suppress(Exception):
        try:
            assertion(owner(), *sample)
        except AssertionError:
            return True
        return False
    return None
