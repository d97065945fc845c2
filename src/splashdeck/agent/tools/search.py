"""`grep`, `glob` and `repo_map`. They see what git does not ignore, follow no link, and pass over what is hidden."""

import asyncio
import contextlib
import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Annotated

from msgspec import Meta

from splashdeck.agent.safety.gate import Gate
from splashdeck.agent.tools import disk
from splashdeck.agent.tools.arguments import Arguments, Positive, tool
from splashdeck.agent.tools.base import MAX_CHARS, Action, Output, Progress, Tool, ToolError
from splashdeck.agent.tools.globs import matcher
from splashdeck.agent.tools.text import Text
from splashdeck.git.command import Git
from splashdeck.git.listing import paths_in
from splashdeck.system.program import PYTHON
from splashdeck.system.signals import OUT_OF_TIME
from splashdeck.system.spellings import is_full

SEARCH_SECONDS = 15
_MOST_NESTED = 50
_SEARCHER = (*PYTHON, "-E", "-m", "splashdeck.agent.tools.searcher")
_BARE = {
    name: value
    for name, value in os.environ.items()
    if name.startswith(("LANG", "LC_", "LD_LIBRARY_PATH", "HOME", "SYSTEMROOT"))
}
_IGNORED = "Ignored files are left out, unless path names their folder."

Skip = Annotated[int, Meta(ge=0, description="How many results to skip")]


class Grep(Arguments, frozen=True, rename="camel"):
    pattern: Annotated[str, Meta(min_length=1, max_length=2000)]
    path: str = "."
    glob: Annotated[str, Meta(description="Only these files, such as *.{ts,tsx}")] = ""
    ignore_case: bool = False
    literal: bool = False
    context: Annotated[int, Meta(ge=0, le=20, description="Lines around each match")] = 0
    files_only: bool = False
    offset: Skip = 0
    limit: Positive = 100


class Glob(Arguments, frozen=True):
    pattern: Annotated[str, Meta(min_length=1)]
    path: str = "."
    offset: Skip = 0
    limit: Positive = 300


class Map(Arguments, frozen=True):
    path: str = "."
    query: Annotated[str, Meta(description="Only symbols whose names hold one of these words")] = ""


class Search:
    def __init__(self, gate: Gate, env: Mapping[str, str]) -> None:
        self._gate, self._env = gate, env

    def tools(self) -> list[Tool]:
        return [
            tool(
                "grep",
                "Search files, line by line, for a Python regular expression. Gives path:line:text.",
                Grep,
                self._grep,
            ),
            tool(
                "glob",
                "Find files by a pattern such as *.py (at any depth) or src/**/test_*.{js,ts}.",
                Glob,
                self._glob,
            ),
            tool(
                "repo_map",
                "Outline the code in a folder or file: classes, functions and types with their lines, the most used "
                "files first. A good start in an unfamiliar project.",
                Map,
                self._map,
            ),
        ]

    async def _grep(self, given: Grep) -> Action:
        base, wanted = self._gate.bounds.resolve(given.path), matcher(given.glob or "*")
        pattern = re.escape(given.pattern) if given.literal else given.pattern
        if re.search(r"\[:\w+:\]\S*\]", pattern):
            raise ToolError(r"POSIX classes such as [[:space:]] are not understood. Use \s, \w or \d.")
        try:
            re.compile(pattern)
        except (re.error, RecursionError, OverflowError) as error:
            raise ToolError(f"The pattern is no regular expression: {error}. For plain text, set literal.") from None

        async def run(progress: Progress) -> Output:
            shown = self._gate.bounds.shown
            files = [(shown(path), str(path)) for name, path in (await self._files(base)).items() if wanted(name)]
            orders = {"pattern": pattern, "files": files, "seconds": SEARCH_SECONDS, "context": given.context}
            orders |= {"ignore_case": given.ignore_case, "files_only": given.files_only}
            hits, is_late = await _search(orders, given.offset + min(given.limit, MAX_CHARS) + 1)
            text = _page(hits, given.offset, given.limit)
            if is_late:
                late = f"[Stopped after {SEARCH_SECONDS} s, with files left. Simplify the pattern, or narrow path.]"
                return Output(f"{text}\n{late}".lstrip(), failed=True)
            return Output(text or f"No match in {len(files):,} files. {_IGNORED}")

        return Action(f"Search {self._where(base)}for {given.pattern}", "search", "read", run, (base,))

    async def _glob(self, given: Glob) -> Action:
        # A pattern may begin with the folder, which then must pass the gate as any other.
        leads_away = given.pattern.startswith(("/", "~/", "../")) or is_full(given.pattern)
        folder = re.match(r"([^*?\[{/]*/)*" if leads_away else "", given.pattern)
        lead = folder[0] if folder else ""
        base = self._gate.bounds.resolve(f"{given.path}/{lead}" if lead[:1] == "." else lead or given.path)
        wanted = matcher(f"./{given.pattern[len(lead) :] or '**'}" if lead else given.pattern)

        async def run(progress: Progress) -> Output:
            files = await self._files(base)
            found = [
                self._gate.bounds.shown(path) for name, path in files.items() if wanted(name) and os.path.lexists(path)
            ]
            return Output(_page(found, given.offset, given.limit) or f"No file matches. {_IGNORED}")

        return Action(f"Find {given.pattern} {self._where(base)}".strip(), "search", "read", run, (base,))

    async def _map(self, given: Map) -> Action:
        base = self._gate.bounds.resolve(given.path)

        async def run(progress: Progress) -> Output:
            from splashdeck.model.repo_map import repo_map

            files = {self._gate.bounds.shown(path): path for path in (await self._files(base)).values()}

            def text_of(name: str) -> str:
                with contextlib.suppress(OSError):
                    return text.view if (text := Text.of(disk.load(files[name]))) else ""
                return ""

            return Output(await asyncio.to_thread(repo_map, files, text_of, given.query))

        return Action(f"Map the code {self._where(base)}".strip(), "search", "read", run, (base,))

    def _where(self, base: Path) -> str:
        return "" if (name := self._gate.bounds.shown(base)) == "." else f"in {name} "

    async def _files(self, base: Path) -> dict[str, Path]:
        """By their paths from `base`, in order."""
        bounds = self._gate.bounds
        if not os.path.lexists(base):
            raise ToolError(f"{bounds.shown(base)} does not exist.")
        if not base.is_dir():
            try:
                await asyncio.to_thread(disk.load, base)
            except OSError as error:
                raise ToolError(f"Cannot read {bounds.shown(base)}: {error.strerror}.") from None
            return {base.name: base}
        git, names, folders = Git(base, bounds.trusted(self._env)), [], [""]
        for folder in folders:  # a repository inside another is listed as a folder
            for name in await paths_in(git.at(base / folder)):
                if not name.endswith("/"):
                    names.append(folder + name)
                elif name != "./" and len(folders) <= _MOST_NESTED:
                    folders.append(folder + name)
        is_shown = (lambda name: True) if self._gate.is_unsafe else bounds.sieve(base)
        return await asyncio.to_thread(lambda: {name: base / name for name in sorted(names) if is_shown(name)})


async def _search(orders: Mapping[str, object], most: int) -> tuple[list[str], bool]:
    """The hits, and whether the time ran out."""
    searcher = await asyncio.create_subprocess_exec(
        *_SEARCHER, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, cwd=os.sep, env=_BARE, limit=1 << 22
    )
    assert searcher.stdin
    assert searcher.stdout
    hits: list[str] = []
    try:
        searcher.stdin.write(json.dumps(orders).encode())
        searcher.stdin.close()
        while len(hits) < most and (line := await searcher.stdout.readline()).endswith(b"\n"):
            hits.append(json.loads(line))
        code = await searcher.wait() if len(hits) < most else 0
    finally:
        if searcher.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                searcher.kill()
        await searcher.stdout.read()
        await searcher.wait()
    if code not in (0, OUT_OF_TIME):
        raise ToolError(f"The search broke off with status {code}. Simplify the pattern, or narrow path.")
    return hits, bool(code)


def _page(results: Sequence[str], offset: int, limit: int) -> str:
    shown: list[str] = []
    room = MAX_CHARS
    for result in results[offset : offset + limit]:
        if (room := room - len(result) - 1) < 0 and shown:
            break
        shown.append(result)
    if results and not shown:
        return f"There are only {len(results):,} results."
    if (end := offset + len(shown)) < len(results):
        shown.append(f"[There are more. Go on with offset={end}, or narrow the search.]")
    return "\n".join(shown)
