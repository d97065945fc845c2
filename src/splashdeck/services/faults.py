"""What work in the background records, whatever has gone wrong. Otherwise it would seem to be running for good."""

import logging

from splashdeck.model.problems import DeckError, Problem, blocked
from splashdeck.system.space import problem_of

_log = logging.getLogger(__name__)


def problem_from(error: BaseException, work: str) -> Problem:
    """One that is a fault of ours is logged, with `work` as its name."""
    if isinstance(error, DeckError | OSError):
        return problem_of(error)
    _log.error("%s failed", work, exc_info=error)
    return Problem("failed", f"Internal error: {type(error).__name__}.", "See daemon.log.")


def stopping() -> DeckError:
    return blocked("The daemon is stopping.", "Try again in a moment.")
