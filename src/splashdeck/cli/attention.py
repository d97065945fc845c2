"""`splashdeck sessions attention`."""

from collections.abc import Callable

COMMANDS: tuple[Callable[..., int], ...] = ()
