"""The order of a race: by evidence, then by the judge, then by the smaller diff."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from splashdeck.model.races import Entrant, Judgement
from splashdeck.model.tasks import Task

_VERDICTS = ("passed", "suspect", "unverified", "failed")
_NO_WORK = len(_VERDICTS)


class _Key(NamedTuple):
    """Less is better in each."""

    verdict: int
    stopped: bool
    failing: int
    flaky: bool
    unproven: bool
    judged: int
    lines: int
    files: int


_EVIDENCE = _Key._fields.index("judged")
_DIFFERENCES = {
    "verdict": ("It has the better verdict.", "It has a worse verdict."),
    "stopped": ("It came to its own end.", "It was stopped early."),
    "failing": ("It leaves fewer tests failing.", "It leaves more tests failing."),
    "flaky": ("None of its tests was flaky.", "A test was flaky with it."),
    "unproven": ("It adds a test that fails without it.", "It adds no test that fails without it."),
    "judged": ("The evidence is equal, and the judge prefers it.", "The judge prefers the one before it."),
    **dict.fromkeys(
        ("lines", "files"),
        ("The evidence is equal, and its diff is smaller.", "Equal in evidence, with a larger diff."),
    ),
}


def ranked(entrants: Sequence[Entrant], tasks: Mapping[str, Task], judgement: Judgement | None) -> tuple[Entrant, ...]:
    keys = {entrant.task: _key(entrant, tasks[entrant.task], judgement) for entrant in entrants}
    order = sorted(entrants, key=lambda entrant: (keys[entrant.task], tasks[entrant.task].created))

    def why(place: int, entrant: Entrant) -> str:
        own = keys[entrant.task]
        if tasks[entrant.task].is_running or not order[1:]:
            return ""
        if own.verdict == _NO_WORK:
            return "It has no checked work."
        other = keys[order[place - 1 if place else 1].task]
        field = next((name for name, a, b in zip(_Key._fields, own, other, strict=True) if a != b), None)
        return _DIFFERENCES[field][place > 0] if field else "Equal in evidence and in size."

    return tuple(replace(entrant, why=why(place, entrant)) for place, entrant in enumerate(order))


def for_the_judge(entrants: Sequence[Entrant], tasks: Mapping[str, Task]) -> list[Task]:
    """One task for each different tree among the best that could land. None unless there are several."""
    evidence = {entrant.task: _key(entrant, tasks[entrant.task], None)[:_EVIDENCE] for entrant in entrants}
    best = min(evidence.values())
    tied = {e.tree: tasks[e.task] for e in entrants if e.tree and evidence[e.task] == best}
    # By tree, which says nothing of who wrote it or who began first.
    return [tied[tree] for tree in sorted(tied)] if len(tied) > 1 and best[0] < _VERDICTS.index("unverified") else []


def numbered(names: Sequence[str]) -> list[str]:
    return [f"{name} {names[: n + 1].count(name)}" if names.count(name) > 1 else name for n, name in enumerate(names)]


def _key(entrant: Entrant, task: Task, judgement: Judgement | None) -> _Key:
    found, trees = task.verification, judgement.trees if judgement else ()
    tests = Counter({group.change: group.count for group in found.tests} if found else {})
    return _Key(
        _VERDICTS.index(task.verdict) if found and found.changed and not task.is_running else _NO_WORK,
        task.state not in ("finished", "applied"),
        tests["broken"] + tests["still_failing"],
        tests["flaky"] > 0,
        tests["new_proving"] == 0,
        trees.index(entrant.tree) if entrant.tree in trees else len(trees),
        entrant.added + entrant.removed,
        entrant.files,
    )
