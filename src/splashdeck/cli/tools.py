"""The flags that choose the built-in agent's tools and mode for one run."""

from typing import Annotated

from cyclopts import Group, Parameter

from splashdeck.cli import output
from splashdeck.cli.output import err, out
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.tools import TOOLS, Mode, ToolTerms, is_enabled, require_known

_GROUP = Group("For --agent builtin", sort_key=1)

ModeFlag = Annotated[Mode | None, Parameter(group=_GROUP, help="What the built-in agent does without asking.")]
Unsafe = Annotated[bool, Parameter(group=_GROUP, help="For this turn: no sandbox, no limit on paths, and no asking.")]
Only = Annotated[
    tuple[str, ...], Parameter(metavar="TOOL", group=_GROUP, help="Offer only this tool. Repeat for more.")
]
Without = Annotated[
    tuple[str, ...], Parameter(metavar="TOOL", group=_GROUP, help="Leave this tool out. Repeat for more.")
]
ListTools = Annotated[bool, Parameter(group=_GROUP, help="Show which tools these flags leave on, and start nothing.")]


def tool_terms(mode: Mode | None, only: tuple[str, ...], without: tuple[str, ...]) -> ToolTerms | None:
    def names(given: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for text in given for name in text.replace(",", " ").split() or [text])

    return ToolTerms(mode, names(only), names(without)) if mode or only or without else None


def no_prompt() -> DeckError:
    return usage("PROMPT is missing.", "Say what the agent should do, or give `-` to read it from standard input.")


def print_tools(terms: ToolTerms | None, *, json: bool) -> int:
    terms = terms or ToolTerms()
    enabled = {name: is_enabled(name, terms, terms.mode or "") for name in TOOLS}
    if json:
        output.json([{"name": name, "enabled": on, "description": TOOLS[name]} for name, on in enabled.items()])
    else:
        out.table(
            ("Tool", "State", "What it does"), [(n, "on" if on else "off", TOOLS[n]) for n, on in enabled.items()]
        )
    try:
        require_known(terms, TOOLS)
    except DeckError as error:
        err.line((f"{error.problem.message} A run is refused, unless an extension adds it.", "yellow"))
    err.line(("To see those of extensions too: splashdeck exec --agent builtin /tools", "dim"))
    return 0
