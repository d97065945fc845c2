"""One run's time, tokens and cost, whichever workers use them."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Iterator
from datetime import timedelta
from typing import Any

from splashdeck.model.base import now
from splashdeck.model.changes import Change, ToolChanged, UsageChanged
from splashdeck.model.controls import Usage
from splashdeck.model.problems import Problem
from splashdeck.model.spending import Meter, since, used_up
from splashdeck.model.tasks import Limits, Spent

_GRACE_SECONDS = 1
"""A figure often comes just before a turn ends by itself, and that work should still be checked."""


class Budget:
    def __init__(self, limits: Limits, before: Spent, known: Usage, *, for_agent: bool) -> None:
        self._limits = limits
        self._before = before
        self._for_agent = for_agent
        self.meter = Meter(before, known)
        self._clock = asyncio.get_running_loop().time
        self._zero: float | None = None
        """When its time would have begun, had it never stopped. None in the queue."""
        # A limit that the agent used up must not keep its work from ever being checked.
        self._seconds = limits.seconds if for_agent else max(limits.seconds, Limits().seconds)
        hint = "Raise --timeout." if for_agent else ""
        self.late = Problem("failed", f"The task ran out of time after {self._seconds:g} s.", hint)
        self.until = 0.0
        self.began = now()
        self._overspent = asyncio.Event()
        self._deadline: asyncio.Timeout | None = None
        self._is_cut = False
        self._paused_at: float | None = None

    @property
    def has_begun(self) -> bool:
        return self._zero is not None

    @property
    def spent(self) -> Spent:
        if self._zero is None or not self._for_agent:
            return self._before
        return self.meter.spent((self._paused_at or self._clock()) - self._zero)

    @contextlib.asynccontextmanager
    async def holding(self) -> AsyncIterator[None]:
        """Raises TimeoutError once the time is up, or it is cut short."""
        try:
            async with asyncio.timeout_at(0 if self._is_cut else None) as self._deadline:
                yield
        finally:
            self._deadline = None

    def begin(self) -> None:
        self._go_on_from(self._before.seconds if self._for_agent else 0)

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """The clock stands. It can still be cut short."""
        self._paused_at = self._clock()
        used = self.spent.seconds
        if self._deadline and not (self._deadline.expired() or self._is_cut):
            self._deadline.reschedule(None)
        try:
            yield
        finally:
            self._paused_at = None
            self._go_on_from(used)

    def _go_on_from(self, used: float) -> None:
        self._zero, self.began = self._clock() - used, now() - timedelta(seconds=used)
        self.until = self._zero + self._seconds
        self.allow_extra(0)

    def allow_extra(self, seconds: float) -> None:
        if self._deadline and not self._deadline.expired():
            self._deadline.reschedule(0 if self._is_cut else self.until + seconds)

    def cut_short(self) -> None:
        self._is_cut = True
        self.allow_extra(0)

    def count(self, change: Change) -> None:
        self.meter.see(change)
        if isinstance(change, UsageChanged | ToolChanged):
            self.review()

    @contextlib.contextmanager
    def charging(self) -> Iterator[Callable[[Spent], None]]:
        """For a further session, whose running total counts against the limits as it goes."""
        own = self.meter.spent(0)
        charged: Spent | None = None

        def charge(total: Spent) -> None:
            nonlocal charged
            self.meter.add(since(charged or Spent(), total))
            charged = total
            self.review()

        try:
            yield charge
        finally:
            if charged and ((own.cost is None) != (charged.cost is None) or own.currency != charged.currency):
                # The sum lacks a part, so it is only the least that the task cost.
                self.meter.add(Spent(least_cost=0))

    def review(self) -> None:
        if used_up(self.meter.spent(0), self._limits):
            self._overspent.set()

    async def watch(self, playing: asyncio.Task[Any]) -> Problem | None:
        """Wait for the turn to end. Of one that goes on past a limit, say so instead."""
        while not playing.done():
            overspent = asyncio.create_task(self._overspent.wait())
            try:
                await asyncio.wait([playing, overspent], return_when=asyncio.FIRST_COMPLETED)
            finally:
                overspent.cancel()
            await asyncio.wait([playing], timeout=_GRACE_SECONDS)
            self._overspent.clear()
            # An estimate may have been corrected meanwhile.
            if not playing.done() and (problem := used_up(self.spent, self._limits)):
                self.meter.cut_off()
                return problem
        return None
