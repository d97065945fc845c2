"""Puts an agent's requests for permission to the person at the terminal."""

import asyncio
import contextlib
import os
import sys
import termios

from splashdeck.api.client import Client
from splashdeck.api.commands.prompts import Answer
from splashdeck.api.commands.tasks import Cancel
from splashdeck.cli.output import err, out
from splashdeck.model.permissions import choose
from splashdeck.model.problems import DeckError
from splashdeck.model.transcript import Choice, Permission
from splashdeck.system.display import exact, one_line

# Every line of the agent's text is set behind this, so that none can pass for one of ours.
_GUTTER = "  │ "


class Asker:
    """Asks one question at a time, and drops one that is answered elsewhere."""

    def __init__(self, client: Client, session: str) -> None:
        self._client = client
        self._session = session
        self._turn = asyncio.Lock()
        self._questions: dict[int, asyncio.Task[None]] = {}

    @property
    def is_asking(self) -> bool:
        return bool(self._questions)

    def see(self, permission: Permission) -> None:
        if permission.state != "pending":
            if question := self._questions.pop(permission.id, None):
                question.cancel()
        elif permission.id not in self._questions:
            self._questions[permission.id] = asyncio.create_task(self._ask(permission))

    def close(self) -> None:
        for question in self._questions.values():
            question.cancel()

    async def _ask(self, permission: Permission) -> None:
        async with self._turn:
            # Keys pressed before the question was shown are no answer to it.
            termios.tcflush(sys.stdin, termios.TCIFLUSH)
            _show(permission)
            choice = await _read_choice(permission.choices)
            with contextlib.suppress(DeckError):
                if choice:
                    await self._client.call(Answer(self._session, permission.id, choice.id))
                else:
                    await self._client.call(Cancel(self._session))


def _show(permission: Permission) -> None:
    tool = permission.tool
    out.end_line()
    err.line(("The agent asks for permission:", "bold"))
    details = tool.command or ("" if tool.diffs else "\n".join([*tool.paths, tool.input]))
    for text in dict.fromkeys((tool.title, details)):
        err.block(exact(text), _GUTTER, "")
    for diff in tool.diffs:
        err.block(exact(diff.path), _GUTTER, "bold")
        err.patch(exact(diff.patch), _GUTTER)
    for number, choice in enumerate(permission.choices, 1):
        err.line((f"  {number}", "cyan"), f" {one_line(choice.label)} ", (f"({choice.kind.replace('_', ' ')})", "dim"))


async def _read_choice(choices: tuple[Choice, ...]) -> Choice | None:
    yes, no = choose(choices, allow=True), choose(choices, allow=False)
    answers = {str(number): choice for number, choice in enumerate(choices, 1)}
    answers |= {word: choice for word, choice in (("y", yes), ("yes", yes), ("n", no), ("no", no)) if choice}
    while True:
        err.write((f"Choose 1-{len(choices)}, y or n: ", "bold"))
        line = await _read_line()
        err.mid_line = not line
        if not line:
            return no
        if choice := answers.get(line.strip().lower()):
            return choice


async def _read_line() -> str:
    loop, ready = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(sys.stdin, ready.set)
    try:
        await ready.wait()
    finally:
        loop.remove_reader(sys.stdin)
    return os.read(sys.stdin.fileno(), 4096).decode(errors="replace")
