"""An issue or a pull request, as far as work on it needs."""

import asyncio
from typing import Literal

from splashdeck.github.client import GitHub
from splashdeck.github.rows import ENDINGS, Actor, Named, Wire, login_of
from splashdeck.model.github.items import ItemName
from splashdeck.model.github.outside import visible
from splashdeck.model.github.remotes import owner_and_name
from splashdeck.model.github.work import OfferedHead, PreparedItem, request_for
from splashdeck.model.lines import flat
from splashdeck.model.problems import DeckError, usage

_QUERY = """
query($owner: String!, $name: String!, $number: Int!) {
  viewer { login }
  repository(owner: $owner, name: $name) {
    nameWithOwner
    issueOrPullRequest(number: $number) {
      ... on Issue { title body author { login } issueState: state }
      ... on PullRequest {
        title body author { login } state headRefName headRefOid headRepository { nameWithOwner }
      }
    }
  }
}"""


class _Item(Wire):
    title: str
    body: str
    author: Actor | None
    state: str = ""
    issue_state: str = ""
    head_ref_name: str = ""
    head_ref_oid: str = ""
    head_repository: Named | None = None


class _Repository(Named):
    issue_or_pull_request: _Item | None


class _Answer(Wire):
    viewer: Actor
    repository: _Repository | None


async def prepared_item(github: GitHub, repository: str, number: int, prompt: str) -> tuple[PreparedItem, str]:
    """And the login that asked."""
    owner, name = owner_and_name(repository)
    fetched = await github.ask(_QUERY, {"owner": owner, "name": name, "number": number}, _Answer)
    if problem := fetched.freshness.problem:
        raise DeckError(problem)
    login, home = fetched.value.viewer.login, fetched.value.repository
    if not (home and (found := home.issue_or_pull_request)):
        if any(error.type != "NOT_FOUND" for error in fetched.errors) and (problem := fetched.problem_at()):
            raise DeckError(problem)
        message = f"GitHub shows {login} no issue or pull request {repository}#{number}."
        raise usage(message, "Check the name and the number, and that this login may read the repository.")
    item = ItemName(home.name_with_owner, number, "pull" if found.head_ref_oid else "issue")
    author, head = login_of(found.author), None
    if item.kind == "pull":
        source = found.head_repository.name_with_owner if found.head_repository else None
        # Who opened it says nothing: anyone can propose a branch of anyone's fork.
        is_ours = source is not None and (source == item.repository or source.split("/")[0] == login)
        head = OfferedHead(found.head_ref_oid, found.head_ref_name, source, stranger=not is_ours)
    state: Literal["open", "closed", "merged"] = ENDINGS.get(found.state or found.issue_state) or "open"
    request, is_cut = await asyncio.to_thread(request_for, item, author, found.title, found.body, prompt)
    return PreparedItem(item, flat(visible(found.title)), state, author, request, is_cut, head), login
