"""Who answers an agent's request for permission."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Literal

from msgspec.structs import replace

from splashdeck.model.base import Record
from splashdeck.model.tools import ToolTerms
from splashdeck.model.transcript import Choice, ToolKind

Allow = Literal["none", "edit", "all"]

_FILE_KINDS = ("read", "search", "edit", "delete", "move")


class Policy(Record, frozen=True):
    """Advice, not containment: it applies only when the agent chooses to ask."""

    allow: Allow = "none"
    """What is granted unasked. `edit` covers reading and changing files inside the session's folders."""
    ask: bool = True
    """Whether a person is there for the rest. If not, it is denied."""
    in_sandbox: Allow | None = None
    """Takes the place of `allow` for an agent whose process is confined."""
    strict: bool = False
    """Even with a person there, an agent's own sandbox may let no more through than `allow` does."""
    tools: ToolTerms | None = None
    """For the built-in agent."""

    def asking_if(self, attended: bool) -> "Policy":
        return replace(self, ask=self.ask and attended)

    def for_process(self, *, confined: bool) -> "Policy":
        return replace(self, allow=self.in_sandbox, in_sandbox=None) if confined and self.in_sandbox else self


def for_reading(asked: Policy, *, takes_terms: bool) -> Policy:
    """In a read-only session, whatever was asked for. In the sandbox no command can write, so none is asked about."""
    tools = replace(asked.tools or ToolTerms(), mode="read-only") if takes_terms else asked.tools
    return Policy("none", asked.ask, in_sandbox="all", strict=True, tools=tools)


def grants(policy: Policy, kind: ToolKind, paths: Sequence[PurePath], folders: Sequence[PurePath]) -> bool:
    """Whether a request is granted unasked. `paths` and `folders` are absolute, with links resolved."""
    if policy.allow == "edit":
        # `think` is an agent's own bookkeeping, such as its to-do list.
        covered = kind == "think" or (kind in _FILE_KINDS and bool(paths))
        return covered and all(_inside(path, folders) for path in paths)
    return policy.allow == "all"


def _inside(path: PurePath, folders: Sequence[PurePath]) -> bool:
    # Git's own files name programs to run, so a write there is a command in disguise.
    return any(
        path.is_relative_to(folder) and ".git" not in (part.lower() for part in path.relative_to(folder).parts)
        for folder in folders
    )


def choose(choices: Sequence[Choice], *, allow: bool) -> Choice | None:
    """Pick a one-time answer. Agents differ in ids and order, so only the kind counts."""
    return next((choice for choice in choices if choice.kind == ("allow_once" if allow else "reject_once")), None)
