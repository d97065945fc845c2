"""Folds an agent's replay into entries, as a live conversation is folded, but in memory alone."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from splashdeck.engines.base import Launch, Retold
from splashdeck.model.attachments import Attachment, Upload
from splashdeck.model.base import new_id, now
from splashdeck.model.changes import Titled
from splashdeck.model.controls import Abilities
from splashdeck.model.problems import blocked, failed
from splashdeck.model.prompts import Prompt
from splashdeck.model.transcript import Entry, Message, ToolCall, is_unsettled
from splashdeck.services.core import Core
from splashdeck.services.history.visits import Visit, Visitor, Visits
from splashdeck.services.sessions.folding import Folding
from splashdeck.services.sessions.transcript import Transcript

MAX_ENTRIES = 100_000


@dataclass(frozen=True)
class Replay:
    """Redacted."""

    entries: list[Entry]
    images: dict[str, tuple[Attachment, bytes]]
    title: str
    abilities: Abilities
    version: str | None
    size: int
    """In bytes, on the wire."""
    at: datetime
    """When the agent had left."""

    def images_of(self, entries: Sequence[Entry]) -> list[tuple[Attachment, bytes]]:
        return [self.images[file.id] for e in entries if isinstance(e, Message | ToolCall) for file in e.attachments]


class _Unsaved(Transcript):
    """It sets no timer, so nothing is ever sent or saved."""

    def _soon(self, name: str, seconds: float, action: Callable[[], object]) -> None:
        pass

    def take_settled(self) -> list[Entry]:
        """`Folding` looks through the live entries at each turn, so they must stay few."""
        self.finish_all()
        settled = [self.live.pop(id) for id, entry in list(self.live.items()) if not is_unsettled(entry)]
        self._streams = {id: stream for id, stream in self._streams.items() if id in self.live}
        self._appended.clear()
        return settled


class _Folder:
    def __init__(self, core: Core, folder: str) -> None:
        self._redactor = core.redactor
        self._salt = new_id().encode()
        self._entries: list[Entry] = []
        self.transcript = _Unsaved(core, "", 0)
        self._folding = Folding(self.transcript, core.redactor, folder, self._keep)
        self.images: dict[str, tuple[Attachment, bytes]] = {}
        self.title = ""

    def take(self, told: Retold) -> None:
        if isinstance(told, Titled):
            self.title = self._redactor.text(told.title)
        elif isinstance(told, Prompt):
            self._entries += self.transcript.take_settled()
            self._folding.begin_turn(told.text, tuple(map(self._keep, told.uploads)), "turn")
        else:
            self._folding.fold(told)

    def entries(self) -> list[Entry]:
        self._folding.end_turn()
        return sorted([*self._entries, *self.transcript.take_settled()], key=lambda entry: entry.id)

    def _keep(self, image: Upload) -> Attachment:
        id = hashlib.sha256(self._salt + image.data).hexdigest()[:24]
        return self.images.setdefault(id, (Attachment(id, image.name, len(image.data), image=True), image.data))[0]


async def replay(
    core: Core, visits: Visits, launch: Launch, visitor: Visitor, id: str, extra_folders: tuple[str, ...]
) -> Replay:
    folder, name = _Folder(core, str(launch.folder)), launch.agent.name

    async def listen(visit: Visit) -> Visit:
        def take(told: Retold) -> None:
            if folder.transcript.last_id > MAX_ENTRIES:
                visit.overflow(f"{MAX_ENTRIES:,} entries")
            elif not visit.broken.done():
                folder.take(told)

        if not visit.abilities.replays:
            raise blocked(f"{name} cannot replay a conversation.", "Read it in the agent itself.")
        await visit.engine.replay(id, extra_folders, take)
        return visit

    visit = await visits.pay(launch, visitor, listen)
    entries = folder.entries()
    if not any(isinstance(entry, Message | ToolCall) for entry in entries):
        hint = "Nothing was changed. Check the id and the folder, or read it in the agent itself."
        raise failed(f"{name} replayed nothing of this conversation.", hint)
    return Replay(entries, folder.images, folder.title, visit.abilities, visit.version, visit.size, now())
