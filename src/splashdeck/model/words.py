"""Numbers, lists and long texts, in the few words that a sentence has room for."""

import re
from datetime import datetime

TITLE_CHARS = 80


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def clipped(text: str, most: int = 300) -> str:
    """No word is cut, since half of a secret would get past the redactor."""
    return text if len(text) <= most else re.sub(r"[\w+/=.-]*\Z", "…", text[:most], count=1)


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if not minutes:
        return f"{round(seconds, 1):g} s"
    parts = ((minutes // 60, "h"), (minutes % 60, "min"), (rest if minutes < 60 else 0, "s"))
    return " ".join(f"{number} {unit}" for number, unit in parts if number)


def passes(number: int) -> str:
    return "1 pass" if number == 1 else f"{number} passes"


def money(amount: float, currency: str) -> str:
    return f"{amount:,.{2 if amount >= 0.1 or not amount else 4}f} {currency}".strip()


def shown_size(size: float) -> str:
    units = ["B", "KiB", "MiB", "GiB"]
    while size >= 1024 and units[1:]:
        size, units = size / 1024, units[1:]
    return f"{size:.{0 if units[0] == 'B' else 1}f} {units[0]}"


def shown_time(time: datetime) -> str:
    return f"{time.astimezone():%H:%M %Z on %b %d}"


def some_of(paths: tuple[str, ...], shown: int = 3) -> str:
    return ", ".join(paths[:shown]) + (" and more" if paths[shown:] else "")


def title_from(prompt: str, limit: int = TITLE_CHARS) -> str:
    line = prompt.strip().partition("\n")[0].strip()
    return line if len(line) <= limit else f"{line[: limit - 1].rstrip()}…"
