"""When a pull request is asked about again, and when it needs the user."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from splashdeck.model.attention import Attention
from splashdeck.model.github.pulls import PullRequest
from splashdeck.model.sessions import Session
from splashdeck.model.words import some_of, title_from

QUICK, SLOW = timedelta(seconds=45), timedelta(minutes=5)
KEPT_CHECKS = 30
_STUCK = timedelta(hours=2)
_TEXT_CHARS = 200


def pause_for(pull: PullRequest, at: datetime) -> timedelta:
    """Checks take a while to show after a push, and one that waits for an approval may never end."""
    return QUICK if at - pull.changed < (_STUCK if pull.counts.get("running") else SLOW) else SLOW


def troubles(pull: PullRequest) -> list[str]:
    """The ids of its failed checks and of its requests for changes."""
    failed = [check.id for check in pull.checks if check.state == "failed"]
    asked = [review.id for review in pull.reviews if review.state == "changes_requested"]
    return [*failed, *asked] if pull.is_open else []


def after_look(
    session: Session, seen: PullRequest, at: datetime, *, at_work: bool = False, quietly: bool = False
) -> tuple[PullRequest, Attention | None]:
    """What the session keeps of `seen`, and its item. `quietly` counts all as told.

    News waits while the agent is `at_work` or the session has a graver item, and is told at a later look.
    """
    before = session.pull if session.pull and session.pull.id == seen.id else None
    item, present = session.attention, troubles(seen)
    # What was not read may still be there.
    is_unsure = bool(seen.incomplete) and seen.is_open
    told = [id for id in (before.told if before else ()) if id in present or is_unsure]
    news = [id for id in present if id not in told]
    is_free = not (at_work or session.is_busy or session.archived or (item and item.kind not in ("pull", "finished")))
    if news and is_free and not quietly:
        item = Attention(at, "pull", "send", _trouble_text(seen))
    elif item and item.kind == "pull":
        item = replace(item, text=_trouble_text(seen)) if present else item if is_unsure else None
    kept = replace(seen, checks=seen.checks[:KEPT_CHECKS], told=(*told, *(news if is_free or quietly else ())))
    if before and replace(before, freshness=kept.freshness, changed=kept.changed, told=kept.told) == kept:
        kept = replace(kept, changed=before.changed)
    return kept, item


def _trouble_text(pull: PullRequest) -> str:
    failed = tuple(check.name for check in pull.checks if check.state == "failed")
    asking = tuple(review.author or "a deleted user" for review in pull.reviews if review.state == "changes_requested")
    parts = [f"{some_of(asking)} asked for changes"] if asking else []
    parts += [f"{some_of(failed)} failed"] if failed else []
    return title_from(" ".join(f"#{pull.number}: {', and '.join(parts)}.".split()), _TEXT_CHARS)
