"""What every record of the model has in common."""

import os
from datetime import UTC, datetime

import msgspec


class Record(msgspec.Struct, frozen=True, tag_field="type", tag=False):
    """An immutable value that can be stored and sent. Members of a union set `tag`."""


def new_id() -> str:
    return os.urandom(5).hex()


def now() -> datetime:
    return datetime.now(UTC)
