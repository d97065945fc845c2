"""`splashdeck extensions`."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter
from msgspec.structs import replace

from splashdeck.api.client import Client
from splashdeck.api.commands.agents import ListExtensions
from splashdeck.api.consents import trust_lines
from splashdeck.cli import output
from splashdeck.cli.asking import is_attended
from splashdeck.cli.invoke import Json, Yes, invoke
from splashdeck.cli.offers import agent_ids
from splashdeck.cli.output import err, out
from splashdeck.cli.preparing import settle_extensions
from splashdeck.model.extensions import Extension, ExtensionKind
from splashdeck.model.lines import Part
from splashdeck.model.problems import blocked
from splashdeck.system.display import one_line
from splashdeck.system.far import daemons_path

app = App(name="extensions", help="List an agent's MCP servers, skills, hooks, specialists and plugins.")

Folder = Annotated[Path, Parameter(help="The project's folder; by default the present one.")]
Agent = Annotated[
    str,
    Parameter(
        metavar="AGENT", completer=agent_ids, help="The agent whose extensions to list; by default the built-in one."
    ),
]
_LISTS: dict[str, tuple[str, tuple[ExtensionKind, ...]]] = {
    "list": ("extensions", ("server", "skill", "command", "hook", "specialist", "plugin")),
    "servers": ("MCP servers", ("server",)),
    "skills": ("skills and commands", ("skill", "command")),
    "hooks": ("hooks", ("hook",)),
    "specialists": ("specialists", ("specialist",)),
    "plugins": ("plugins", ("plugin",)),
}


def _lister(what: str, kinds: tuple[ExtensionKind, ...]) -> Callable[..., int]:
    def command(*, agent: Agent = "builtin", cwd: Folder = Path(), json: Json = False) -> int:
        async def work(client: Client) -> None:
            every = await client.call(ListExtensions(agent, folder=daemons_path(cwd, "--cwd")))
            found = tuple(one for kind in kinds for one in every.found if one.kind == kind)
            if json:
                output.json(replace(every, kinds=tuple(kind for kind in kinds if kind in every.kinds), found=found))
                return
            if found:
                out.table(["KIND", "NAME", "FROM", "STATE", ""], list(map(_row, found)), fit=True)
            else:
                out.line(f"No {what} were found.")
            for one in (one for one in found if one.fault):
                out.line((f"{one.name}: ", "yellow"), one_line(f"{one.fault} ({one.file})"))
            for problem in every.problems:
                out.problem(problem, ("warning: ", "yellow"))
            if any(one.trusted is False for one in found):
                out.line(("To read the project's and trust them, run: splashdeck extensions trust", "yellow"))

        return invoke(work, {} if json else None)

    command.__doc__ = f"List the {what}, with their origin, trust and faults."
    return command


for _name, _listed in _LISTS.items():
    app.command(_lister(*_listed), name=_name)
app.default(_lister(*_LISTS["list"]))


@app.command
def trust(*, yes: Yes = False, cwd: Folder = Path(), json: Json = False) -> int:
    """Show what the project adds to the built-in agent, and trust it as it stands."""

    async def work(client: Client) -> None:
        own = await settle_extensions(client, daemons_path(cwd, "--cwd"), ("builtin",), trust=yes)
        if own and not own.trusted:
            if not is_attended():
                err.lines(trust_lines(own))
            raise blocked("The project's extensions are not trusted.", "Answer on a terminal, or add --yes.")
        if json:
            output.json(own)
        else:
            out.line("They are trusted, for sessions that start from now on." if own else "This project has none.")

    return invoke(work, {} if json else None)


def _row(one: Extension) -> list[Part]:
    state: Part = "on" if one.trusted is None else "trusted"
    if one.trusted is False:
        state = ("untrusted", "yellow")
    elif not one.enabled:
        state = ("off", "dim")
    elif one.fault:
        state = ("faulty", "red")
    source = f"{one.scope} plugin" if one.plugin and one.kind != "plugin" else one.scope
    return [one.kind, one.name, source, state, (one.description or shlex.join(one.target), "dim")]
