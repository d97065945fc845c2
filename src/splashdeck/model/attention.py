"""What a session needs the user for."""

from datetime import datetime

from splashdeck.model.base import Record


class Attention(Record, frozen=True):
    since: datetime
