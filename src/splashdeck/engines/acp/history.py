"""Reads an agent's list of conversations, and its replay of one."""

import asyncio
import re
from collections.abc import Callable, Iterable
from typing import Any

from splashdeck.engines.base import Retold
from splashdeck.engines.content import block_image, block_text
from splashdeck.engines.fields import Json, field, iso_time, objects, text
from splashdeck.model.attachments import Upload
from splashdeck.model.changes import Change, Planned, Said, Titled, ToolChanged, Unrecognized
from splashdeck.model.history import Listed
from splashdeck.model.prompts import Prompt
from splashdeck.model.recap import without_prefaces

_QUIET_SECONDS = 0.3
_PATIENT_SECONDS = 1.5
# What agents tell their models in the user's name.
_NOT_THE_USER = re.compile(
    r"\A(\s*(<(session_context|environment_context|turn_aborted|system-reminder)>.*?</\3>"
    r"|\[(Request interrupted by user|Function Response: )[^\]]*\]))+",
    re.DOTALL,
)
_NOT_THE_MODEL = ("[The previous response was interrupted before it completed.]", "No response requested.")


def listed(reply: Any) -> tuple[Listed, ...]:
    return tuple(
        Listed(
            text(row, "sessionId"),
            text(row, "cwd"),
            tuple(folder for folder in field(list, row, "additionalDirectories") or () if isinstance(folder, str)),
            _users_own(text(row, "title")),
            iso_time(row, "updatedAt"),
        )
        for row in objects(reply, "sessions")
        if text(row, "sessionId")
    )


def _users_own(words: str) -> str:
    return without_prefaces(_NOT_THE_USER.sub("", words)).strip()


class Retelling:
    """Passes a replay on, with each of the user's messages whole."""

    def __init__(self, into: Callable[[Retold], None]) -> None:
        self._into = into
        self._message: str | None = None
        self._blocks: list[Any] = []
        self._told: set[str] = set()
        self._heard = 0
        self.complete = False
        """Only v2 marks the end."""

    def takes(self, update: Json) -> bool:
        """Whether the update is one that only a replay gives a meaning."""
        kind, id = text(update, "sessionUpdate"), field(str, update, "messageId")
        if kind == "replay_complete":
            self.complete = True
        elif kind not in ("user_message", "user_message_chunk"):
            return False
        elif id not in self._told:
            self._heard += 1
            # Agents that give no ids send each message as one text, and then its files.
            if id != self._message or (id is None and text(update, "content", "type") == "text"):
                self.flush()
            self._message = id
            if kind == "user_message_chunk":
                self._blocks.append(update.get("content"))
            elif "content" in update:
                self._blocks = list(objects(update, "content"))
        return True

    def pass_on(self, changes: Iterable[Change]) -> None:
        """What is said of the present, such as a banner or the options, is no history."""
        for change in changes:
            if isinstance(change, Said | ToolChanged | Planned):
                self._heard += 1
                self.flush()
            if isinstance(change, Said) and change.text in _NOT_THE_MODEL:
                continue
            if isinstance(change, Said | ToolChanged | Planned | Titled | Unrecognized):
                self._into(change)

    def flush(self) -> None:
        blocks, self._blocks = self._blocks, []
        images: list[Upload] = [image for block in blocks if (image := block_image(block))]
        words = _users_own("\n".join(filter(None, (_NOT_THE_USER.sub("", block_text(b) or "") for b in blocks))))
        if words or images:
            self._into(Prompt(words, tuple(images)))
        if blocks and self._message is not None:
            self._told.add(self._message)

    async def quiet(self) -> None:
        """In v1 a replay may begin or go on after the reply, and nothing marks its end."""
        at_reply = self._heard
        while True:
            before = self._heard
            await asyncio.sleep(_QUIET_SECONDS if before == at_reply != 0 else _PATIENT_SECONDS)
            if self._heard == before:
                return
