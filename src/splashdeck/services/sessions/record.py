"""A session's stored facts. Each change is saved and announced here, and nowhere else."""

from typing import Any

from msgspec.structs import replace

from splashdeck.api.events import ControlsChanged, SessionChanged
from splashdeck.model.base import now
from splashdeck.model.sessions import Controls, Queue, Session, Usage
from splashdeck.services.core import Core
from splashdeck.store.store import Written


class SessionRecord:
    def __init__(self, core: Core, session: Session) -> None:
        self._core = core
        self.session = session
        self.controls = Controls()

    async def load_controls(self) -> None:
        self.controls = await self._core.store.controls(self.session.id)

    def update(self, *, active: bool = False, **fields: Any) -> Written:
        """`active` moves the session to the top of the list."""
        texts = {
            name: self._core.redactor.record(fields[name]) for name in ("title", "draft", "problem") if name in fields
        }
        self.session = replace(self.session, **fields | texts | ({"updated": now()} if active else {}))
        self._core.bus.publish(SessionChanged(self.session))
        return self._core.store.save_session(self.session)

    def update_controls(self, **fields: Any) -> None:
        controls = replace(self.controls, **{name: self._core.redactor.record(value) for name, value in fields.items()})
        if controls != self.controls:
            self._set_controls(controls)

    def update_queue(self, queue: Queue) -> Written:
        """Its prompts come redacted."""
        return self._set_controls(
            replace(self.controls, queue=replace(queue, held=self._core.redactor.text(queue.held)))
        )

    def _set_controls(self, controls: Controls) -> Written:
        self.controls = controls
        self._core.bus.publish(ControlsChanged(self.session.id, controls))
        return self._core.store.save_controls(self.session.id, controls)

    def update_usage(self, usage: Usage) -> None:
        """A figure that an update leaves out keeps its value."""
        given = {name: value for name in usage.__struct_fields__ if (value := getattr(usage, name)) is not None}
        self.update_controls(usage=replace(self.controls.usage, **given))
