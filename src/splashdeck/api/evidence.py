"""A task's evidence as Markdown for GitHub: in the Action's comment, and in a pull request's body."""

from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from splashdeck.model.lines import Line
from splashdeck.model.quoting import fenced
from splashdeck.model.task_lines import evidence_lines, verdict_line
from splashdeck.model.tasks import Task
from splashdeck.model.words import count, duration, money, passes
from splashdeck.system.display import one_line, plain

_MOST_CHARS = 20_000
"""A comment has 65,536, and the two fences may each be as long as what they hold."""
_MOST_FILES = 30
_HEADLINES = {
    "passed": "✅ Splashdeck: the work passed",
    "failed": "❌ Splashdeck: the work failed its checks",
    "suspect": "⚠️ Splashdeck: the work passed, but is suspect",
    "unverified": "⚠️ Splashdeck: the work is unverified",
    "stopped": "❌ Splashdeck: the task stopped",
}


def evidence_markdown(outcome: str, lines: Iterable[Line], clean: Callable[[str], str] = plain) -> str:
    """All words that are not ours stand in one code block, where GitHub makes no mention, link or element of them."""
    told = clean("\n".join("".join(p if isinstance(p, str) else p[0] for p in line) for line in lines))
    if len(told) > _MOST_CHARS:
        told = f"{told[:_MOST_CHARS]}\n[The rest is left out.]"
    return f"### {_HEADLINES[outcome]}\n\n{fenced(told)}\n"


def task_evidence(task: Task) -> Iterator[Line]:
    spent, found = task.spent, task.verification
    used = [task.agent, passes(task.passes), duration(spent.seconds)]
    used += [f"{spent.tokens:,} tokens"] if spent.tokens else []
    used += [money(spent.cost, spent.currency)] if spent.cost else []
    yield [f"Task {task.id}: {one_line(task.title)}" if task.title else f"Task {task.id}"]
    yield [", ".join(used)]
    yield verdict_line(task)
    if found:
        yield []
        # The next task's agent may read it.
        yield from evidence_lines(replace(task, verification=replace(found, hidden_results=())))
        for path in found.changed[:_MOST_FILES]:
            yield [f"Changed: {one_line(path)}"]
        if more := len(found.changed[_MOST_FILES:]):
            yield [f"And {count(more, 'more file')}"]
