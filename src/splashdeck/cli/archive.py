"""`splashdeck sessions archive`, `restore` and `delete`."""

from collections.abc import Callable

COMMANDS: tuple[Callable[..., int], ...] = ()
