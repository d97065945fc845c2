"""What every record of the model has in common."""

import os
from datetime import UTC, datetime

import msgspec

IDENTIFIERS = frozenset(
    {"id", "session", "agent", "base", "tree", "commit", "chosen", "current", "mode", "old_mode", "digest", "included"}
)
"""Fields with these names hold ids and hashes, which are never redacted."""


class Record(msgspec.Struct, frozen=True, tag_field="type", tag=False):
    """An immutable value that can be stored and sent. Members of a union set `tag`."""


def new_id() -> str:
    return os.urandom(5).hex()


def new_key() -> str:
    """For a command that is safe to send again."""
    return new_id() + new_id()


def now() -> datetime:
    return datetime.now(UTC)
