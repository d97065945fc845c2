"""`splashdeck eval`."""

import asyncio
import contextlib
import signal
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators
from msgspec.structs import replace

from splashdeck.api.client import Client
from splashdeck.api.commands.agents import ListAgents
from splashdeck.api.commands.evaluation import AttemptSuiteTask, CheckSuiteTask, ReadSuite, SuiteTerms
from splashdeck.api.commands.tasks import Cancel
from splashdeck.cli import output
from splashdeck.cli.invoke import Json, invoke
from splashdeck.cli.offers import agent_ids
from splashdeck.cli.output import err, out
from splashdeck.cli.terms import MaxCost, MaxPasses, MaxTokens
from splashdeck.model import exits
from splashdeck.model.base import new_id, new_key
from splashdeck.model.evaluation import Graded, Soundness, Suite, score_of
from splashdeck.model.evaluation_lines import HEADINGS, attempt_line, score_notes, score_row, soundness_lines
from splashdeck.model.permissions import Allow
from splashdeck.model.problems import DeckError, Problem, usage
from splashdeck.model.stages import Hand
from splashdeck.model.tasks import AskedLimits
from splashdeck.model.words import count
from splashdeck.system.paths import full_path
from splashdeck.system.signals import off_signals, on_signals

_UNSOUND = 4


def eval_(
    folder: Path | None = None,
    /,
    *,
    agent: Annotated[tuple[str, ...], Parameter(metavar="AGENT", completer=agent_ids)] = (),
    repeat: Annotated[int, Parameter(validator=validators.Number(gte=1, lte=100))] = 1,
    task: Annotated[tuple[str, ...], Parameter(metavar="NAME")] = (),
    check: bool = False,
    keep: bool = False,
    no_sandbox: bool = False,
    allow: Allow | None = None,
    max_passes: MaxPasses = None,
    timeout: Annotated[float | None, Parameter(validator=validators.Number(gt=0, lt=1e9))] = None,
    max_tokens: MaxTokens = None,
    max_cost: MaxCost = None,
    json: Json = False,
) -> int:
    """Measure agents on a suite of tasks with hidden checks. Limits hold for each attempt.

    Parameters
    ----------
    folder
        The suite; by default the one that comes with Splashdeck.
    agent
        An agent to measure, as ID or ID:MODEL. Repeat for more.
    repeat
        Attempts of each agent at each task.
    task
        Only the task of this name. Repeat for more.
    check
        Only check the suite: hidden checks must fail at the start, and pass with the solution.
    keep
        Keep each attempt in your deck, where it also counts in the agent's track record.
    no_sandbox
        Run the suite's commands as you, and leave its hidden files readable.
    allow
        What to grant an agent; by default `all` in a sandbox, and else `edit`. The rest is denied.
    timeout
        Seconds for one attempt; by default 3600.
    """
    names = tuple(dict.fromkeys(name.strip().removesuffix(":") for name in agent))
    if bool(names) == check or any(name[:1] in ("", ":") for name in names):
        if check:
            raise usage("--check runs no agent.", "Leave out --agent, or --check.")
        raise usage(
            "No agent is named, and each attempt may cost money.",
            "Add --agent ID. To see the ids, run: splashdeck agents",
        )
    terms, hands = (
        SuiteTerms(full_path(folder) if folder else None, no_sandbox),
        [Hand(*name.split(":", 1)) for name in names],
    )
    model = AttemptSuiteTask("", terms, "", Hand(), AskedLimits(max_passes, timeout, max_tokens, max_cost), allow)

    async def work(client: Client) -> int:
        run = _Run(client, await client.call(ReadSuite(terms, task)), model)
        if hands:
            await client.call(ListAgents(only=tuple(hand.agent for hand in hands)))
        if not run.suite.confined:
            err.line(("There is no sandbox: an agent that looks for the hidden files can read them.", "yellow"))
        await run.until_stopped(hands, repeat)
        scores = [score_of(name, run.attempts) for name in names]
        if json:
            suite, state = run.suite, "interrupted" if run.is_interrupted else "failed" if run.problem else "completed"
            about = {"suite": suite.folder, "state": state, "confined": suite.confined, "repeat": repeat}
            output.json(
                about | {"agents": scores, "attempts": run.attempts, "tasks": run.checked, "error": run.problem}
            )
        elif check:
            sound = sum(not one.problem for one in run.checked)
            out.line(f"{sound} of {count(len(run.suite.tasks), 'task')} can tell good work from none.")
        else:
            out.table(HEADINGS, list(map(score_row, scores)))
            out.lines(
                score_notes(scores, run.attempts, run.checked, is_partial=run.is_interrupted or bool(run.problem))
            )
        return run.exit_code

    return invoke(work, {"state": "failed", "agents": [], "attempts": []} if json else None, no_history=not keep)


class _Run:
    def __init__(self, client: Client, suite: Suite, model: AttemptSuiteTask) -> None:
        self._client, self._model = client, model
        self.suite = suite
        self.checked: list[Soundness] = []
        self.attempts: list[Graded] = []
        self.problem: Problem | None = None
        self.is_interrupted = False
        self._key = ""

    @property
    def exit_code(self) -> int:
        if self.is_interrupted:
            return exits.INTERRUPTED
        if problem := self.problem or next((one.problem for one in self.attempts if one.problem), None):
            return exits.for_problem(problem)
        return _UNSOUND if any(one.problem for one in self.checked) else 0

    async def until_stopped(self, hands: Sequence[Hand], repeat: int) -> None:
        """What is done by then stands, however it ends."""
        working = asyncio.create_task(self._work(hands, repeat))
        with _cancelled_by_signal(working):
            await asyncio.wait([working])
        if working.cancelled():
            self.is_interrupted = True
            err.line(("Stopping…", "dim"))
            with contextlib.suppress(DeckError):
                await self._client.call(Cancel(self._key or new_id()))
            return
        try:
            working.result()
        except DeckError as error:
            if not self.attempts:
                raise
            self.problem = error.problem
            err.problem(error.problem)

    async def _work(self, hands: Sequence[Hand], repeat: int) -> None:
        for name in self.suite.tasks:
            self.checked.append(await self._client.call(CheckSuiteTask(self._model.suite, name)))
            err.lines(soundness_lines(self.checked[-1]))
        # Round by round, and agent beside agent, so that a run which is cut short is still a fair one.
        due = [(one.task, hand) for _ in range(repeat) for one in self.checked if not one.problem for hand in hands]
        while due:
            name, hand = due.pop(0)
            err.line((f"[{len(self.attempts) + 1}/{len(self.attempts) + len(due) + 1}] {hand.agent} on {name}…", "dim"))
            self._key = new_key()
            result = await self._client.call(replace(self._model, key=self._key, task=name, by=hand))
            self.attempts.append(result)
            err.line(*attempt_line(result))
            if result.is_out:
                err.line((f"{result.agent} gets no further attempt.", "yellow"))
                due = [(name, other) for name, other in due if other != hand]


@contextlib.contextmanager
def _cancelled_by_signal(work: asyncio.Task[None]) -> Iterator[None]:
    signals = (signal.SIGINT, signal.SIGTERM)
    on_signals(work.cancel, *signals)
    try:
        yield
    finally:
        off_signals(*signals)
