"""The delegations' stored facts, and who may see which."""

import asyncio
import hashlib
from typing import Any

import msgspec
from msgspec.structs import replace

from splashdeck.api.commands.delegations import Delegate, DelegateReview
from splashdeck.model.base import now
from splashdeck.model.delegation_rules import standing
from splashdeck.model.delegations import Delegated, Delegation
from splashdeck.model.ids import complete
from splashdeck.model.problems import usage
from splashdeck.model.tasks import Task
from splashdeck.services.core import Core
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.tasks.book import TaskBook
from splashdeck.services.workers.tokens import Holder
from splashdeck.store import delegations as stored
from splashdeck.store.store import Written
from splashdeck.system.redaction import MASK

Request = Delegate | DelegateReview


class DelegationBook:
    def __init__(self, core: Core, sessions: Sessions, tasks: TaskBook, saved: list[Delegation]) -> None:
        self._core = core
        self._database = core.store.database
        self._sessions = sessions
        self._tasks = tasks
        self._all = {delegation.id: delegation for delegation in saved}
        self._secret: dict[str, Request] = {}
        """The requests that were stored with a part masked, as they were given."""
        self.changed = asyncio.Event()
        """Set at the next change, and then replaced."""
        tasks.handles.update(self._all)

    def __contains__(self, id: str | None) -> bool:
        return id in self._all

    def __getitem__(self, id: str) -> Delegation:
        """As it is stored. `view` also asks its task."""
        return self._all[id]

    def get(self, id: str) -> Delegation | None:
        return self._all.get(id)

    def all(self) -> tuple[Delegation, ...]:
        return tuple(reversed(self._all.values()))

    def task_of(self, id: str) -> Task | None:
        return self._tasks.get(id)

    def view(self, id: str) -> Delegated:
        task = self.task_of(id)
        return Delegated(standing(self[id], task), task)

    def parent_for(self, worker: Holder | None) -> str | None:
        """The task that a worker's delegations belong to."""
        record = self._sessions.records.get(worker.session) if worker and worker.is_alive else None
        return record.session.task if record else None

    def shows(self, id: str, worker: Holder | None) -> bool:
        if id not in self._all:
            return False
        return worker is None or (self[id].parent is not None and self[id].parent == self.parent_for(worker))

    def find(self, id: str, worker: Holder | None) -> Delegation:
        """To a worker, another's is as unknown as one that does not exist."""
        seen = [known for known in self._all if self.shows(known, worker)]
        whole = complete(id, seen, "delegation", "splashdeck status")
        if worker is None:
            self._tasks.complete(id)  # refuses what begins a task's or a session's id too
        return self[whole]

    def sessions_for(self, worker: Holder | None) -> set[str]:
        return {one.session for one in self._all.values() if one.session and self.shows(one.id, worker)}

    async def made_for(self, request: Request, parent: str | None) -> str | None:
        """Each worker has keys of its own."""
        known = await stored.with_key(self._database, _digest((parent, request.key)))
        if known and known[1] != _digest((request.method, request)):
            raise usage(f"That key has made {known[0]}, from another request.", "Give each request a key of its own.")
        return known[0] if known and known[0] in self else None

    def add(self, delegation: Delegation, request: Request) -> Written:
        """It holds at once, and is stored soon."""
        self._all[delegation.id] = delegation
        self._tasks.handles.add(delegation.id)
        if (masked := self._core.redactor.record(request)) != request:
            self._secret[delegation.id] = request
        key, digest = _digest((delegation.parent, request.key)), _digest((request.method, request))
        return stored.add_delegation(self._database, delegation, key, digest, msgspec.json.encode(masked).decode())

    async def request_of(self, id: str) -> Request:
        if id in self._secret:
            return self._secret[id]
        text = await stored.request_of(self._database, id)
        request = msgspec.json.decode(text, type=Delegate if self[id].kind == "work" else DelegateReview)
        if MASK in msgspec.json.encode(replace(request, key="")).decode():
            raise usage("Its request held a secret, which was not stored.", "Delegate it again, with a new key.")
        return request

    def update(self, id: str, **fields: Any) -> Written | None:
        """One whose session has been deleted meanwhile stays gone."""
        if id not in self._all:
            return None
        texts = {name: self._core.redactor.record(fields[name]) for name in ("problem", "opinion") if name in fields}
        self._all[id] = replace(self[id], **fields | texts | ({"updated": now()} if "state" in fields else {}))
        self.announce()
        return stored.save_delegation(self._database, self[id])

    async def write(self, id: str, **fields: Any) -> None:
        if saved := self.update(id, **fields):
            await saved

    def forget(self, id: str) -> Written:
        del self._all[id]
        self._secret.pop(id, None)
        self._tasks.handles.discard(id)
        self.announce()
        return stored.remove_delegation(self._database, id)

    def announce(self) -> None:
        changed, self.changed = self.changed, asyncio.Event()
        changed.set()


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()
