"""Drafts that no daemon could take as the terminal went away. They wait in the data folder for the next start."""

import contextlib
import os
import uuid

import msgspec

from splashdeck.model.base import Record
from splashdeck.system.paths import DataFolder, write_private

Drafts = dict[str | None, dict[str, str]]
"""By host, where None is this machine, and then by session."""


class Unsent(Record, frozen=True):
    host: str | None
    session: str
    text: str


def each_of(drafts: Drafts) -> list[Unsent]:
    return [Unsent(host, id, text) for host, texts in drafts.items() for id, text in texts.items() if text.strip()]


def put_aside(data: DataFolder, draft: Unsent) -> None:
    from splashdeck.system.redaction import Redactor

    redactor = Redactor()
    redactor.learn(os.environ)
    masked = Unsent(draft.host, draft.session, redactor.text(draft.text))
    write_private(data.subfolder("unsent") / f"{uuid.uuid4().hex}.json", msgspec.json.encode(masked))


def take_back(data: DataFolder) -> Drafts:
    drafts: Drafts = {}
    for file in (data.root / "unsent").glob("*.json"):
        # Of two that start at once, it goes to the one that removes it.
        with contextlib.suppress(OSError, msgspec.DecodeError):
            draft = msgspec.json.decode(file.read_bytes(), type=Unsent)
            file.unlink()
            texts = drafts.setdefault(draft.host, {})
            texts[draft.session] = "\n\n".join(filter(None, (texts.get(draft.session), draft.text)))
    return drafts
