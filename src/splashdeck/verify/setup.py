"""A trusted project file's `copy` and `setup`, for any new checkout."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.git.copying import copy_ignored, ignored_files
from splashdeck.model.preparation import PROJECT_FILE, ProjectFile, Recipe
from splashdeck.model.problems import blocked
from splashdeck.system.display import without_colours
from splashdeck.system.processes import Supervisor, describe_exit
from splashdeck.verify.hints import Lacks, hint_for

SETUP_SECONDS = 1800
LIVE_BYTES = 256 * 1024
_TAIL_BYTES = 16 * 1024
_DETAIL_LINES = 30
_QUOTED_CHARS = 80


@dataclass(frozen=True)
class Setup:
    recipe: Recipe
    original: Git
    """At the top of the user's checkout."""
    below: Path
    """The folder of the project's file, from the top."""

    @classmethod
    def of(cls, file: ProjectFile, original: Git) -> "Setup":
        return cls(file.recipe, original, Path(file.path).parent.relative_to(original.folder))

    async def private_files(self) -> set[str]:
        git = self.original.at(self.original.folder / self.below)
        return {name for pattern in self.recipe.copy for name in await ignored_files(git, pattern)}

    async def copy_to(self, checkout: Git) -> list[str]:
        return await copy_ignored(self.original, self.below, self.recipe.copy, checkout)

    async def run_as(
        self,
        supervisor: Supervisor,
        command: str,
        start: tuple[Sequence[str], Path, Mapping[str, str]],
        show: Callable[[str], None] = lambda text: None,
        lacks: Lacks | None = None,
        must_end: Callable[[], bool] | None = None,
    ) -> None:
        """Run one of its commands to success, or raise. Cancelling ends all that it started."""
        child = await supervisor.spawn(*start, talk=False)
        output = asyncio.create_task(_relay(child.stdout(), show))
        try:
            async with asyncio.timeout(SETUP_SECONDS):
                code = await child.wait(must_end)
            fault = describe_exit(code) if code else None
            if code and must_end and must_end():
                fault = "was ended, since the disk was filling up"
        except TimeoutError:
            fault = f"was still running after {SETUP_SECONDS:g} s"
        finally:
            _, tail = await asyncio.gather(child.end(), output)
            await child.release()
        if fault:
            what = f"`{command}`" if len(command) <= _QUOTED_CHARS and "\n" not in command else "its script"
            detail = "\n".join(tail.rstrip().split("\n")[-_DETAIL_LINES:])
            hint = lacks and hint_for(command, 1, detail, lacks)
            raise blocked(
                f"Setup failed: {what} {fault}.", hint or f"Fix the cause, or change `setup` in {PROJECT_FILE}.", detail
            )


async def _relay(chunks: AsyncIterator[bytes], show: Callable[[str], None]) -> str:
    """Show the start of an output as it comes, and then its end, which is also returned.

    Only whole lines are shown or dropped: half of a secret would get past the redactor.
    """
    tail, total, shown = bytearray(), 0, 0
    async for chunk in chunks:
        tail += chunk
        total += len(chunk)
        if total <= LIVE_BYTES:
            unshown = tail[len(tail) - (total - shown) :]
            end = max(unshown.rfind(b"\n"), unshown.rfind(b"\r")) + 1
            show(_text(unshown[:end]))
            shown += end
        else:
            del tail[:-_TAIL_BYTES]
    if total > len(tail):
        tail = tail.partition(b"\n")[2]
    if (missed := total - shown - len(tail)) > 0:
        show(f"[{missed:,} bytes left out]\n")
    show(_text(tail[max(-missed, 0) :]))
    return _text(tail)


def _text(data: bytearray) -> str:
    return without_colours(data.decode(errors="replace"))
