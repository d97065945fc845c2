"""GitHub's ways of saying no, in plain words."""

import contextlib
import re
from datetime import datetime

import msgspec

from splashdeck.github.gh import Reply, signed_out
from splashdeck.model.problems import DeckError, Problem

NO_PERMISSION = "Your login may not do this on GitHub."
_SSO_HINT = "Authorize your token for single sign-on on GitHub, or run: gh auth refresh"


class GraphError(msgspec.Struct, frozen=True):
    message: str = ""
    type: str = ""
    path: tuple[str | int, ...] | None = None


class Refused(DeckError):
    """GitHub answered, with an error."""

    def __init__(self, problem: Problem, status: int) -> None:
        super().__init__(problem)
        self.status = status


class Held(DeckError):
    """A rate limit, or the reserve, is in the way."""

    def __init__(self, message: str, until: datetime) -> None:
        super().__init__(Problem("blocked", message, f"It ends at {until.astimezone():%H:%M %Z}."))
        self.until = until


class _Said(msgspec.Struct):
    message: str = ""
    errors: list[GraphError | str] | None = None
    data: dict[str, msgspec.Raw] | None = None


def _said(reply: Reply) -> _Said:
    with contextlib.suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return msgspec.json.decode(reply.body, type=_Said)
    return _Said()


def is_rate_limit(reply: Reply, *, is_graph: bool) -> bool:
    """GraphQL tells of one with status 200, and REST with the 403 that otherwise means no access."""
    if reply.status == 200:
        errors = (_said(reply).errors or ()) if is_graph and b"RATE_LIMIT" in reply.body else ()
        return any(isinstance(error, GraphError) and error.type.startswith("RATE_LIMIT") for error in errors)
    is_named = "retry-after" in reply.headers or "rate limit" in _said(reply).message.lower()
    return reply.status == 429 or (reply.status == 403 and is_named)


def require_answer(host: str, reply: Reply, *, is_graph: bool) -> None:
    if reply.status >= 400:
        raise _refusal(host, reply)
    if is_graph and (said := _said(reply)).data is None:
        error = next((error for error in said.errors or () if isinstance(error, GraphError)), GraphError())
        # One with no type is GitHub's own trouble, such as a query that took too long.
        raise Refused(problem_of(error), 400 if error.type else 502)


def _refusal(host: str, reply: Reply) -> Refused:
    said, sso = _said(reply), reply.headers.get("x-github-sso", "")
    detail = "\n".join(
        filter(None, (said.message, *(e if isinstance(e, str) else e.message for e in said.errors or ())))
    )
    match reply.status:
        case 401:
            problem = signed_out(host).problem
        case 403 if sso.startswith("required"):
            link = re.search(rf"url=(https://{re.escape(host)}/\S+)", sso)
            problem = _needs_sso(f"Authorize your token at {link[1]}" if link else _SSO_HINT)
        case 403:
            problem = Problem("blocked", NO_PERMISSION, "Run: gh auth status", detail)
        case 404:
            problem = _not_found(detail)
        case 410:
            problem = Problem("failed", "GitHub no longer has this, or it is turned off.", "", detail)
        case status if status >= 500:
            problem = Problem("failed", f"GitHub is having trouble (status {status}).", "Try again in a moment.")
        case status:
            problem = Problem("failed", f"GitHub refused the request (status {status}).", "", detail)
    return Refused(problem, reply.status)


def problem_of(error: GraphError) -> Problem:
    if error.type == "NOT_FOUND":
        return _not_found(error.message)
    if error.type == "FORBIDDEN" and "SAML" in error.message:
        return _needs_sso(_SSO_HINT)
    if error.type in ("FORBIDDEN", "INSUFFICIENT_SCOPES"):
        return Problem("blocked", NO_PERMISSION, "Run: gh auth status", error.message)
    return Problem("failed", "GitHub could not answer this.", "Try again in a moment.", error.message)


def hidden_by_sso() -> Problem:
    return Problem("blocked", "Organizations that require single sign-on are left out.", _SSO_HINT)


def _needs_sso(hint: str) -> Problem:
    return Problem("blocked", "This organization requires single sign-on.", hint)


def _not_found(detail: str) -> Problem:
    return Problem("failed", "GitHub does not have this, or your login cannot see it.", "", detail)
