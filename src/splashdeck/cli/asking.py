"""Puts an agent's requests to the person at the terminal."""

import asyncio
import contextlib
import os
from collections.abc import Sequence
from typing import Any

from splashdeck.api.client import Client
from splashdeck.api.commands import Command
from splashdeck.api.commands.prompts import Answer, AnswerQuestion
from splashdeck.api.commands.tasks import Cancel
from splashdeck.cli.forms import GUTTER, fill_in
from splashdeck.cli.output import err, out
from splashdeck.model.lines import Line
from splashdeck.model.permissions import choose
from splashdeck.model.problems import DeckError, refused, usage
from splashdeck.model.transcript import Choice, Permission, Question, Request
from splashdeck.system.console import discard_typed, is_terminal, read_line
from splashdeck.system.display import exact, one_line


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

    def see(self, request: Request) -> None:
        if request.state != "pending":
            if question := self._questions.pop(request.id, None):
                question.cancel()
        elif request.id not in self._questions:
            self._questions[request.id] = asyncio.create_task(self._ask(request))

    def close(self) -> None:
        for question in self._questions.values():
            question.cancel()

    async def _ask(self, request: Request) -> None:
        async with self._turn:
            discard_typed()
            out.end_line()
            with contextlib.suppress(DeckError):
                await self._client.call(await self._answer(request))

    async def _answer(self, request: Request) -> Command[Any]:
        if isinstance(request, Question):
            return AnswerQuestion(self._session, request.id, await fill_in(request, ask_line))
        _show(request)
        choice = await _read_choice(request.choices)
        return Answer(self._session, request.id, choice.id) if choice else Cancel(self._session)


def _show(permission: Permission) -> None:
    tool = permission.tool
    err.line(("The agent asks for permission:", "bold"))
    details = tool.command or ("" if tool.diffs else "\n".join([*tool.paths, tool.input]))
    for text in dict.fromkeys((tool.title, details)):
        err.block(exact(text), GUTTER, "")
    for diff in tool.diffs:
        err.block(exact(diff.path), GUTTER, "bold")
        err.patch(exact(diff.patch), GUTTER)
    for number, choice in enumerate(permission.choices, 1):
        err.line((f"  {number}", "cyan"), f" {one_line(choice.label)} ", (f"({choice.kind.replace('_', ' ')})", "dim"))


async def _read_choice(choices: tuple[Choice, ...]) -> Choice | None:
    yes, no = choose(choices, allow=True), choose(choices, allow=False)
    answers = {str(number): choice for number, choice in enumerate(choices, 1)}
    answers |= {word: choice for word, choice in (("y", yes), ("yes", yes), ("n", no), ("no", no)) if choice}
    while (line := await ask_line(f"Choose 1-{len(choices)}, y or n: ")) is not None:
        if choice := answers.get(line.lower()):
            return choice
    return no


def has_terminal() -> bool:
    return is_terminal(0) and is_terminal(2)


def is_attended() -> bool:
    """An agent may have a terminal too, and its answer is no consent."""
    return has_terminal() and "SPLASHDECK_DEPTH" not in os.environ


async def agrees(told: Sequence[Line], question: str) -> bool:
    err.lines(told)
    discard_typed()
    while (answer := (await ask_line(f"{question} [y/N] ") or "n").lower()) not in ("y", "yes", "n", "no"):
        err.line("Answer y or n.")
    return answer.startswith("y")


async def confirm(question: str, nothing: str) -> None:
    """Raises unless the user says yes. `nothing` says what then holds, as "Nothing was deleted"."""
    if not has_terminal():
        raise usage(f"{nothing}, since there is no terminal to ask in.", "To go ahead, add --yes.")
    if (await ask_line(f"{question} [y/N] ") or "").lower() not in ("y", "yes"):
        raise refused(f"{nothing}.")


async def ask_line(prompt: str) -> str | None:
    """None at the end of input."""
    err.write((prompt, "bold"))
    line = await read_line()
    err.mid_line = not line
    return line.strip() if line else None
