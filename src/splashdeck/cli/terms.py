"""A task's terms on the command line: their flags, the questions that a terminal asks, and what came of them."""

import os
import sys
import termios
from typing import Annotated, Literal

from cyclopts import Parameter, validators
from msgspec.structs import replace

from splashdeck.api.client import Client
from splashdeck.api.commands.tasks import CreateTask, PreviewTask
from splashdeck.cli.asking import ask_line
from splashdeck.cli.output import err
from splashdeck.model.preparation import some_of
from splashdeck.model.problems import usage
from splashdeck.model.story import contract_notes
from splashdeck.model.tasks import Contract
from splashdeck.system.display import exact, one_line

Changes = Literal["include", "exclude"]
_WHOLE = validators.Number(gte=1, lt=10**15)

Checks = Annotated[
    tuple[str, ...],
    Parameter(
        help="A shell command that must exit with 0. Repeat for more. "
        "By default those of a trusted .splashdeck.toml, or else those detected."
    ),
]
HiddenChecks = Annotated[tuple[str, ...], Parameter(help="A check that the agent is not shown. Repeat for more.")]
Paths = Annotated[
    tuple[str, ...],
    Parameter(help="A glob, from the top of the repository, of what the work may change. Repeat for more."),
]
MaxPasses = Annotated[
    int | None,
    Parameter(help="Attempts at most; by default 3. Each later one is told what failed.", validator=_WHOLE),
]
Seconds = Annotated[
    float | None, Parameter(help="Seconds in all; by default 3600.", validator=validators.Number(gt=0, lt=1e9))
]
MaxTokens = Annotated[int | None, Parameter(help="Tokens at most, where the agent reports them.", validator=_WHOLE)]
MaxCost = Annotated[
    float | None,
    Parameter(
        help="Cost at most, where the agent reports it, in its currency.", validator=validators.Number(gt=0, lt=1e9)
    ),
]
Include = Annotated[bool, Parameter(help="Begin with your uncommitted changes to tracked files.")]
Exclude = Annotated[bool, Parameter(help="Begin without them, unasked.")]


def chosen_changes(*, include: bool, exclude: bool) -> Changes | None:
    if include and exclude:
        raise usage("--include-changes and --exclude-changes contradict each other.", "Leave one out.")
    return "include" if include else "exclude" if exclude else None


async def settle_terms(client: Client, wanted: CreateTask, changes: Changes | None) -> CreateTask:
    """With the user's answers, where there is someone to ask."""
    wanted = replace(wanted, changes=changes or "exclude")
    if not (os.isatty(0) and os.isatty(2)) or "SPLASHDECK_DEPTH" in os.environ or (changes and wanted.checks):
        return wanted
    preview = await client.call(PreviewTask(wanted.folder, wanted.checks, wanted.base, wanted.isolation))
    if preview.uncommitted and not changes:
        err.line(f"You have uncommitted changes to {one_line(some_of(preview.uncommitted))}.")
        if await _agrees("Should the task begin with them? [y/N] "):
            wanted = replace(wanted, changes="include")
    if preview.needs_consent and wanted.policy.allow != "all":
        err.line("No check is named. These were detected:")
        err.block(exact("\n".join(preview.checks)), "  │ ", "")
        wanted = replace(
            wanted,
            run_detected=await _agrees("They run the repository's code as you, with no sandbox. Use them? [y/N] "),
        )
    return wanted


def show_terms(contract: Contract, changes: Changes | None) -> None:
    for note in contract_notes(contract):
        err.line((one_line(note), "yellow" if contract.withheld or contract.left_out else "dim"))
    if contract.left_out and not changes:
        err.line(("To begin with them, add --include-changes.", "dim"))
    if not (contract.checks or contract.hidden):
        way = "To run what was detected, name it with --verify. " if contract.withheld else ""
        err.line((f"{way}With no --verify, the verdict will be unverified.", "yellow"))


async def _agrees(question: str) -> bool:
    # Keys pressed before the question was shown are no answer to it.
    termios.tcflush(sys.stdin, termios.TCIFLUSH)
    while (answer := (await ask_line(question) or "n").lower()) not in ("y", "yes", "n", "no"):
        err.line("Answer y or n.")
    return answer.startswith("y")
