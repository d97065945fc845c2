"""Skills: named in the system prompt, and read only when the model or the user calls for one."""

import asyncio
import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from splashdeck.agent.extensions.bundle import Skill
from splashdeck.agent.extensions.places import with_places
from splashdeck.agent.tools import disk
from splashdeck.agent.tools.arguments import Arguments, tool
from splashdeck.agent.tools.base import Action, Output, Progress, Tool, ToolError
from splashdeck.agent.tools.text import Text
from splashdeck.model.controls import SlashCommand
from splashdeck.model.recap import without_prefaces

_LISTING_CHARS = 12_000
_FILE_CHARS = 100_000
_PLACEHOLDER = re.compile(r"\$ARGUMENTS\[(\d{1,3})\]|\$(\d{1,3})\b|\$ARGUMENTS\b")


class Load(Arguments, frozen=True):
    name: str
    arguments: str = ""
    file: Annotated[str, Meta(description="One of its further files to read instead, from its folder")] = ""


class Skills:
    def __init__(self, skills: Sequence[Skill], state: Path) -> None:
        skills = [replace(skill, body=with_places(skill.body, skill.origin, state)) for skill in skills]
        self._for_model = {skill.name: skill for skill in skills if skill.for_model}
        self._for_user = {skill.name: skill for skill in skills if skill.for_user}
        # Settled now, since a command could later put a link to any folder in a project's skill's place.
        self._folders = {skill.name: Path(os.path.realpath(skill.folder)) for skill in skills if skill.folder}

    def instructions(self) -> list[str]:
        if not (skills := self._for_model.values()):
            return []
        room = _LISTING_CHARS // len(skills)
        lines = (f"- {skill.name}: {skill.description}"[: max(room, len(skill.name) + 2)] for skill in skills)
        return ["\n".join(("When one of these skills fits the task, load it with the tool skill first:", *lines))]

    def tools(self) -> list[Tool]:
        return [tool("skill", "Load a skill's instructions.", Load, self._load)] if self._for_model else []

    def commands(self) -> list[SlashCommand]:
        return [SlashCommand(skill.name, skill.description, skill.hint) for skill in self._for_user.values()]

    def expand(self, prompt: str) -> str:
        typed = without_prefaces(prompt).strip()
        called = re.fullmatch(r"/(\S+)\s*(.*)", typed, re.DOTALL)
        if not (called and (skill := self._for_user.get(called[1]))):
            return prompt
        before, _, after = prompt.rpartition(typed)
        return f"{before}The user calls /{skill.name}. Follow it.\n\n{_spelled_out(skill, called[2])}{after}"

    async def _load(self, given: Load) -> Action:
        if not (skill := self._for_model.get(given.name.lstrip("/"))):
            raise ToolError(f"There is no skill {given.name!r}. The skills are: {', '.join(self._for_model)}.")

        async def run(progress: Progress) -> Output:
            if given.file:
                return Output(await asyncio.to_thread(_further_file, skill, self._folders.get(skill.name), given.file))
            return Output(_spelled_out(skill, given.arguments))

        return Action(f"Skill {skill.name} {given.file}".strip(), "think", "none", run)


def _further_file(skill: Skill, folder: Path | None, name: str) -> str:
    path = Path(os.path.realpath(Path(skill.folder, name.replace("\0", ""))))
    if not (folder and path.is_relative_to(folder) and os.path.isfile(path)):  # noqa: PTH113 - it raises nothing
        raise ToolError(f"The skill {skill.name} has no file {name} in its folder.")
    try:
        found = Text.of(disk.load(path))
    except OSError as error:
        raise ToolError(f"Cannot read {path}: {error.strerror}.") from None
    if not found:
        raise ToolError(f"{path} is binary.")
    text = found.view
    return text if len(text) <= _FILE_CHARS else f"{text[:_FILE_CHARS]}\n[The rest is in {path}.]"


def _spelled_out(skill: Skill, arguments: str) -> str:
    try:
        words = shlex.split(arguments)
    except ValueError:
        words = arguments.split()
    unused = set(range(len(words)))

    def filled(match: re.Match[str]) -> str:
        if (index := match[1] or match[2]) is None:
            unused.clear()
            return arguments
        unused.discard(int(index))
        return words[int(index)] if int(index) < len(words) else match[0]

    body = skill.body.replace("${CLAUDE_SKILL_DIR}", skill.folder)
    folder = f' folder="{skill.folder}"' if skill.folder else ""
    spelled = f'<skill name="{skill.name}"{folder}>\n{_PLACEHOLDER.sub(filled, body)}\n</skill>'
    return f"{spelled}\n\nArguments: {arguments}" if unused else spelled
