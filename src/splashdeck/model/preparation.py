"""Getting a new worktree ready to work in."""

from typing import Literal

from splashdeck.model.base import Record
from splashdeck.model.problems import Problem


class Preparation(Record, frozen=True):
    state: Literal["untrusted", "running", "done", "failed", "skipped"]
    problem: Problem | None = None
