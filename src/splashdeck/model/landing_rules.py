"""What may land, and what is said where it may not."""

from collections.abc import Iterable

from splashdeck.model.checks import IDLE_DRAFT, IDLE_FACTS, NO_CHECK, Verification
from splashdeck.model.diffs import exact_diff_command
from splashdeck.model.landings import Refused
from splashdeck.model.problems import DeckError, refused
from splashdeck.model.repair import quoted
from splashdeck.model.sessions import Session
from splashdeck.model.tasks import Task
from splashdeck.model.verdict_words import failure_text
from splashdeck.model.words import some_of


def require_not_running(task: Task) -> None:
    if task.is_running:
        raise refused(f"Task {task.id} is still running.", f"Wait for it, or run: splashdeck cancel {task.id}")


def rivals_of(task: Task, tasks: Iterable[Task]) -> list[Task]:
    return [other for other in tasks if task.race and other.race == task.race and other.id != task.id]


def require_no_winner(task: Task, tasks: Iterable[Task]) -> None:
    for rival in rivals_of(task, tasks):
        if rival.landing:
            hint = f"To take this one instead, first run: splashdeck undo {rival.id}"
            raise refused(f"Task {rival.id} of the same race has landed.", hint)


def may_join(task: Task) -> bool:
    """A plan's branch also takes work that lacks nothing but a check that could show it, since the whole is checked."""
    findings = task.verification.findings if task.verification and not task.stale else ()
    against = [one for one in findings if one.effect != "passed"]
    return task.verdict == "passed" or against in ([NO_CHECK], [IDLE_FACTS], [IDLE_DRAFT])


def evidence_to_land(task: Task, *, accept_suspect: bool, joins: bool = False) -> Verification:
    require_not_running(task)
    if joins and task.verification and may_join(task):
        return task.verification
    if task.verdict == "suspect" and not accept_suspect:
        hint = f"Read the diff. If the work is right as it is, run: splashdeck apply {task.id} --accept-suspect"
        raise Refused("suspect", f"The verdict is suspect. {task.reason}", hint)
    if task.verification and not task.verification.changed and not task.stale:
        raise refused("Nothing changed, so there is nothing to land.", f"To see why, run: splashdeck explain {task.id}")
    if not task.verification or task.verdict not in ("passed", "suspect"):
        raise refused(
            f"The verdict is {task.verdict}. {task.reason}", f"To check again, run: splashdeck verify {task.id}"
        )
    return task.verification


def is_read_from_evidence(session: Session, task: Task, named: str) -> bool:
    """Whether the changes of what is `named` are those of the verified tree, so that no worktree is needed for them."""
    is_put_away = session.archived is not None and session.archived.tidied and not task.stale
    is_final = task.landing is not None or is_put_away
    return is_final and named != session.id and session.worktree is not None and task.verification is not None


def fails_in_combination(task: Task) -> bool:
    began = (task.contract.base, task.contract.included)
    return task.verdict == "failed" and task.verification is not None and task.verification.base not in began


def by_hand(verification: Verification) -> str:
    return f"To take the changes, run: {exact_diff_command(verification.base, verification.tree)} | git apply"


def conflict(session: Session, files: tuple[str, ...], told: str) -> Refused:
    assert session.worktree
    branch = session.worktree.target
    message = f"{branch} has moved on, and conflicts with this work in {some_of(files)}. Nothing was merged."
    by_you = f"Run `git merge {branch}` in {session.worktree.root}, resolve it, and verify again."
    return Refused("conflict", message, f"{by_you}\n{_to_agent(session.task)}" if session.task else by_you, told, files)


def markers_left(task: Task, files: tuple[str, ...]) -> Refused:
    hint = f"Resolve them in the worktree, and verify again.\n{_to_agent(task.id)}"
    return Refused("conflict", f"There are still conflict markers in {some_of(files)}.", hint, files=files)


def red_combination(task: Task, branch: str) -> Refused:
    message = f"{branch} has moved on, and together with it this work fails. {task.reason}"
    told = failure_text(task.verification) if task.verification else ""
    detail = "" if told == task.reason else told
    return Refused("combination", message, f"{branch} was not changed. {_to_agent(task.id)}", detail)


def not_resolved(task: Task) -> DeckError:
    assert task.problem
    return refused(f"Nothing has landed. {task.problem.message}", task.problem.hint, task.problem.detail)


def conflict_prompt(branch: str, files: tuple[str, ...], told: str) -> str:
    return (
        f"The branch {branch} has moved on, and has been merged into your files. These conflict with your work:\n\n"
        + quoted("\n".join(files))
        + (f"\n\nGit said:\n\n{quoted(told)}" if told else "")
        + "\n\nEdit them so that they do what both sides meant, and remove every conflict marker (lines of <<<<<<<, "
        "======= and >>>>>>>). Where a file has none, as when it is binary or one side deleted it, decide what should "
        "be there. Only edit files: there is no need to stage, commit or merge."
    )


def combination_prompt(branch: str, repair: str) -> str:
    return f"Your files now hold your work together with the latest of the branch {branch}.\n\n{repair}"


def _to_agent(task: str | None) -> str:
    return f"To hand it to the agent, run: splashdeck apply {task} --resolve"
