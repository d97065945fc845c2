"""What follows for a session from its agent's own history."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from splashdeck.model.history import AgentHistory, Listed
from splashdeck.model.problems import blocked
from splashdeck.model.sessions import Session

_CLOCKS = timedelta(seconds=1)
"""Some agents give whole seconds."""
_AFTERWORK = timedelta(minutes=1)
"""An agent that stays connected writes a title or a summary after its turn."""


def require_writable(session: Session) -> None:
    if session.history.deleted:
        message = f"This session is read-only, since {session.agent_name}'s history of it was deleted."
        raise blocked(message, "To go on from its transcript, fork it or hand it off.")


def after_listing(session: Session, listed: Listed) -> AgentHistory:
    history = session.history
    newer = history.newer or _is_later(listed.updated, session)
    return replace(history, title=listed.title, updated=listed.updated or history.updated, newer=newer)


def _is_later(activity: datetime | None, session: Session) -> bool:
    if activity is None or session.is_busy:
        return False
    seen, known = session.history.seen, session.history.updated
    if known and activity <= known:
        return False  # a refresh has answered it, even if the agent's clock runs ahead of ours
    if session.connected or seen is None:
        return activity > max(session.updated, seen or session.updated) + _AFTERWORK
    return activity > seen + _CLOCKS
