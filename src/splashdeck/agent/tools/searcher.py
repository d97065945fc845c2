"""grep's own process, since nothing can stop a slow pattern in a thread. It prints a line for each hit."""

import contextlib
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from splashdeck.agent.tools import disk
from splashdeck.agent.tools.text import Text
from splashdeck.system.signals import end_after

_LINE_CHARS = 400


def _hits(name: str, view: str, pattern: re.Pattern[str], around: int) -> Iterator[str]:
    lines, told = view.removesuffix("\n").split("\n"), 0
    found = {number: match.start() for number, line in enumerate(lines) if (match := pattern.search(line))}
    for number in found:
        if not (shown := range(max(number - around, told), min(number + around + 1, len(lines)))):
            continue
        rows, told = [], shown.stop
        for each in shown:
            start = max(found.get(each, 0) - _LINE_CHARS // 4, 0) if len(lines[each]) > _LINE_CHARS else 0
            text = "…" * bool(start) + lines[each][start : start + _LINE_CHARS]
            sign = ":" if each in found else "-"
            rows.append(f"{name}{sign}{each + 1}{sign}{text}{'…' * (len(lines[each]) > start + _LINE_CHARS)}")
        yield "\n".join(rows)


def main() -> None:
    orders = json.load(sys.stdin.buffer)
    end_after(orders["seconds"])  # even if the agent has gone
    pattern = re.compile(orders["pattern"], re.IGNORECASE if orders["ignore_case"] else 0)
    for name, path in orders["files"]:
        with contextlib.suppress(OSError):
            if text := Text.of(disk.load(Path(path))):
                for hit in _hits(name, text.view, pattern, orders["context"]):
                    print(json.dumps(name if orders["files_only"] else hit), flush=True)
                    if orders["files_only"]:
                        break


if __name__ == "__main__":
    main()
