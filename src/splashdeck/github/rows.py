"""Issues and pull requests as rows: what is asked about each, in every list that has them."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any, Generic, Literal, TypeVar

import msgspec
from msgspec.structs import replace

from splashdeck.github.client import Fetched
from splashdeck.github.refusals import hidden_by_sso
from splashdeck.model.github.marks import needs
from splashdeck.model.github.rows import InboxRow, ReviewDecision, RowLabel
from splashdeck.model.problems import Problem, usage

T = TypeVar("T")

PAGE = 30
PAGE_INFO = "pageInfo { hasNextPage endCursor }"
NEWEST_FIRST = "orderBy: {field: UPDATED_AT, direction: DESC}"

_SHARED = """id number title url updatedAt author { login } repository { nameWithOwner } comments { totalCount }
labels(first: 10) { totalCount nodes { name color } } assignees(first: 10) { nodes { login } }"""
_FRAGMENTS = {
    "IssueRow": f"on Issue {{ {_SHARED} issueState: state }}",
    "PullRow": f"""on PullRequest {{ {_SHARED} pullState: state isDraft headRefName headRepository {{ nameWithOwner }}
reviewDecision statusCheckRollup {{ state }}
reviewRequests(first: 15) {{ {PAGE_INFO} nodes {{ requestedReviewer {{ ... on User {{ login }} }} }} }} }}""",
}
ENDINGS: dict[str, Literal["closed", "merged"]] = {"CLOSED": "closed", "MERGED": "merged"}
_CHECKS: dict[str, Literal["passed", "failed"]] = {"SUCCESS": "passed", "FAILURE": "failed", "ERROR": "failed"}
DECISIONS: dict[str | None, ReviewDecision] = {
    "APPROVED": "approved",
    "CHANGES_REQUESTED": "changes_requested",
    "REVIEW_REQUIRED": "review_required",
}


class Wire(msgspec.Struct, rename="camel"):
    pass


class Actor(Wire):
    login: str = ""


class Named(Wire):
    name_with_owner: str


class PageInfo(Wire):
    has_next_page: bool = False
    end_cursor: str | None = None
    has_previous_page: bool = False
    start_cursor: str | None = None


class Connection(Wire, Generic[T]):
    nodes: list[T | None] | None = None
    total_count: int = 0
    issue_count: int = 0
    page_info: PageInfo = msgspec.field(default_factory=PageInfo)

    @property
    def after(self) -> str | None:
        return self.page_info.end_cursor if self.page_info.has_next_page else None

    def extend(self, following: "Connection[T]") -> None:
        self.nodes = [*(self.nodes or ()), *(following.nodes or ())]
        self.page_info, self.total_count = following.page_info, following.total_count


def present(connection: Connection[T] | None) -> list[T]:
    """GitHub puts null in the place of what it failed to give, or may not show."""
    return [node for node in (connection and connection.nodes) or () if node is not None]


class _Label(Wire):
    name: str
    color: str


class _Rollup(Wire):
    state: str


class _ReviewRequest(Wire):
    requested_reviewer: Actor | None


class Item(Wire, kw_only=True):
    id: str
    number: int
    title: str
    url: str
    updated_at: datetime
    author: Actor | None
    repository: Named
    comments: Connection[None]
    labels: Connection[_Label] | None
    assignees: Connection[Actor]
    issue_state: str = ""
    pull_state: str = ""
    is_draft: bool = False
    head_ref_name: str | None = None
    head_repository: Named | None = None
    review_decision: str | None = None
    status_check_rollup: _Rollup | None = None
    review_requests: Connection[_ReviewRequest] | None = None


def document(name: str, variables: Mapping[str, Any], selections: str) -> str:
    """Each variable is text: one whose name begins with `after` or `before` may be null. It also asks who is asking."""
    declared = ", ".join(f"${each}: String{'' if each.startswith(('after', 'before')) else '!'}" for each in variables)
    fragments = [f"fragment {each} {body}" for each, body in _FRAGMENTS.items() if f"...{each}" in selections]
    head = f"query {name}({declared})" if declared else f"query {name}"
    return " ".join(" ".join([f"{head} {{ viewer {{ login }} {selections} }}", *fragments]).split())


def login_of(actor: Actor | None) -> str | None:
    return actor.login if actor else None


def link(url: str) -> str:
    return url if url.startswith("https://") else ""


def row_of(item: Item, login: str) -> InboxRow:
    labels = tuple(
        RowLabel(label.name, label.color if re.fullmatch("[0-9a-fA-F]{6}", label.color) else "888888")
        for label in present(item.labels)
    )
    row = InboxRow(
        key=item.id,
        kind="pull" if item.pull_state else "issue",
        repository=item.repository.name_with_owner,
        title=item.title,
        url=link(item.url),
        author=login_of(item.author),
        updated=item.updated_at,
        number=item.number,
        state=ENDINGS.get(item.pull_state or item.issue_state) or ("draft" if item.is_draft else "open"),
        branch=item.head_ref_name,
        head_repository=item.head_repository.name_with_owner if item.head_repository else None,
        labels=labels,
        more_labels=item.labels.total_count - len(labels) if item.labels else 0,
        assignees=tuple(each.login for each in present(item.assignees)),
        comments=item.comments.total_count,
        checks=_CHECKS.get(item.status_check_rollup.state, "pending") if item.status_check_rollup else None,
        review=DECISIONS.get(item.review_decision),
    )
    reviewers = [login_of(each.requested_reviewer) or "" for each in present(item.review_requests)]
    return replace(row, needs=needs(row, login, reviewers))


def left_out(answer: Fetched[Any], *path: str) -> Problem | None:
    """Why a list that spans organizations is incomplete."""
    is_hidden = answer.is_partial or any("SAML" in error.message for error in answer.errors)
    return hidden_by_sso() if is_hidden else answer.problem_at(*path)


def joined(cursors: Mapping[str, str | None]) -> str | None:
    """One cursor for several lists that are paged together. Those that have ended are not in it."""
    going = {part: after for part, after in cursors.items() if after is not None}
    return msgspec.json.encode(going).decode() if going else None


def parted(cursor: str | None, parts: Mapping[str, object]) -> dict[str, str | None]:
    try:
        going = msgspec.json.decode(cursor, type=dict[str, str]) if cursor else dict.fromkeys(parts, "")
    except msgspec.DecodeError:
        going = {}
    if not going or not going.keys() <= parts.keys():
        raise usage("This is not a cursor of that list.", "Load the list again from its start.")
    return {part: after or None for part, after in going.items()}
