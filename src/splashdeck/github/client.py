"""Typed questions to GitHub, all through the scheduler."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import msgspec

from splashdeck.github.gh import Reply, Request, Sink
from splashdeck.github.refusals import GraphError, problem_of
from splashdeck.github.scheduler import Env, Scheduler
from splashdeck.model.github.access import Freshness, Urgency
from splashdeck.model.problems import DeckError, Problem, failed

T = TypeVar("T")


@dataclass(frozen=True)
class Fetched(Generic[T]):
    value: T
    freshness: Freshness
    has_more: bool = False
    """REST has a further page."""
    errors: tuple[GraphError, ...] = ()
    """Of the parts that GraphQL left null."""
    is_partial: bool = False
    """Organizations that require single sign-on were left out."""

    def problem_at(self, *path: str | int) -> Problem | None:
        """Why that part, or something inside it, is missing."""
        return next((problem_of(e) for e in self.errors if tuple(e.path or ())[: len(path)] == path), None)


class _Graph(msgspec.Struct, Generic[T]):
    data: T
    errors: tuple[GraphError, ...] = ()


@dataclass(frozen=True)
class GitHub:
    scheduler: Scheduler
    env: Env
    urgency: Urgency = "asked"

    async def get(self, address: str, shape: type[T], *, max_age: float = 0) -> Fetched[T]:
        """A repeat is conditional, and costs no quota if nothing has changed."""
        known = await self.scheduler.read(self.env, Request(address), self.urgency, max_age)
        return Fetched(
            _decoded(known.reply, shape), known.freshness, 'rel="next"' in known.reply.headers.get("link", "")
        )

    async def ask(self, query: str, variables: Mapping[str, Any], shape: type[T], *, max_age: float = 0) -> Fetched[T]:
        """No outside text goes in the `query`: all of it is in `variables`."""
        request = Request("graphql", "POST", msgspec.json.encode({"query": query, "variables": variables}))
        known = await self.scheduler.read(self.env, request, self.urgency, max_age)
        answer = _decoded(known.reply, _Graph[shape])  # type: ignore[valid-type]
        is_partial = known.reply.headers.get("x-github-sso", "").startswith("partial-results")
        return Fetched(answer.data, known.freshness, errors=answer.errors, is_partial=is_partial)

    async def download(self, address: str, sink: Sink) -> None:
        await self.scheduler.send(self.env, Request(address), self.urgency, sink=sink)

    async def post(self, address: str, body: Mapping[str, Any], shape: type[T], *, method: str = "POST") -> T:
        """The only way to write, for what the user has just asked for."""
        try:
            reply = await self.scheduler.send(self.env, Request(address, method, msgspec.json.encode(body)), "write")
        finally:
            self.scheduler.forget()
        return _decoded(reply, shape)


def _decoded(reply: Reply, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(reply.body, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise _unreadable(error) from None


def converted(part: object, shape: type[T]) -> T:
    """For a part of an answer whose fields are not known beforehand."""
    try:
        return msgspec.convert(part, shape)
    except msgspec.ValidationError as error:
        raise _unreadable(error) from None


def _unreadable(error: Exception) -> DeckError:
    return failed("GitHub gave an answer that cannot be read.", "Try again in a moment.", str(error))
