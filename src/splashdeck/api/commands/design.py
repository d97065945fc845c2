"""Design: a read-only conversation, and the drafting, critique and revising of its plan.

Those that set an agent to work answer at once. `PlanChanged` and `plans/get` tell the rest: the plan goes from
`drafting` through `critiquing` to `review`, with a `problem` if the drafter or the critic failed. `work/cancel` stops
either, or else discards the plan, and `plans/approve` runs it.
"""

from typing import Annotated

from msgspec import Meta

from splashdeck.api.commands import Command
from splashdeck.model.plans import WorkPlan
from splashdeck.model.sessions import Session
from splashdeck.model.stages import Hand


class StartDesign(Command[Session], frozen=True):
    """A session whose worktree has the purpose `design`. It takes prompts like any other, and starts no agent yet."""

    method = "design/start"
    folder: str
    drafter: Hand = Hand()
    """What is empty comes from `[stages.plan]`, and then from the default agent."""
    prompt: str = ""
    """The first prompt, where it is known already, to name the session after. It is not sent."""
    base: str | None = None
    """What the agent reads, as for `sessions/create`."""


class Crystallize(Command[WorkPlan], frozen=True):
    """Has a design session's agent write its plan, or the next revision of that, and then a critic read it."""

    method = "design/crystallize"
    session: str
    note: str = ""
    """The request itself, in a session that has had no prompt."""
    critic: Hand = Hand()
    """What is empty comes from the plan's last critic, then from `[stages.critic]`, and then from the drafter."""
    attended: bool = True
    """Whether someone is there to answer the agent's questions."""
    checks: tuple[str, ...] = ()
    """For the whole. Every draft keeps them."""
    writer: str = ""
    """The agent for its tasks, unless its approval names one."""
    seconds: Annotated[float, Meta(gt=0, lt=1e9)] | None = None
    """For the drafter, and again for the critic."""


class RevisePlan(Command[WorkPlan], frozen=True):
    """Gives the last revision, its critique and the user's note back to the drafter. The critic reads the next."""

    method = "design/revise"
    id: str
    note: str = ""
    critic: Hand = Hand()
    attended: bool = True


class EditPlan(Command[WorkPlan], frozen=True):
    """Stores the user's own text as a new revision, which the critic then reads. One that is no change stores none."""

    method = "design/edit"
    id: str
    revision: int
    """The one that was edited, which must be the last."""
    text: str
    """As `design/export` gives it. A fault is refused as `usage`, naming the place."""
    critique: bool | None = True
    """With None, a plan from a file has a critic only once the user has asked for one."""
    critic: Hand = Hand()


class CritiquePlan(Command[WorkPlan], frozen=True):
    """Has a critic read the last revision, where that has no critique."""

    method = "design/critique"
    id: str
    critic: Hand = Hand()


class ExportPlan(Command[str], frozen=True):
    """A revision as the JSON text that `plans/run` reads."""

    method = "design/export"
    id: str
    revision: int | None = None
    """None is the last."""
