"""What the status line says, and what of it gives way in a narrow terminal."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from splashdeck.model.base import now
from splashdeck.model.controls import Controls, Option, Usage
from splashdeck.model.places import Checkout
from splashdeck.model.sessions import Session
from splashdeck.model.statuses import Status
from splashdeck.system.display import one_line
from splashdeck.tui.words import counted, elapsed, mark

_BETWEEN = " · "
_SHORT_CHARS = 16


class Fact(NamedTuple):
    rank: int
    """The highest is shortened first, and dropped first."""
    long: str
    short: str
    style: str = "dim"


def facts_of(session: Session, status: Status, controls: Controls, checkout: Checkout | None) -> list[Fact]:
    state, style = mark(status)
    if session.state == "working":
        state += f" {elapsed(session.updated)}"
    facts = [Fact(0, state, state, style)]
    if checkout and (branch := checkout.branch):
        long, short = (f" · {checkout.changed} changed", f" ±{checkout.changed}") if checkout.changed else ("", "")
        facts.append(Fact(4, branch + long, _clipped(branch.removeprefix("splashdeck/")) + short))
    efforts = [current_label(option) for option in controls.options if option.category == "effort"]
    for model in (current_label(option) for option in controls.options if option.category == "model"):
        facts.append(Fact(5, " ".join((model, *efforts)), _clipped(model)))
    if checkout and checkout.confined:
        facts.append(Fact(3, "sandboxed", "sandboxed"))
    for mode in (current_label(option) for option in controls.options if option.category == "mode"):
        facts.append(Fact(2, mode, _clipped(mode)))
    return facts + _of_usage(controls.usage)


def current_label(option: Option) -> str:
    return next((value.label for value in option.values if value.id == option.current), option.current)


def _of_usage(usage: Usage) -> list[Fact]:
    facts = []
    if usage.context_size and usage.context_used is not None:
        left = max(1 - usage.context_used / usage.context_size, 0)
        rank, style = (1, "yellow") if left < 0.15 else (6, "dim")
        facts.append(Fact(rank, f"{left:.0%} context left", f"{left:.0%} left", style))
    limits = [limit for limit in usage.limits or () if not limit.resets or limit.resets > now()]
    used = sorted(
        ((1 if m.exceeded else m.used, m.label) for m in limits if m.exceeded or m.used is not None), reverse=True
    )
    for place, (share, label) in enumerate(used[:2]):
        rank, style = (1, "yellow") if (share or 0) >= 0.9 else (9 if place else 8, "dim")
        facts.append(Fact(rank, f"{label} {share:.0%} used", f"{_abridged(label)} {share:.0%}", style))
    if usage.cost is not None:
        cost = f"${usage.cost:.2f}" if usage.currency in (None, "USD") else f"{usage.cost:.2f} {usage.currency}"
        facts.append(Fact(7, cost, cost))
    return facts


def of_others(working: int, in_need: int) -> list[Fact]:
    facts = [Fact(8, counted(working, "other working", "others working"), f"+{working} working")] if working else []
    if in_need:
        needs = counted(in_need, "needs you", "need you")
        facts.append(Fact(1, f"{needs} (Ctrl+N)", needs, "yellow"))
    return facts


def fitted(left: Sequence[Fact], right: Sequence[Fact], width: int) -> Text:
    facts = [*left, *right]
    texts = [one_line(fact.long) for fact in facts]
    order = sorted(range(len(facts)), key=lambda index: -facts[index].rank)
    # What is barely worth its room goes before anything is abridged.
    steps = [(index, one_line(facts[index].short) if facts[index].rank < 9 else "") for index in order]
    for index, text in (*steps, *((index, "") for index in order[:-1])):
        if cell_len(_BETWEEN.join(filter(None, texts))) <= width:
            break
        texts[index] = text
    first, last = (
        Text(_BETWEEN, "dim").join(Text(texts[i], f"not dim {facts[i].style}") for i in side if texts[i])
        for side in (range(len(left)), range(len(left), len(facts)))
    )
    return Text.assemble(first, " " * (width - first.cell_len - last.cell_len), last, no_wrap=True, overflow="ellipsis")


def _clipped(text: str) -> str:
    return text if len(text) <= _SHORT_CHARS else f"{text[: _SHORT_CHARS - 1]}…"


def _abridged(label: str) -> str:
    return _clipped(re.sub(r"(?<=\d)[ -]([hd])(?:our|ay)s?| limit$", r"\1", label))
