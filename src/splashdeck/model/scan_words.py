"""Scans in plain words."""

from splashdeck.model.scans import SECRETS, Flaw, Scan, blocks
from splashdeck.model.words import count

_LISTED = 20


def title(scan: Scan) -> str:
    return f"{scan.tool} in {scan.folder}" if scan.folder else scan.tool


def place(flaw: Flaw) -> str:
    return f"{flaw.path}:{flaw.line}" if flaw.line else flaw.path


def flaw_line(flaw: Flaw) -> str:
    return " ".join(filter(None, (place(flaw), f"[{flaw.rule}, {flaw.severity}]", flaw.message)))


def outcome(scan: Scan) -> str:
    """What follows its title, as in "2 new findings (1 high, 1 low); 3 that the base has too"."""
    if scan.state in ("not run", "skipped"):
        return f"{scan.state}, as {scan.reason}"
    total = sum(scan.new_counts.values())
    kinds = ", ".join(f"{number:,} {severity}" for severity, number in scan.new_counts.items())
    parts = [f"{count(total, 'new finding')} ({kinds})" if total else "nothing new"]
    parts += [f"{scan.old:,} that the base has too"] if scan.old else []
    return "; ".join([*parts, *filter(None, [scan.reason])])


def details(scan: Scan) -> str:
    more = sum(scan.new_counts.values()) - len(scan.new)
    lines = [*map(flaw_line, scan.new), *([f"and {more:,} more"] if more else [])]
    lines += [f"Silenced at {where}" for where in scan.suppressions]
    return "\n".join(filter(None, [*lines, scan.output]))


def to_mend(scan: Scan) -> str:
    """What the agent is told of one that failed."""
    lines = [f"- {flaw_line(flaw)}" for flaw in scan.new if blocks(flaw)][:_LISTED]
    if scan.tool == SECRETS:
        advice = "Take these out, and have the code read them from its environment. A made-up key should look made up"
        return "\n".join([f"{advice}:", *lines])
    return "\n".join([f"New findings of {title(scan)}, with the base's settings:", *lines])
