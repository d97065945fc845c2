"""The flags that `run` and `plans approve` share, and the task that they ask for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated

from cyclopts import Parameter
from msgspec.structs import replace

from splashdeck.api.commands.tasks import CreateTask
from splashdeck.cli import terms
from splashdeck.cli.invoke import policy_for
from splashdeck.cli.landing import Keep
from splashdeck.cli.preparing import Base, Trust
from splashdeck.cli.sandbox import NoNetwork, NoSandbox
from splashdeck.cli.stages import StageFlags, pipeline_of
from splashdeck.model.base import new_key
from splashdeck.model.permissions import Allow
from splashdeck.model.sandbox import Isolation
from splashdeck.model.tasks import AskedLimits

_ALLOW = (
    "What to grant unasked; by default `all` in a sandbox, and else `edit`. "
    "A task that you follow on a terminal asks for the rest; any other, and a plan, is denied it."
)


@Parameter(name="*")
@dataclass(frozen=True)
class TaskFlags:
    verify: terms.Checks = ()
    hidden_check: terms.HiddenChecks = ()
    path: terms.Paths = ()
    base: Base = None
    include_changes: terms.Include = False
    exclude_changes: terms.Exclude = False
    trust: Trust = False
    apply: Annotated[bool, Parameter(help="Land the work if it passes.")] = False
    keep: Keep = False
    detach: Annotated[bool, Parameter(help="Print its id, and leave it running.")] = False
    allow: Annotated[Allow | None, Parameter(help=_ALLOW)] = None
    no_sandbox: NoSandbox = False
    no_network: NoNetwork = False
    max_passes: terms.MaxPasses = None
    timeout: terms.Seconds = None
    max_tokens: terms.MaxTokens = None
    max_cost: terms.MaxCost = None
    stages: StageFlags = field(default_factory=StageFlags)

    def changes(self) -> terms.Changes | None:
        return terms.chosen_changes(include=self.include_changes, exclude=self.exclude_changes)

    def task(self, folder: str, agents: Sequence[str | None], *, attended: bool) -> CreateTask:
        """With no request yet. `agents` are those that --agent names."""
        return CreateTask(
            key=new_key(),
            folder=folder,
            request="",
            checks=self.verify,
            agent=agents[0],
            limits=AskedLimits(self.max_passes, self.timeout, self.max_tokens, self.max_cost),
            policy=replace(policy_for(self.allow, "edit", attended=attended), in_sandbox=None if self.allow else "all"),
            apply=self.apply,
            base=self.base,
            hidden=self.hidden_check,
            allowed=self.path,
            changes=self.changes() or "exclude",
            isolation=Isolation(not self.no_sandbox, self.no_network),
            keep=self.keep,
            pipeline=pipeline_of(self.stages, agents),
        )


NO_FLAGS = TaskFlags()
