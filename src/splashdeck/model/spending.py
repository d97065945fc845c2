"""What a task has used of its limits, by what its agent reports."""

from splashdeck.model.changes import Change, Said, ToolChanged, UsageChanged
from splashdeck.model.controls import Usage
from splashdeck.model.evidence import Enforcement
from splashdeck.model.problems import Problem
from splashdeck.model.tasks import Limits, Spent
from splashdeck.model.words import money


class Meter:
    """Agents give a turn's tokens only at its end. Until then they are estimated from the context's size, since each
    request to the model reads all of it, and one follows each round of tools. A request whose size was not reported
    counts as half of the last one."""

    def __init__(self, before: Spent, known: Usage) -> None:
        self._tokens, self._cost, self._currency = before.tokens, before.least_cost or before.cost, before.currency
        self._is_unpriced = before.least_cost is not None
        self._running_cost = known.cost or known.least_cost or 0.0
        self._requests: list[int] = []
        """The context's size at each request of this turn."""
        self._tool_ended = True
        self._rounds = 0
        self._in_round = False
        self._tools: set[str] = set()
        self._total: int | None = None
        self._was_cut_off = False
        self._heard: set[str] = set()
        self._live: set[str] = set()
        """The figures that came while the agent still had work to do."""

    def spent(self, seconds: float) -> Spent:
        turn = self._turn_tokens()
        tokens = (self._tokens or 0) + turn if turn else self._tokens
        cost = self._cost and round(self._cost, 6)
        if self._is_unpriced:
            return Spent(round(seconds, 1), tokens, None, self._currency, cost or 0)
        return Spent(round(seconds, 1), tokens, cost, self._currency)

    def _turn_tokens(self) -> int:
        total, last = self._total or 0, self._requests[-1] if self._requests else 0
        unreported = max(self._rounds + 1 - len(self._requests), 0)
        # Some agents give the last request's tokens as the whole turn's.
        if total and (not unreported or total >= 1.5 * last):
            return total
        return max(total, sum(self._requests) + unreported * last // 2)

    def begin_turn(self) -> None:
        self._tokens = self.spent(0).tokens
        self._requests, self._tool_ended, self._total, self._heard = [], True, None, set()
        self._rounds, self._in_round, self._tools = 0, False, set()

    def add(self, more: Spent) -> None:
        """What another agent used for this task. A cost in another currency cannot be added."""
        if more.tokens:
            self._tokens = (self._tokens or 0) + more.tokens
        self._is_unpriced |= more.least_cost is not None
        if more.counted_cost and self._currency in ("", more.currency):
            self._cost, self._currency = (self._cost or 0) + more.counted_cost, more.currency

    def change_agent(self) -> None:
        """Another agent's running total begins at nothing, and it may report less."""
        self.begin_turn()
        self._running_cost, self._live = 0.0, set()

    def cut_off(self) -> None:
        self._live |= self._heard
        self._was_cut_off = True

    def enforcement(self, figure: str, limit: float | None = None) -> Enforcement:
        if figure == "cost" and self._is_unpriced:
            return "unpriced"
        if (used := getattr(self.spent(0), figure)) is None:
            return "not reported"
        was_overshot = limit is not None and used > limit and not self._was_cut_off
        return "enforced" if figure in self._live and not was_overshot else "advisory"

    def see(self, change: Change) -> None:
        if isinstance(change, UsageChanged):
            self._count(change.usage)
        elif isinstance(change, Said | ToolChanged):
            self._live |= self._heard
        if isinstance(change, ToolChanged):
            self._in_round |= change.key not in self._tools
            self._tools.add(change.key)
            if change.status in ("completed", "failed"):
                self._rounds += self._in_round
                self._tool_ended, self._in_round = True, False

    def _count(self, usage: Usage) -> None:
        self._total = usage.turn_tokens or self._total
        if usage.context_used and usage.context_used > 0:
            if self._tool_ended:
                self._requests.append(0)
            self._requests[-1], self._tool_ended = max(self._requests[-1], usage.context_used), False
            self._heard.add("tokens")
        self._is_unpriced |= usage.least_cost is not None
        if (cost := usage.least_cost if usage.cost is None else usage.cost) is not None and cost >= 0:
            # It is a running total, which some agents begin anew when they are restarted.
            more = cost - self._running_cost if cost >= self._running_cost else cost
            self._cost, self._running_cost = (self._cost or 0) + more, cost
            self._currency = usage.currency or self._currency
            self._heard.add("cost")


def since(before: Spent, total: Spent) -> Spent:
    """What a running total has gained, for `Meter.add`. An estimate that was corrected gives less than nothing."""
    tokens, cost = (total.tokens or 0) - (before.tokens or 0), total.counted_cost - before.counted_cost
    return Spent(0, tokens, cost, total.currency, None if total.least_cost is None else cost)


def together(first: Spent, *others: Spent, seconds: float) -> Spent:
    meter = Meter(first, Usage())
    for other in others:
        meter.add(other)
    return meter.spent(seconds)


def used_up(spent: Spent, limits: Limits) -> Problem | None:
    """The limit on tokens or cost that has been reached."""
    if limits.tokens and (spent.tokens or 0) >= limits.tokens:
        message = f"The task reached its limit of {limits.tokens:,} tokens, having used {spent.tokens:,}."
        return Problem("failed", message, "Raise --max-tokens.")
    if limits.cost and (cost := spent.counted_cost) >= limits.cost:
        most, used = money(limits.cost, spent.currency), money(cost, spent.currency)
        used = f"at least {used}" if spent.cost is None else used
        return Problem("failed", f"The task reached its limit of {most}, having used {used}.", "Raise --max-cost.")
    return None
