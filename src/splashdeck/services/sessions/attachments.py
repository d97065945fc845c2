"""A session's images and files: kept in the store, and turned into what its agent can take."""

import asyncio
import contextlib
import hashlib
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from splashdeck.model.attachments import (
    MAX_ATTACHMENT_BYTES,
    MAX_ATTACHMENTS,
    Attachment,
    Upload,
    checked_uploads,
    image_type,
)
from splashdeck.model.problems import DeckError, failed, usage
from splashdeck.model.prompts import Prompt, mentions
from splashdeck.services.core import Core
from splashdeck.services.files.confinement import confined
from splashdeck.services.sessions.record import SessionRecord
from splashdeck.store.store import Written
from splashdeck.system.files import remove_tree
from splashdeck.system.paths import write_private

INLINE_BYTES = 256 * 1024
"""A longer text would fill the agent's context, so it is handed over as a file."""
_MENTIONS = 200


class Attachments:
    def __init__(self, core: Core, record: SessionRecord) -> None:
        self._core = core
        self._record = record
        self._unmasked: dict[str, bytes] = {}
        """Texts that hold a secret, as they were given. The store has them redacted."""
        self._handed = core.data.handed(record.session.id)
        self.take_back()

    async def add(self, name: str, data: bytes) -> Attachment:
        name = PureWindowsPath(name.replace("\0", "")).name.encode()[-200:].decode(errors="ignore")
        if len(data) > MAX_ATTACHMENT_BYTES:
            hint = "Put it in the session's folder, and mention it with @."
            raise usage(f"{name} is larger than {MAX_ATTACHMENT_BYTES >> 20} MiB.", hint)
        stored = await asyncio.to_thread(self._redacted, data)
        attachment, written = self._keep(Upload(name if name.strip(".") else "file", data), stored)
        await written
        if stored != data:
            self._unmasked[attachment.id] = data
        return attachment

    async def add_all(self, uploads: Sequence[Upload]) -> tuple[Attachment, ...]:
        return tuple(dict.fromkeys([await self.add(each.name, each.data) for each in checked_uploads(uploads)]))

    def keep_image(self, image: Upload) -> Attachment:
        """One that the agent sent."""
        return self._keep(image, image.data)[0]

    async def named(self, ids: Sequence[str]) -> tuple[Attachment, ...]:
        if len(ids) > MAX_ATTACHMENTS:
            raise usage(f"A prompt takes {MAX_ATTACHMENTS} attachments at most.", "Send the rest with the next one.")
        return tuple([(await self._load(id))[0] for id in dict.fromkeys(ids)])

    async def adopt(self, attachment: Attachment) -> Attachment:
        """This session's own copy of one that another session may have been given."""
        found = await self._core.store.attachment(attachment.id)
        if found is None:
            raise usage(f"{attachment.name} went with a session that has been deleted.", "Start the task again.")
        return attachment if found.session == self._record.session.id else await self.add(attachment.name, found.data)

    async def prompt(self, text: str, attachments: Sequence[Attachment], *, mentioning: bool = True) -> Prompt:
        """The user's words, with the files that they attached or mentioned."""
        uploads, links = [], await asyncio.to_thread(self._mentioned, text) if mentioning and "@" in text else []
        for attachment in attachments:
            _, data = await self._load(attachment.id)
            inline = len(data) <= INLINE_BYTES and _as_text(data) is not None
            if self._record.controls.abilities.images if attachment.image else inline:
                uploads.append(Upload(attachment.name, data))
            else:
                links.append(await asyncio.to_thread(self._hand_over, attachment, data))
        return Prompt(text, tuple(uploads), tuple(links))

    def take_back(self) -> None:
        """The files that were handed over last as long as the agent's process."""
        remove_tree(self._handed)

    def _redacted(self, data: bytes) -> bytes:
        if image_type(data):
            return data
        return self._core.redactor.text(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")

    def _keep(self, upload: Upload, stored: bytes) -> tuple[Attachment, Written]:
        session, name = self._record.session.id, self._core.redactor.text(upload.name)
        # By content, since agents send a tool's image again with each update.
        id = hashlib.sha256(f"{session}/{name}/".encode() + upload.data).hexdigest()[:24]
        attachment = Attachment(id, name, len(upload.data), image_type(upload.data) is not None)
        return attachment, self._core.store.save_attachment(session, attachment, stored, masked=stored != upload.data)

    async def _load(self, id: str) -> tuple[Attachment, bytes]:
        found = await self._core.store.attachment(id)
        if found is None or found.session != self._record.session.id:
            raise usage("An attachment of this prompt is not in this session.", "Remove it, and attach it again.")
        if found.masked and id not in self._unmasked:
            raise usage(f"{found.attachment.name} held a secret, which was not stored.", "Attach it again.")
        return found.attachment, self._unmasked.get(id, found.data)

    def _mentioned(self, text: str) -> list[str]:
        """An `@` that names nothing in the session's folders is only text."""
        paths = []
        for name in mentions(text)[:_MENTIONS]:
            with contextlib.suppress(DeckError, OSError, ValueError):
                if (path := confined(self._record.session, self._core.data, name)).exists():
                    paths.append(str(path))
        return list(dict.fromkeys(paths))

    def _hand_over(self, attachment: Attachment, data: bytes) -> str:
        if not self._core.keeps_history:
            why = f"{self._record.session.agent_name} could take {attachment.name} only as a file on disk"
            hint = "Remove it from the prompt. To have it read, put it in the session's folder, and mention it with @."
            raise usage(f"{why}, and history is off.", hint)
        path: Path = self._handed / attachment.id / attachment.name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_private(path, data)
        except OSError as error:
            raise failed(f"Cannot write {path}: {error.strerror}.", "Check the free disk space.") from None
        return str(path)


def _as_text(data: bytes) -> str | None:
    try:
        return None if b"\0" in data else data.decode()
    except UnicodeDecodeError:
        return None
