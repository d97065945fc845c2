"""What was enforced on a task, in plain words."""

from collections.abc import Sequence

from splashdeck.model.evidence import Attempted, Evidence
from splashdeck.model.sandbox import NAMES, Enforced, worker_words
from splashdeck.model.tasks import Task


def checks_words(enforced: Enforced) -> str:
    if enforced.by is None:
        return f"Nothing confined the checks. {enforced.why_not}".strip()
    network = "had the network" if enforced.network else "had no network"
    return (
        f"Enforced by {NAMES[enforced.by]}: the checks could write only to their checkout and temporary folder, and "
        f"could not read credential folders or Splashdeck's data. They {network}."
    )


def confinement(task: Task, evidence: Sequence[Evidence]) -> tuple[str, ...]:
    """Of the last pass and of the present verification. A warning from any pass still holds."""
    passes = [piece for piece in evidence if isinstance(piece, Attempted)]
    worker, checks = passes[-1].enforced if passes else None, task.verification and task.verification.enforced
    lines = [worker_words(worker)] if worker else []
    lines += dict.fromkeys(warning for each in passes for warning in each.warnings)
    return (*lines, checks_words(checks)) if checks else tuple(lines)
