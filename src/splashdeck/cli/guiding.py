"""Puts the questions of the provider guide on a plain terminal."""

import os
from collections.abc import Awaitable, Sequence
from typing import TypeVar

from splashdeck.api.client import Client
from splashdeck.api.commands import Command
from splashdeck.api.provider_guide import Left, Row
from splashdeck.cli.asking import ask_line
from splashdeck.cli.output import err
from splashdeck.model.problems import Problem
from splashdeck.system.console import unechoed
from splashdeck.system.desktop import open_aside, opens_links
from splashdeck.system.display import one_line

T = TypeVar("T")

_SHOWN = 20


class Prompts:
    def __init__(self, client: Client) -> None:
        self._client = client

    async def call(self, command: Command[T]) -> T:
        return await self._client.call(command)

    async def choose(self, title: str, rows: Sequence[tuple[Row, T]], problem: Problem | None = None) -> T:
        _head(title, "", problem)
        found = rows
        while True:
            err.table([], [[f"{n:>3}", row.label, (row.note, "dim")] for n, (row, _) in enumerate(found[:_SHOWN], 1)])
            if more := len(found[_SHOWN:]):
                err.line((f"     and {more} more", "dim"))
            answer = await _ask("A number, or part of a name: " if len(rows) > _SHOWN else "Choose: ")
            if answer in map(str, range(1, min(len(found), _SHOWN) + 1)):
                return found[int(answer) - 1][1]
            found = [each for each in rows if answer.casefold() in each[0].label.casefold()] or rows

    async def line(
        self, title: str, note: str, problem: Problem | None, value: str = "", *, secret: bool = False
    ) -> str:
        _head(title, note, problem)
        if not secret:
            return await _ask(f"[{one_line(value)}] > " if value else "> ") or value
        with unechoed():
            return await _ask("(not shown) > ")

    async def wait(self, title: str, work: Awaitable[T], note: str = "") -> T:
        _head(title, note, None) if note else err.line((one_line(title), "dim"))
        return await work

    def open(self, url: str) -> None:
        if opens_links(os.environ):
            open_aside(url, os.environ)


def _head(title: str, note: str, problem: Problem | None) -> None:
    err.line()
    if problem:
        err.problem(problem)
        err.line()
    err.line((one_line(title), "bold"))
    err.block(note, "", "")


async def _ask(prompt: str) -> str:
    if (answer := await ask_line(prompt)) is None:
        raise Left
    return answer
