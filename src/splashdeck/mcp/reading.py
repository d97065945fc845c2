"""The long results, a page at a time: a delegation's story, and its patch."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from splashdeck.mcp.outside import CAUTION, line, marked, pages, quote
from splashdeck.mcp.results import Patch, Story
from splashdeck.mcp.standing import advice, in_order, is_done, state_of, trouble
from splashdeck.model.delegations import Delegated
from splashdeck.model.diffs import Changes, FileDiff, git_header
from splashdeck.model.evidence import Escalated, Explanation, Halted
from splashdeck.model.problems import usage
from splashdeck.model.route_words import choice_in_words, places_in_words
from splashdeck.model.words import count

_DETAIL_CHARS = 3000
_ANSWER_CHARS = 20_000


def story(found: Delegated, explained: Explanation | None, page: int | None) -> Story:
    made = pages(each for text in _told(found, explained) if text for each in text.split("\n"))
    page = page or len(made)
    earlier = f"Pages 1 to {page - 1} have what came before. " if page > 1 else ""
    return Story(
        handle=found.delegation.id,
        state=state_of(found),
        page=page,
        pages=len(made),
        story=_page(made, page),
        caution=CAUTION,
        next=f"Call `explain` with page={page + 1}." if page < len(made) else earlier + advice(found),
    )


def patch(found: Delegated, changes: Changes, path: str | None, page: int) -> Patch:
    files = [file for file in changes.files if path is None or _is_under(file, path)]
    if path is not None and not files:
        raise usage(f"Nothing has changed at {path}.", "Give a path from the top of the repository, or leave it out.")
    made = pages(each for file in files for each in _lines(file))
    added, removed = sum(file.added for file in files), sum(file.removed for file in files)
    if page < len(made):
        then = f"Call `diff` with page={page + 1}. If `candidate` differs there, the work has changed: begin again."
    elif is_done(found) and found.task and found.task.verdict == "passed" and not found.task.landing:
        then = "If it is what the user asked for, `apply` it with this `candidate`. If not, `follow_up`."
    else:
        then = advice(found)
    return Patch(
        handle=found.delegation.id,
        candidate=changes.tree,
        summary=f"{count(len(files), 'file')} changed, +{added} -{removed}",
        page=page,
        pages=len(made),
        patch=_page(made, page),
        caution=CAUTION,
        next=then,
    )


def _page(made: Sequence[str], page: int) -> str:
    if page > len(made):
        raise usage(f"There is no page {page}.", f"The last is {len(made)}.")
    return made[page - 1]


def _is_under(file: FileDiff, path: str) -> bool:
    return any(PurePosixPath(name).is_relative_to(path) for name in (file.path, file.old_path) if name)


def _lines(file: FileDiff) -> list[str]:
    return marked("\n".join([*git_header(file), file.patch])).split("\n")


def _told(found: Delegated, explained: Explanation | None) -> Iterator[str | None]:
    delegation = found.delegation
    # A task's evidence has its own routes.
    if (route := delegation.route) and not explained:
        yield from (line(each, 1000) for each in (choice_in_words(route), *places_in_words(route)))
    if explained:
        # These tell why a worker stopped, which may be in its own words.
        stops = {piece.at for piece in explained.evidence if isinstance(piece, Halted | Escalated)}
        for step in explained.story:
            yield marked(line(step.text, 1000)) if step.at in stops else line(step.text, 1000)
            yield quote(step.detail, _DETAIL_CHARS)
    if problem := delegation.problem:
        shown = trouble(problem)
        yield from (shown.message, shown.detail, shown.hint)
    if opinion := delegation.opinion:
        yield f"The reviewer made {count(len(opinion.findings), 'finding')}."
        yield quote(opinion.summary, _ANSWER_CHARS)
        for finding in in_order(opinion.findings):
            where = ":".join(str(part) for part in (finding.path, finding.line) if part)
            yield line(f"{finding.severity} {where}")
            yield quote(f"{finding.title}\n{finding.detail}", _ANSWER_CHARS)
    elif found.answer:
        yield "The worker's last message:"
        yield quote(found.answer, _DETAIL_CHARS)
    yield f"Now: {state_of(found)}."
