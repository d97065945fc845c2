"""A task's standing, and the words that go with it."""

from msgspec.structs import replace

from splashdeck.model.copied import ODD_SPACE, ODD_SPACE_HINT
from splashdeck.model.problems import DeckError, Problem, usage
from splashdeck.model.spending import used_up
from splashdeck.model.tasks import NOT_CHECKED, OnPass, Task
from splashdeck.model.turns import DAEMON_STOPPED

CHECKING = "Checking a snapshot in a separate checkout"
WAITING = "Waiting for your answer"


def unchecked(task: Task) -> Task:
    return replace(
        task, verification=None, verdict="unverified", reason=NOT_CHECKED, stale=False, refusal=None, decision=None
    )


def most_passes(task: Task) -> int:
    """A contract that only checks has one, for when the user sends the work back."""
    return max(task.contract.limits.passes, 1)


def pass_under_way(task: Task) -> str:
    return f"Pass {task.passes or 1} of at most {most_passes(task)}, by {task.agent}"


def is_cut_off(task: Task) -> bool:
    """Whether it stopped in a pass that it could go on with."""
    return bool(task.owed) and not (task.is_running or task.landing)


def _require_stopped(task: Task) -> None:
    if task.is_running:
        raise usage(f"Task {task.id} is still running.", f"To see how it goes, run: splashdeck status {task.id}")


def require_promptable(task: Task) -> None:
    _require_stopped(task)
    if task.plan == task.id:
        # Its checks could then pass with a task of the plan left undone.
        raise usage(f"{task.id} is a plan, which has its own prompts.", f"To go on, run: splashdeck resume {task.id}")
    if task.landing or task.queued:
        hint = f"Start a new task, or first run: splashdeck {'undo' if task.landing else 'cancel'} {task.id}"
        raise usage(f"Task {task.id} {'has landed' if task.landing else 'is landing'}, so it takes no prompt.", hint)


def require_resumable(task: Task) -> None:
    _require_stopped(task)
    if not is_cut_off(task) and (task.landing or task.state in ("finished", "gave_up")):
        hint = "" if task.landing else f"To give it a further prompt, run: splashdeck resume {task.id} PROMPT"
        raise usage(f"Task {task.id} came to its end, so there is nothing to resume.", hint)
    limits, check = task.contract.limits, f"To check what is there, run: splashdeck verify {task.id}"
    if task.spent.seconds >= limits.seconds:
        raise usage(f"Task {task.id} has used all of its {limits.seconds:g} s.", check)
    if spent := used_up(task.spent, limits):
        raise usage(spent.message, check)


def is_resumable(task: Task) -> bool:
    try:
        require_resumable(task)
    except DeckError:
        return False
    return True


def seen_as(task: Task, tree: str) -> Task:
    """The task, given that its folder now holds `tree`. Evidence is valid for one tree alone."""
    verification = task.verification
    if not verification or task.landing:
        return task
    if tree == verification.tree:
        return replace(task, stale=False, verdict=verification.verdict, reason=verification.reason)
    return replace(task, stale=True, verdict="unverified", reason="The files have changed since the checks ran.")


def on_pass_of(apply: bool | None, *, keep: bool = False, before: OnPass = "wait") -> OnPass:
    """With None, what was asked for `before` holds."""
    if not (before != "wait" if apply is None else apply):
        return "wait"
    return "land_and_keep" if keep or (apply is None and before == "land_and_keep") else "land"


def settled(task: Task) -> Task:
    """A wish to land ends with the task, so that no later check lands it unasked."""
    is_over = task.state in ("finished", "gave_up", "cancelled", "applied")
    return replace(task, on_pass="wait") if is_over and task.on_pass != "wait" else task


def work_is_kept(task: Task) -> str:
    return "The work is kept." if task.on_pass == "wait" else "The work is kept, and lands if it goes on and passes."


def called_off(task: Task) -> Task:
    """Of one that had stopped before it was cancelled."""
    plain = replace(task, on_pass="wait")
    if not task.problem:
        return plain
    hint = task.problem.hint.replace(work_is_kept(task), work_is_kept(plain))
    return replace(plain, problem=replace(task.problem, hint=hint))


def interruption(task: Task) -> Problem:
    return replace(DAEMON_STOPPED, hint=f"{work_is_kept(task)} {_ways_on(task.id)}")


def cancellation(task: str) -> Problem:
    return Problem("failed", "It was cancelled.", _ways_on(task))


def giving_up(task: str, reason: str) -> Problem:
    hint = f"Its files are kept. To read them, run: splashdeck diff {task}"
    return Problem("failed", f"The agent gave up: {reason}", hint)


def _ways_on(task: str) -> str:
    return f"To go on, run: splashdeck resume {task}\nTo check what is there, run: splashdeck verify {task}"


def checked_commands(checks: tuple[str, ...]) -> tuple[str, ...]:
    # A shell runs an empty command, or a comment, with success.
    for check in checks:
        if "\0" in check:
            raise usage(f"The check {check!r} holds a null character.", "Remove it.")
        if all(not line.strip() or line.lstrip().startswith("#") for line in check.split("\n")):
            raise usage(f"The check {check!r} runs nothing.", "Give a command that fails when the work is wrong.")
    return checks


def written_commands(checks: tuple[str, ...]) -> tuple[str, ...]:
    """Those of a file, where a no-break space looks like a space, though a shell does not split words at it."""
    for check in filter(ODD_SPACE.search, checks):
        raise usage(f"The check {check!r} would not do what it seems to.", ODD_SPACE_HINT)
    return checked_commands(checks)


def why_incomplete(task: Task) -> tuple[str, str]:
    """With the way out."""
    if task.is_running:
        return f"Plan {task.id} is still running.", f"Wait for it, or run: splashdeck cancel {task.id}"
    return (
        f"Some tasks of plan {task.id} are not done.",
        f"To go on, run: splashdeck resume {task.id}\n"
        f"To give the rest up and check what is there, run: splashdeck verify {task.id} --verify CMD",
    )
