"""The lines of stream-json, out and in. The published schemas are made from these types."""

from datetime import datetime
from typing import Any, Literal

import msgspec
from msgspec import UNSET, UnsetType

from splashdeck.cli import output
from splashdeck.model.base import Record
from splashdeck.model.checks import Verdict, Verification
from splashdeck.model.decisions import Decided
from splashdeck.model.landings import Landed
from splashdeck.model.plans import PlanNode
from splashdeck.model.problems import Problem
from splashdeck.model.routes import Former
from splashdeck.model.stages import Tier
from splashdeck.model.tasks import Contract, Progress, Spent, StageRun, TaskState
from splashdeck.model.transcript import Append, Outcome, Put

VERSION = 1


class StartLine(Record, frozen=True, tag="start", omit_defaults=True):
    """The session exists. From `exec` it has `folder`, and from `run` it has `task`."""

    session: str
    agent: str
    folder: str = ""
    task: str = ""
    race: str = ""


class TaskLine(Record, frozen=True, tag="task"):
    """The task is queued, or has begun a pass or its checks."""

    task: str
    agent: str
    session: str
    title: str
    state: TaskState
    verdict: Verdict
    reason: str
    stale: bool
    created: datetime
    progress: Progress | None
    race: str | None
    plan: str | None


class ProgressLine(Record, frozen=True, tag="progress"):
    """The task has come to another step."""

    task: str
    state: TaskState
    progress: Progress | None


class PassLine(Record, frozen=True, tag="pass"):
    """A pass has begun, or has been checked."""

    task: str
    number: int
    state: Literal["began", "checked"]
    agent: str
    tier: Tier | None
    verdict: Verdict | None
    reason: str


class StageLine(Record, frozen=True, tag="stage"):
    """A stage of a pass has begun or ended."""

    task: str
    stage: StageRun


class DecisionLine(Record, frozen=True, tag="decision"):
    """A pass has been scored, and what follows it has been decided."""

    task: str
    decision: Decided


class EscalationLine(Record, frozen=True, tag="escalation"):
    """The task has gone to another worker. The entries that follow are that session's, and their ids begin again."""

    task: str
    session: str
    agent: str
    left: Former


class PlanLine(Record, frozen=True, tag="plan"):
    """A drafter or a critic has begun. The entries that follow are that session's."""

    plan: str
    state: Literal["drafting", "critiquing"]
    session: str


class NodeLine(Record, frozen=True, tag="node"):
    """A task of a plan has come to another state."""

    plan: str
    node: PlanNode


class ResultLine(Record, frozen=True, tag="result"):
    """The value of `--json`. Which keys it has depends on the command, and on how far that came."""

    state: str
    error: Problem | None
    task: str | UnsetType | None = UNSET
    session: str | UnsetType | None = UNSET
    agent: str | UnsetType = UNSET
    folder: str | UnsetType = UNSET
    branch: str | UnsetType | None = UNSET
    item: str | UnsetType | None = UNSET
    denied: tuple[str, ...] | UnsetType = UNSET
    text: str | UnsetType = UNSET
    outcome: Outcome | UnsetType = UNSET
    verdict: Verdict | UnsetType = UNSET
    reason: str | UnsetType = UNSET
    stale: bool | UnsetType = UNSET
    contract: Contract | UnsetType = UNSET
    digest: str | UnsetType = UNSET
    passes: int | UnsetType = UNSET
    spent: Spent | UnsetType = UNSET
    tier: Tier | UnsetType | None = UNSET
    stages: tuple[StageRun, ...] | UnsetType = UNSET
    decision: Decided | UnsetType | None = UNSET
    former: tuple[Former, ...] | UnsetType = UNSET
    verification: Verification | UnsetType | None = UNSET
    landing: Landed | UnsetType | None = UNSET


OutLine = (
    StartLine
    | Put
    | Append
    | TaskLine
    | ProgressLine
    | PassLine
    | StageLine
    | DecisionLine
    | EscalationLine
    | PlanLine
    | NodeLine
    | ResultLine
)


class Image(Record, frozen=True, forbid_unknown_fields=True):
    """A PNG, JPEG, GIF or WebP image."""

    data: bytes
    name: str = "image"


class PromptLine(Record, frozen=True, tag="prompt", forbid_unknown_fields=True):
    """The first starts a task. Each later one waits for the result before it, and goes on with that task."""

    text: str
    images: tuple[Image, ...] = ()
    version: Literal[1] = 1


class CancelLine(Record, frozen=True, tag="cancel", forbid_unknown_fields=True):
    """Stops the work on the prompt before it, unless that is over."""

    version: Literal[1] = 1


InLine = PromptLine | CancelLine


def emit(line: OutLine) -> None:
    output.json({"version": VERSION, **msgspec.to_builtins(line)})


def json_schema(*, of_input: bool = False) -> dict[str, Any]:
    head: dict[str, Any] = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A line of Splashdeck's stream-json {'input' if of_input else 'output'}, version {VERSION}",
    }
    if not of_input:
        head |= {
            "description": "Later releases may add types and keys to this version. Ignore those that you don't know.",
            "properties": {"version": {"const": VERSION}},
            "required": ["version", "type"],
        }
    schema = msgspec.json.schema(InLine if of_input else OutLine)
    # That is a word of OpenAPI's, which strict validators refuse.
    return {**head, **_without(schema, "discriminator")}


def _without(value: Any, key: str) -> Any:
    if isinstance(value, dict):
        return {name: _without(item, key) for name, item in value.items() if name != key}
    return [_without(item, key) for item in value] if isinstance(value, list) else value


def schema(*, input: bool = False) -> int:
    """Print the JSON Schema of a line of stream-json.

    Parameters
    ----------
    input
        Describe a line of --input-format, in place of one of --output-format.
    """
    output.out.line(msgspec.json.format(msgspec.json.encode(json_schema(of_input=input))).decode())
    return 0
