"""What differs between the versions of ACP, and what the engine lends to each."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Protocol

import msgspec

from splashdeck.engines.acp.history import Retelling
from splashdeck.engines.acp.quota import limit_reached
from splashdeck.engines.acp.translate import Translator
from splashdeck.engines.base import Resume
from splashdeck.engines.fields import Json, as_json, field
from splashdeck.engines.process import AgentProcess
from splashdeck.model.agents import Agent, signed_out
from splashdeck.model.changes import Change, ToolChanged
from splashdeck.model.problems import DeckError, Problem, failed
from splashdeck.model.turns import Stop
from splashdeck.system.jsonrpc import RemoteError

STOPS: dict[str, Stop] = {
    "end_turn": "finished",
    "cancelled": "cancelled",
    "max_tokens": "out_of_tokens",
    "max_turn_requests": "out_of_requests",
    "refusal": "refusal",
}
_AUTH_REQUIRED = -32000


@dataclass(frozen=True)
class Capabilities:
    """What an agent says of itself in its reply to `initialize`."""

    version: str | None = None
    images: bool = False
    embeds: bool = False
    steers: bool = False
    resumes: bool = False
    forks: bool = False
    lists: bool = False
    replays: bool = False
    deletes: bool = False
    closes: bool = False
    extra_folders: bool = False
    transports: tuple[str, ...] = ()
    """Of the MCP servers that it can be given."""
    tells_sign_in: bool = False
    tells_quota: bool = False


@dataclass
class Line:
    """The way to one agent, and the conversation that is open there."""

    agent: Agent
    process: AgentProcess
    session: str | None = None

    async def request(self, method: str, **params: object) -> Any:
        try:
            return await self.process.request(method, params)
        except RemoteError as error:
            raise self.explain(error) from None

    def explain(self, error: RemoteError) -> DeckError:
        if limit := limit_reached(self.agent.name, error):
            return limit
        if self.agent.takes_handover and (problem := field(dict, error.data, "problem")):
            return DeckError(msgspec.convert(problem, Problem))
        if error.code == _AUTH_REQUIRED:
            return signed_out(self.agent, error.message)
        detail = "" if error.data is None else as_json(error.data)
        return failed(f"{self.agent.name} answered with an error: {error.message}", detail=detail)

    def is_ours(self, params: Json) -> bool:
        """Updates may come before the reply that gives our id. Later, another id is a subagent's."""
        return self.session in (None, params.get("sessionId", self.session))


class Dialect(Protocol):
    translator: Translator

    def greeting(self, info: Json, elicitation: Json) -> Json:
        """The parameters of `initialize`."""

    def greeted(self, reply: Any) -> Capabilities: ...

    async def restore(self, resume: Resume, where: Json) -> Any:
        """Open an earlier conversation, and return the agent's reply."""

    async def replay(self, conversation: str, where: Json, retelling: Retelling) -> None:
        """Ask for an earlier conversation, and wait for the end of it."""

    async def settle(self) -> None:
        """Wait until a restored conversation can take a prompt."""

    async def prompt(self, text: str, blocks: list[Json], **more: object) -> Stop:
        """`more` are further parameters for our own agent, which speaks v1."""

    async def steer(self, text: str, blocks: list[Json]) -> bool: ...

    def changes(self, params: Json, update: Json) -> Iterable[Change]:
        """What a `session/update` means."""

    def permission(self, params: Any) -> ToolChanged:
        """What a `session/request_permission` asks about."""
