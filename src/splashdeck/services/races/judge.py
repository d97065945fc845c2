"""Asks an agent to order patches. It has no session and no repository, so it cannot learn who wrote them."""

import asyncio
import tempfile
from collections.abc import Sequence
from pathlib import Path

from splashdeck.engines.base import Deaf
from splashdeck.model.changes import Change, Said
from splashdeck.model.judging import REMINDER, labels_for, read_order
from splashdeck.model.problems import DeckError, failed
from splashdeck.model.prompts import Prompt
from splashdeck.model.races import Judgement
from splashdeck.model.sandbox import Isolation
from splashdeck.services.agents.launching import choose_agent, launch_for
from splashdeck.services.core import Core
from splashdeck.services.sandbox.walls import sandbox_for
from splashdeck.services.sandbox.workers import confine
from splashdeck.services.surroundings import Surroundings
from splashdeck.system.sandbox.sandbox import Sandbox

SECONDS = 600
_ANSWER_CHARS = 100_000
_REASONS_CHARS = 2000


class _Hearing(Deaf):
    answer = ""

    def changed(self, change: Change) -> None:
        if isinstance(change, Said) and change.role == "agent":
            self.answer = "" if change.clears else (self.answer + change.text)[-_ANSWER_CHARS:]


async def ask_judge(
    core: Core, agent: str, around: Surroundings, isolation: Isolation, question: str, trees: Sequence[str]
) -> Judgement:
    """Raises a `DeckError` if it gives no order."""
    with tempfile.TemporaryDirectory(prefix="splashdeck-judge-", ignore_cleanup_errors=True) as folder:
        launch, hearing = launch_for(choose_agent(agent, around), around, Path(folder).resolve()), _Hearing()
        if isinstance(sandbox := await sandbox_for(isolation, around, core.data), Sandbox):
            launch = await confine(launch, sandbox, around, core.data)
        engine, said = core.agents.engine(launch, hearing), ""
        try:
            async with asyncio.timeout(SECONDS):
                await engine.start()
                await engine.open((), None)
                for prompt in (question, REMINDER):
                    await engine.prompt(Prompt(prompt))
                    said, hearing.answer = f"{said}\n{hearing.answer}", ""
                    if read := read_order(said, len(trees)):
                        order, labels = read[0], labels_for(len(trees))
                        reasons = core.redactor.text(read[1])[-_REASONS_CHARS:]
                        return Judgement(tuple(trees[n] for n in order), tuple(labels[n] for n in order), reasons)
        except TimeoutError:
            raise failed(f"{launch.agent.name} did not answer within {SECONDS} s.") from None
        except DeckError as error:
            raise failed(error.problem.message, detail=error.problem.detail) from None
        finally:
            await engine.close(gently=False)
    raise failed(f"{launch.agent.name} gave no ranking.", detail=core.redactor.text(said).strip()[-_REASONS_CHARS:])
