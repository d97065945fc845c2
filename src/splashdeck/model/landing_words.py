"""A landing in plain words, the same for every face."""

from typing import assert_never

from splashdeck.model.landings import Landed, LandingEvidence, Merged, Queued, Refusal, Stage, Undone
from splashdeck.model.words import count

_STAGES: dict[Stage, str] = {
    "merging": "{branch} has moved on: merging it into the worktree",
    "verifying": "Checking the work together with {branch}",
    "resolving": "The agent is fitting the work to {branch}",
    "committing": "Committing to {branch}",
    "undoing": "Taking the landing back from {branch}",
}


def queued(stage: Stage, branch: str, ahead: int = 0) -> Queued:
    if stage == "waiting":
        return Queued(stage, f"Queued for {branch}, behind {count(ahead, 'other landing')}", ahead)
    return Queued(stage, _STAGES[stage].format(branch=branch))


def landed_as(landed: Landed) -> str:
    return f"Landed on {landed.branch} as {landed.commit[:10]}."


def told(piece: LandingEvidence) -> tuple[str, str]:
    """A sentence, and its detail."""
    match piece:
        case Merged():
            merged = f"{piece.branch} had moved on to {piece.commit[:10]}, and was merged into the worktree."
            left = " These files conflict, and went to the agent." if piece.conflicts else ""
            return merged + left, "\n".join(piece.conflicts)
        case Refusal():
            return f"The landing was refused. {piece.problem.message}", piece.problem.detail
        case Landed():
            return _landed(piece)
        case Undone():
            how = f"with the revert commit {piece.revert[:10]}" if piece.revert else "by moving the branch back"
            detail = "\n".join(filter(None, (_skipped(piece), *piece.notes)))
            return f"Commit {piece.commit[:10]} was taken back from {piece.branch}, {how}.", detail
        case _:
            assert_never(piece)


def _landed(landed: Landed) -> tuple[str, str]:
    text = f"Tree {landed.tree[:10]} landed on {landed.branch} as commit {landed.commit[:10]}, by {landed.author}."
    notes = (
        "The commit is signed." if landed.signed else "",
        f"Hooks passed: {', '.join(landed.hooks)}." if landed.hooks else "",
        _skipped(landed),
        "The landing was cut off, and finished from its journal." if landed.recovered else "",
        *landed.notes,
    )
    accepted = " A person accepted the suspect verdict." if landed.accepted_suspect else ""
    return text + accepted, "\n".join(filter(None, notes))


def _skipped(piece: Landed | Undone) -> str:
    return f"Hooks left out on request: {', '.join(piece.skipped_hooks)}." if piece.skipped_hooks else ""
