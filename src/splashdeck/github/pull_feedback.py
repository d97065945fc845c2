"""What reviewers and checks have said of a pull request."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from splashdeck.github.client import GitHub
from splashdeck.github.pulls import MOST_PAGES
from splashdeck.github.rows import Actor, Connection, Wire, login_of, present
from splashdeck.model.problems import DeckError

_THREADS = """
fragment Words on Comment { body author { login } authorAssociation viewerDidAuthor }
query PullThreads($id: ID!, $after: String) {
  node(id: $id) {
    ... on PullRequest {
      latestOpinionatedReviews(first: 100) { nodes { state isMinimized ...Words } }
      reviewThreads(first: 100, after: $after) {
        totalCount pageInfo { hasNextPage endCursor }
        nodes {
          isResolved isOutdated path line originalLine
          comments(first: 100) { totalCount nodes { shown: state isMinimized ...Words } }
        }
      }
    }
  }
}"""
_SUMMARIES = """
query PullSummaries($ids: [ID!]!) {
  nodes(ids: $ids) { ... on CheckRun { title summary } ... on StatusContext { summary: description } }
}"""
_INSIDERS = ("OWNER", "MEMBER", "COLLABORATOR")


class _Words(Wire):
    body: str
    author: Actor | None
    author_association: str
    viewer_did_author: bool
    is_minimized: bool
    state: str = ""
    shown: str = ""


class _Thread(Wire):
    is_resolved: bool
    is_outdated: bool
    path: str
    line: int | None
    original_line: int | None
    comments: Connection[_Words]


class _Pull(Wire):
    latest_opinionated_reviews: Connection[_Words] | None
    review_threads: Connection[_Thread]


class _Answer(Wire):
    node: _Pull | None


class _Summary(Wire):
    title: str | None = None
    summary: str | None = None


class _Summaries(Wire):
    nodes: list[_Summary | None]


class Said(NamedTuple):
    kind: Literal["review", "comment"]
    about: str
    author: str | None
    text: str
    stranger: bool


async def said_in_reviews(github: GitHub, id: str) -> tuple[list[Said], list[str]]:
    """The requests for changes and the unresolved threads, and what is missing of them."""
    reviews: list[_Words] = []
    threads, gaps = Connection[_Thread](), []
    for _ in range(MOST_PAGES):
        try:
            answer = await github.ask(_THREADS, {"id": id, "after": threads.after}, _Answer)
        except DeckError as error:
            gaps.append(f"Reviews could not be read. {error.problem.message}")
            break
        if problem := answer.freshness.problem or answer.problem_at():
            gaps.append(f"Reviews may be missing or out of date. {problem.message}")
        if (pull := answer.value.node) is None:
            break
        reviews = present(pull.latest_opinionated_reviews)
        threads.extend(pull.review_threads)
        if not threads.after:
            break
    if threads.after:
        gaps.append(f"Only {len(present(threads)):,} of its {threads.total_count:,} threads were read.")
    said = list(_said("review", "", [review for review in reviews if review.state == "CHANGES_REQUESTED"]))
    for thread in (thread for thread in present(threads) if not thread.is_resolved):
        line = thread.line or thread.original_line
        place = f"{thread.path}{f':{line}' if line else ''}{' (outdated)' if thread.is_outdated else ''}"
        said += _said("comment", place, present(thread.comments))
        if thread.comments.total_count > len(present(thread.comments)):
            gaps.append(f"Only the first {len(present(thread.comments))} comments of one thread were read.")
    return said, gaps


def _said(kind: Literal["review", "comment"], about: str, remarks: list[_Words]) -> Iterator[Said]:
    """Not those that a maintainer has hidden, or that the user has yet to submit."""
    for words in remarks:
        if words.body.strip() and not words.is_minimized and words.shown != "PENDING":
            is_known = words.viewer_did_author or words.author_association in _INSIDERS
            yield Said(kind, about, login_of(words.author), words.body, not is_known)


async def summaries(github: GitHub, ids: Sequence[str]) -> list[str]:
    """What each of those checks says of itself."""
    answer = await github.ask(_SUMMARIES, {"ids": [id.partition(" ")[0] for id in ids]}, _Summaries)
    return ["\n".join(filter(None, (one.title, one.summary))) if one else "" for one in answer.value.nodes]
