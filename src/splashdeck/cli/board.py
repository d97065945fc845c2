"""All tasks at a glance."""

from collections.abc import Sequence

from splashdeck.cli.output import out
from splashdeck.model.base import now
from splashdeck.model.delegations import Delegation
from splashdeck.model.lines import Part, status
from splashdeck.model.overview import Overview
from splashdeck.model.task_lines import doing, elapsed
from splashdeck.model.tasks import Task

_ENDED_HANDLES = 5
_TITLE_CHARS = 40


def print_board(tasks: Overview) -> None:
    rows: list[list[Part]] = [
        [task.id, status(task.state), task.agent, elapsed(task), _short(task.title), (doing(task), "cyan")]
        for task in tasks.running
    ]
    _group("Running", len(rows), ["TASK", "STATE", "AGENT", "TIME", "TITLE", "NOW"], rows)
    for name, group in (("To review", tasks.waiting), ("Closed", tasks.closed)):
        rows = [
            [task.id, status(task.state), status(task.verdict), task.agent, _age(task), _title(task)]
            for task in group.tasks
        ]
        _group(name, group.total, ["TASK", "STATE", "VERDICT", "AGENT", "AGE", "TITLE"], rows)


def print_handles(handles: Sequence[Delegation]) -> None:
    """Delegations with no task, newest first. Of those that are over, only the latest."""
    running, rest = [one for one in handles if one.is_running], [one for one in handles if not one.is_running]
    rows: list[list[Part]] = [
        [one.id, status(one.state), one.kind, _age(one), one.title] for one in (*running, *rest[:_ENDED_HANDLES])
    ]
    _group("Reviews, and work not begun", len(handles), ["HANDLE", "STATE", "KIND", "AGE", "TITLE"], rows)


def _group(name: str, total: int, headings: list[str], rows: list[list[Part]]) -> None:
    if rows:
        more = f"  the newest {len(rows)} of {total}; --json lists all" if total > len(rows) else ""
        out.line()
        out.line((name, "bold"), (more, "dim"))
        out.table(headings, rows, fit=True)


def _title(task: Task) -> str:
    kind = f"Race {task.race}: " if task.race else "Plan: " if task.plan == task.id else ""
    return kind + task.title


def _short(title: str) -> str:
    most = _TITLE_CHARS if (out.columns or 120) >= 120 else _TITLE_CHARS // 2
    return title if len(title) <= most else f"{title[: most - 1].rstrip()}…"


def _age(of: Task | Delegation) -> str:
    seconds = (now() - of.created).total_seconds()
    units = ((86400, "d"), (3600, "h"), (60, "min"))
    return next((f"{seconds // size:.0f} {unit}" for size, unit in units if seconds >= size), "now")
