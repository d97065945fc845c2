"""Keeps an agent's replay of a restored conversation out of the transcript, which already holds it.

Agents replay before the reply to `session/load`, after it, on `session/resume` too, or not at all.
"""

import asyncio

from splashdeck.model.changes import Change, Planned, Said, ToolChanged
from splashdeck.model.recap import without_prefaces

QUIET_SECONDS = 0.3
_LONGEST_SECONDS = 20


class ReplayFilter:
    def __init__(self, said: str | None) -> None:
        """`said` is the agent's saved text, or None in a new conversation, where nothing can be replayed."""
        self._said = said
        self._prompt: str | None = None
        self._dropped = 0
        self._late = False

    async def settle(self) -> None:
        """Wait until the replay has gone quiet."""
        for _ in range(int(_LONGEST_SECONDS / QUIET_SECONDS)):
            before = self._dropped
            await asyncio.sleep(QUIET_SECONDS)
            if self._dropped == before:
                return

    def prompted(self, prompt: str) -> None:
        self._prompt, self._late = prompt, False

    def steered(self, prompt: str) -> None:
        self._prompt = f"{self._prompt}\n{prompt}"

    def drops(self, change: Change) -> bool:
        if isinstance(change, Said) and change.role == "user":
            # We record prompts ourselves. One that is not the present prompt opens a replay that came late.
            self._late = self._prompt is not None and without_prefaces(change.text) not in self._prompt
        elif self._said is None or not isinstance(change, Said | ToolChanged | Planned):
            return False
        elif self._prompt is not None:
            self._late = self._late and _is_history(change, self._said)
            return self._late
        self._dropped += 1
        return True


def _is_history(change: Said | ToolChanged | Planned, said: str) -> bool:
    if isinstance(change, Said):
        return change.text in said
    return isinstance(change, ToolChanged) and change.status in ("completed", "failed")
