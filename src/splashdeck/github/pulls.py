"""How pull requests stand, with their checks and reviews. One request asks about many."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import get_args

from splashdeck.github.client import Fetched, GitHub
from splashdeck.github.refusals import Held
from splashdeck.github.rows import DECISIONS, ENDINGS, Actor, Connection, Named, Wire, link, login_of, present
from splashdeck.model.github.access import Freshness
from splashdeck.model.github.pulls import CheckState, PullCheck, PullRequest, PullReview
from splashdeck.model.problems import DeckError, Problem

BATCH = 30
"""With three connections each, a request for so many costs one point."""
MOST_PAGES = 10

_CHECKS = """
fragment Checks on StatusCheckRollupContextConnection {
  totalCount pageInfo { hasNextPage endCursor }
  nodes {
    ... on CheckRun {
      id name conclusion detailsUrl databaseId checkSuite { workflowRun { databaseId event workflow { name } } }
    }
    ... on StatusContext { id name: context state createdAt detailsUrl: targetUrl }
  }
}"""
_STANDING = """
query PullStanding($ids: [ID!]!) {
  nodes(ids: $ids) {
    ... on PullRequest {
      id number title url state isDraft reviewDecision baseRefName headRefName headRefOid
      repository { nameWithOwner } headRepository { nameWithOwner }
      latestOpinionatedReviews(first: 100, writersOnly: true) {
        pageInfo { hasNextPage } nodes { id state author { login } }
      }
      commits(last: 1) { nodes { commit { statusCheckRollup { id contexts(first: 100) { ...Checks } } } } }
    }
  }
}"""
_STATES: dict[str | None, CheckState] = {
    **dict.fromkeys((None, "PENDING", "EXPECTED"), "running"),
    **dict.fromkeys(("NEUTRAL", "SKIPPED"), "skipped"),
    "SUCCESS": "passed",
}
_GONE = Problem("failed", "GitHub no longer shows this pull request to your login.", "Run: gh auth status")


class _Workflow(Wire):
    name: str


class _Run(Wire):
    database_id: int
    event: str
    workflow: _Workflow


class _Suite(Wire):
    workflow_run: _Run | None


class _Check(Wire):
    id: str
    name: str
    details_url: str | None
    conclusion: str | None = None
    database_id: int | None = None
    check_suite: _Suite | None = None
    state: str | None = None
    created_at: str = ""


class _Rollup(Wire):
    contexts: Connection[_Check]
    id: str = ""


class _Commit(Wire):
    status_check_rollup: _Rollup | None


class _Head(Wire):
    commit: _Commit


class _Review(Wire):
    id: str
    state: str
    author: Actor | None


class _Pull(Wire):
    id: str
    number: int
    title: str
    url: str
    state: str
    is_draft: bool
    review_decision: str | None
    base_ref_name: str
    head_ref_name: str
    head_ref_oid: str
    repository: Named
    head_repository: Named | None
    latest_opinionated_reviews: Connection[_Review] | None
    commits: Connection[_Head]

    @property
    def rollup(self) -> _Rollup | None:
        return next((head.commit.status_check_rollup for head in present(self.commits)), None)


class _Nodes(Wire):
    nodes: list[_Pull | None]


@dataclass(frozen=True)
class Standings:
    found: dict[str, PullRequest | Freshness]
    """By id. A `Freshness` says why there is no news of one."""
    requests: int


async def standings(github: GitHub, ids: Sequence[str]) -> Standings:
    """Of one batch."""
    at = github.scheduler.clock()
    try:
        answer = await github.ask(_STANDING + _CHECKS, {"ids": ids}, _Nodes)
    except DeckError as error:
        until = error.until if isinstance(error, Held) else None
        return Standings(dict.fromkeys(ids, Freshness(at, error.problem, until)), 1)
    if answer.freshness.problem:
        return Standings(dict.fromkeys(ids, answer.freshness), 1)
    pulls = answer.value.nodes
    requests = 1 + await _read_further_checks(github, [pull.rollup for pull in pulls if pull and pull.rollup])
    found: dict[str, PullRequest | Freshness] = {}
    for place, (id, pull) in enumerate(zip(ids, pulls, strict=True)):
        problem = answer.problem_at("nodes", place)
        host = github.scheduler.host
        found[id] = _standing(pull, host, at, problem) if pull else Freshness(at, problem or _GONE)
    return Standings(found, requests)


async def _read_further_checks(github: GitHub, rollups: list[_Rollup]) -> int:
    """Adds to each until it is whole or a page fails. Gives the number of requests."""
    for requests in range(MOST_PAGES - 1):
        if not (rollups := [rollup for rollup in rollups if rollup.contexts.after]):
            return requests
        try:
            pages = await _next_pages(github, rollups)
        except DeckError:
            return requests + 1
        if pages.freshness.problem:
            return requests + 1
        read = [(rollup, page) for n, rollup in enumerate(rollups) if (page := pages.value.get(f"r{n}"))]
        for rollup, page in read:
            rollup.contexts.extend(page.contexts)
        rollups = [rollup for rollup, _ in read]
    return MOST_PAGES - 1


async def _next_pages(github: GitHub, rollups: list[_Rollup]) -> Fetched[dict[str, _Rollup | None]]:
    places = range(len(rollups))
    declared = ", ".join(f"$id{n}: ID!, $after{n}: String" for n in places)
    fields = " ".join(
        f"r{n}: node(id: $id{n}) {{ ... on StatusCheckRollup {{ contexts(first: 100, after: $after{n}) {{ ...Checks }} }} }}"  # noqa: E501
        for n in places
    )
    variables = {f"id{n}": rollups[n].id for n in places} | {f"after{n}": rollups[n].contexts.after for n in places}
    return await github.ask(
        f"query PullChecks({declared}) {{ {fields} }}{_CHECKS}", variables, dict[str, _Rollup | None]
    )


def _standing(pull: _Pull, host: str, at: datetime, problem: Problem | None) -> PullRequest:
    page, reviews = pull.rollup.contexts if pull.rollup else Connection[_Check](), pull.latest_opinionated_reviews
    checks = sorted(
        map(_check, _latest(present(page))), key=lambda one: (get_args(CheckState).index(one.state), one.name)
    )
    gaps = [f"Only {len(present(page)):,} of its {page.total_count:,} checks were read."] if page.after else []
    gaps += ["Only its first 100 reviews were read."] if reviews and reviews.page_info.has_next_page else []
    gaps += [f"Some of its checks or reviews were not read. {problem.message}"] if problem else []
    return PullRequest(
        id=pull.id,
        host=host,
        repository=pull.repository.name_with_owner,
        number=pull.number,
        title=pull.title,
        url=link(pull.url),
        state=ENDINGS.get(pull.state) or ("draft" if pull.is_draft else "open"),
        into=pull.base_ref_name,
        branch=pull.head_ref_name,
        source=pull.head_repository.name_with_owner if pull.head_repository else None,
        commit=pull.head_ref_oid,
        decision=DECISIONS.get(pull.review_decision),
        checks=tuple(checks),
        counts=dict(Counter(check.state for check in checks)),
        reviews=tuple(
            PullReview(
                review.id, login_of(review.author), "approved" if review.state == "APPROVED" else "changes_requested"
            )
            for review in present(reviews)
            if review.state in ("APPROVED", "CHANGES_REQUESTED")
        ),
        incomplete=" ".join(gaps),
        freshness=Freshness(at),
        changed=at,
    )


def _run_of(check: _Check) -> _Run | None:
    return check.check_suite.workflow_run if check.check_suite else None


def _latest(checks: list[_Check]) -> list[_Check]:
    """A commit keeps the jobs of a run that a later run of the same workflow has replaced."""
    runs = sorted(((run, check) for check in checks if (run := _run_of(check))), key=lambda pair: pair[0].database_id)
    newest = {(run.workflow.name, run.event, check.name): run.database_id for run, check in runs}
    replaced = {check.id for run, check in runs if run.database_id != newest[run.workflow.name, run.event, check.name]}
    return [check for check in checks if check.id not in replaced]


def _check(check: _Check) -> PullCheck:
    run, state = _run_of(check), _STATES.get(check.conclusion or check.state, "failed")
    return PullCheck(
        # A commit status is set anew under the same id.
        f"{check.id} {check.created_at}".strip(),
        f"{run.workflow.name} / {check.name}" if run else check.name,
        state,
        link(check.details_url or ""),
        check.database_id if run else None,
    )
