"""Pull requests as lines for a terminal."""

from collections.abc import Iterator, Sequence

from splashdeck.model.base import now
from splashdeck.model.github.pulls import CheckState, FeedbackPart, PullFeedback, PullProposal, PullRequest
from splashdeck.model.lines import Line, Part, block, flat, problem_lines, status
from splashdeck.model.words import count, duration

_LISTED = 10
_MARKS: dict[CheckState, Part] = {
    "failed": ("✗ ", "red"),
    "running": ("… ", "cyan"),
    "passed": ("✓ ", "green"),
    "skipped": ("- ", "dim"),
}


def tally(pull: PullRequest) -> str:
    return ", ".join(f"{pull.counts[state]:,} {state}" for state in _MARKS if pull.counts.get(state)) or "none"


def age(pull: PullRequest) -> str:
    return f"{duration(max(int((now() - pull.freshness.at).total_seconds()), 0))} ago"


def pull_lines(pull: PullRequest) -> Iterator[Line]:
    yield [(f"{pull.repository}#{pull.number}", "bold"), f"  {pull.state}  ", flat(pull.title)]
    yield [(flat(pull.url), "dim")]
    yield [f"Checks of {pull.commit[:10]}: {tally(pull)}"]
    for check in pull.checks:
        yield ["  ", _MARKS[check.state], flat(check.name)]
    if more := sum(pull.counts.values()) - len(pull.checks):
        yield [(f"  and {more:,} more", "dim")]
    for review in pull.reviews:
        said: Part = ("approved", "green") if review.state == "approved" else ("asked for changes", "red")
        yield [f"{review.author or 'A deleted user'} ", said]
    if pull.incomplete:
        yield [(pull.incomplete, "yellow")]
    yield [(f"As GitHub had it {age(pull)}.", "dim")]
    if pull.freshness.problem:
        yield from problem_lines(pull.freshness.problem, style="yellow")


def proposal_lines(wanted: PullProposal, title: str, description: str, *, close: bool = True) -> Iterator[Line]:
    if wanted.obstacle:
        yield from problem_lines(wanted.obstacle, style="red")
    if wanted.files:
        yield [f"Commit {count(wanted.file_count, 'file')}, as ", (flat(title), "bold")]
        yield from _some(wanted.files, wanted.file_count)
    if wanted.commits:
        yield [f"Push {count(wanted.commit_count, 'earlier commit' if wanted.files else 'commit')}:"]
        yield from _some(wanted.commits, wanted.commit_count)
    yield ["Push to ", (flat(wanted.branch), "bold"), f" of {wanted.source}, by the remote {flat(wanted.remote)}"]
    for note in wanted.notes:
        yield [(flat(note), "yellow")]
    yield ["Verdict on what is pushed: ", status(wanted.verdict)]
    if wanted.existing:
        yield [f"Update {wanted.repository}#{wanted.existing.number}. If its body has evidence, that becomes:"]
        yield from block(wanted.evidence, "  │ ")
    else:
        yield ["Open ", (flat(title), "bold"), f", into {flat(wanted.into)} of {wanted.repository}:"]
        yield from block("\n\n".join(filter(None, (description, wanted.closes * close, wanted.evidence))), "  │ ")


def source_of(part: FeedbackPart) -> str:
    who = (part.author or "a deleted user") + (", who is no collaborator" if part.stranger else "")
    return {
        "log": f"the log of the failed check {part.about}",
        "summary": f"the summary of the failed check {part.about}",
        "review": f"a request for changes by {who}",
        "comment": f"a comment on {part.about} by {who}",
    }[part.kind]


def feedback_lines(feedback: PullFeedback, *, strangers: bool) -> Iterator[Line]:
    for part in feedback.parts:
        if part.stranger and not strangers:
            yield [("Left out: ", "yellow"), flat(source_of(part))]
        else:
            yield [("From ", "bold"), (flat(source_of(part)), "bold")]
            yield from block(part.text, "  │ ")
    for gap in feedback.gaps:
        yield [(flat(gap), "yellow")]


def chosen(feedback: PullFeedback, *, strangers: bool) -> tuple[str, ...]:
    return tuple(part.digest for part in feedback.parts if strangers or not part.stranger)


def _some(names: Sequence[str], total: int) -> Iterator[Line]:
    for name in names[:_LISTED]:
        yield [(f"  {flat(name)}", "dim")]
    if total > _LISTED:
        yield [(f"  and {total - _LISTED:,} more", "dim")]
