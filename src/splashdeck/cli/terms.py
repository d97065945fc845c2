"""A task's terms on the command line: their flags, the questions that a terminal asks, and what came of them."""

from typing import Annotated, Literal

from cyclopts import Parameter, validators
from msgspec.structs import replace

from splashdeck.api.client import Client
from splashdeck.api.commands.tasks import CreateTask
from splashdeck.api.consents import agree_terms
from splashdeck.cli.asking import agrees, is_attended
from splashdeck.cli.output import err
from splashdeck.model.acceptance import has_checks
from splashdeck.model.problems import usage
from splashdeck.model.story import contract_notes
from splashdeck.model.tasks import Contract
from splashdeck.system.display import one_line

Changes = Literal["include", "exclude"]
_WHOLE = validators.Number(gte=1, lt=10**15)

Checks = Annotated[
    tuple[str, ...],
    Parameter(
        metavar="COMMAND",
        help="A shell command that must exit with 0. Repeat for more. "
        "By default those of a trusted .splashdeck.toml, or else those detected.",
    ),
]
HiddenChecks = Annotated[
    tuple[str, ...], Parameter(metavar="COMMAND", help="A check that the agent is not shown. Repeat for more.")
]
Paths = Annotated[
    tuple[str, ...],
    Parameter(
        metavar="GLOB", help="A glob, from the top of the repository, of what the work may change. Repeat for more."
    ),
]
MaxPasses = Annotated[
    int | None,
    Parameter(help="How often the agent may try; by default 5. Each later pass is told what failed.", validator=_WHOLE),
]
Seconds = Annotated[
    float | None,
    Parameter(
        metavar="SECONDS",
        help="Stop the work after this long; by default 3600.",
        validator=validators.Number(gt=0, lt=1e9),
    ),
]
MaxTokens = Annotated[int | None, Parameter(help="Tokens at most, where the agent reports them.", validator=_WHOLE)]
MaxCost = Annotated[
    float | None,
    Parameter(
        metavar="AMOUNT",
        help="Cost at most, where the agent reports it, in its currency.",
        validator=validators.Number(gt=0, lt=1e9),
    ),
]
Include = Annotated[bool, Parameter(help="Begin with your uncommitted changes to tracked files.")]
Exclude = Annotated[bool, Parameter(help="Begin without your uncommitted changes, and do not ask.")]


def chosen_changes(*, include: bool, exclude: bool) -> Changes | None:
    if include and exclude:
        raise usage("--include-changes and --exclude-changes contradict each other.", "Leave one out.")
    return "include" if include else "exclude" if exclude else None


async def settle_terms(client: Client, wanted: CreateTask, changes: Changes | None) -> CreateTask:
    """With the user's answers, where there is someone to ask."""
    wanted = replace(wanted, changes=changes or "exclude")
    if not is_attended() or (changes and wanted.checks):
        return wanted
    return await agree_terms(client, wanted, agrees, ask_changes=not changes)


def show_terms(contract: Contract, changes: Changes | None) -> None:
    for note in contract_notes(contract):
        err.line((one_line(note), "yellow" if contract.withheld or contract.left_out else "dim"))
    if contract.left_out and not changes:
        err.line(("To begin with them, add --include-changes.", "dim"))
    if not has_checks(contract):
        way = "To run what was detected, name it with --verify. " if contract.withheld else ""
        err.line((f"{way}With no --verify, the verdict will be unverified.", "yellow"))
