"""A session's stored facts. Each change is saved and announced here, and nowhere else."""

from datetime import datetime
from typing import Any

from msgspec.structs import replace

from splashdeck.api.events import ControlsChanged, SessionChanged
from splashdeck.model import attention_rules as rules
from splashdeck.model.attention import Attention
from splashdeck.model.base import now
from splashdeck.model.controls import Controls, Queue, Usage
from splashdeck.model.github.pulls import PullRequest
from splashdeck.model.history_rules import after_move
from splashdeck.model.limit_rules import standing_limit
from splashdeck.model.plans import WorkPlan
from splashdeck.model.problems import refused, usage
from splashdeck.model.sessions import Session
from splashdeck.model.tasks import Task
from splashdeck.model.transcript import Request
from splashdeck.services.core import Core
from splashdeck.store.store import Written

_NOT_LOADED = Controls()


class SessionRecord:
    def __init__(self, core: Core, session: Session) -> None:
        self._core = core
        self.session = session
        self.controls = _NOT_LOADED
        self.attendants = 0
        """How many commands are waiting to print how its turn ends."""
        self.watchers = 0
        """How many clients show it."""
        self.rewinding = 0
        """How many rewinds are under way in its folder."""
        self.racing = False
        """Its task is in a race, whose end will raise one item for all."""
        self.on_errand = False
        """Its turns are Splashdeck's own questions, and whoever put them will tell how they went."""
        self._asking = self._in_task = False

    def require_no_rewind(self) -> None:
        if self.rewinding:
            raise refused("A rewind is under way in this folder.", "Try again in a moment.")

    async def load_controls(self) -> None:
        self.controls = await self._core.store.controls(self.session.id)

    def update(self, *, active: bool = False, **fields: Any) -> Written:
        """`active` moves the session to the top of the list."""
        texts = {
            name: self._core.redactor.record(fields[name]) for name in ("title", "draft", "problem") if name in fields
        }
        session = replace(self.session, **fields | texts | ({"updated": now()} if active else {}))
        if session.connected != self.session.connected:
            session = replace(session, history=replace(session.history, seen=now()))
        if session.agent_session != self.session.agent_session:
            session = replace(session, history=after_move(self.session, session, now()))
        if session.limit:
            session = replace(session, limit=standing_limit(self.session, session))
        given = rules.Circumstances(
            turn_ended="outcome" in fields,
            asking=self._asking,
            in_task=self._in_task or self.on_errand,
            queued=rules.is_flowing(self.controls.queue),
            attended=self.attendants > 0,
        )
        return self._set(replace(session, attention=rules.after_change(self.session, session, given, now())))

    def note_request(self, request: Request | None) -> None:
        """The oldest that waits for the user, redacted."""
        self._asking = request is not None
        self._set_attention(rules.after_request(self.session, request, now()))

    def note_task(self, before: Task | None, task: Task) -> None:
        self._in_task = task.state == "working"
        if not self.racing:
            self._set_attention(rules.after_task(self.session, before, task, now()))

    def note_plan(self, plan: WorkPlan) -> None:
        self._set_attention(rules.after_plan(self.session, plan, now()))

    def note_pull(self, pull: PullRequest | None, attention: Attention | None) -> None:
        self._set(replace(self.session, pull=pull, attention=attention))

    async def dismiss(self, since: datetime | None) -> None:
        """With `since`, an item that has taken that one's place stays."""
        item = self.session.attention
        if item is None or since not in (None, item.since):
            return
        if item.entry is not None:
            hint = f"Answer it in the workbench, or run: splashdeck cancel {self.session.id}"
            raise usage("A request that the agent waits on cannot be dismissed.", hint)
        await self._set(replace(self.session, attention=None))

    def settle(self) -> Written:
        """Its work goes on elsewhere, so nothing of its last turn waits for the user."""
        state = self.session.state if self.session.is_busy else "idle"
        return self._set(replace(self.session, state=state, problem=None, limit=None, attention=None))

    def leave_task(self) -> Written:
        """Its task has gone to another worker."""
        self._in_task, self.session = False, replace(self.session, task=None)
        return self.settle()

    def _set_attention(self, attention: Attention | None) -> None:
        if attention != self.session.attention:
            self._set(replace(self.session, attention=attention))

    def _set(self, session: Session) -> Written:
        self.session = session
        self._core.bus.publish(SessionChanged(session))
        return self._core.store.save_session(session)

    def update_controls(self, **fields: Any) -> None:
        controls = replace(self.controls, **{name: self._core.redactor.record(value) for name, value in fields.items()})
        if controls != self.controls:
            self._set_controls(controls)

    def update_queue(self, queue: Queue) -> Written:
        """Its prompts come redacted."""
        queue = replace(queue, held=self._core.redactor.text(queue.held))
        self._set_attention(rules.after_queue(self.session, self.controls.queue, queue, now()))
        return self._set_controls(replace(self.controls, queue=queue))

    def _set_controls(self, controls: Controls) -> Written:
        self.controls = controls
        self._core.bus.publish(ControlsChanged(self.session.id, controls))
        return self._core.store.save_controls(self.session.id, controls)

    def update_usage(self, usage: Usage) -> None:
        """A figure that an update leaves out keeps its value."""
        given = {name: value for name in usage.__struct_fields__ if (value := getattr(usage, name)) is not None}
        if usage.cost is not None or usage.least_cost is not None:
            given |= {"cost": usage.cost, "least_cost": usage.least_cost}
        self.update_controls(usage=replace(self.controls.usage, **given))
