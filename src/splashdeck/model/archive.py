"""Sessions that have been put away."""

from datetime import datetime

from splashdeck.model.base import Record


class Archived(Record, frozen=True):
    at: datetime
