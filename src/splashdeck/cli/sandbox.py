"""`splashdeck sandbox`, and the sandbox's flags."""

import textwrap
from typing import Annotated

from cyclopts import App, Parameter

from splashdeck.api.client import Client
from splashdeck.api.commands.sandbox import GetSandboxPolicy, ListGrants, RevokeGrants
from splashdeck.cli import output
from splashdeck.cli.invoke import Json, OneAgent, invoke
from splashdeck.cli.output import out
from splashdeck.model.problems import usage
from splashdeck.model.sandbox import NAMES, Grant, Reach, SandboxPolicy
from splashdeck.system.display import exact

NoSandbox = Annotated[bool, Parameter(help="Run the agent, setup and checks as you, unconfined.")]
NoNetwork = Annotated[bool, Parameter(help="Refuse to start unless the checks can be kept off the network.")]

app = App(help="Show what agents and checks are confined to, and what you have granted.")
grants = App(name="grants", help="What you have allowed the built-in agent for good, by project.")
app.command(grants)

_KINDS = {"command": "run", "network": "run with the network", "read": "read", "tool": "use the tool"}


@app.command
def policy(*agents: OneAgent, json: Json = False) -> int:
    """Show what holds on this machine for checks, setup and each agent's worker.

    Parameters
    ----------
    agents
        The agents to show; by default those that are installed.
    """

    async def work(client: Client) -> None:
        found = await client.call(GetSandboxPolicy(agents))
        output.json(found) if json else _print(found, client.server.home)

    return invoke(work, {} if json else None)


@grants.default
@grants.command(name="list")
def list_(*, json: Json = False) -> int:
    """List the grants of every project."""

    async def work(client: Client) -> None:
        found = await client.call(ListGrants())
        if json:
            output.json(found)
        elif found:
            out.table(("Id", "Project", "It may", "What"), [(each.id, each.project, *_said(each)) for each in found])
        else:
            out.line("There are no grants. The built-in agent offers one when it asks for permission.")

    return invoke(work, {} if json else None)


@grants.command
def revoke(*ids: str, all: bool = False, json: Json = False) -> int:
    """Take grants back. Sessions that are open ask again.

    Parameters
    ----------
    ids
        Grants' ids as `list` shows them, or the start of each.
    all
        Take back every grant of every project.
    """

    async def work(client: Client) -> None:
        if bool(ids) == all:
            raise usage("Give the ids of grants, or --all.", "To see them, run: splashdeck sandbox grants list")
        gone = await client.call(RevokeGrants(ids or tuple(each.id for each in await client.call(ListGrants()))))
        if json:
            output.json(gone)
        else:
            for line in [f"Revoked in {each.project}: {' '.join(_said(each))}" for each in gone] or [
                "There were none."
            ]:
                out.line(line)

    return invoke(work, {} if json else None)


def _said(grant: Grant) -> tuple[str, str]:
    return _KINDS.get(grant.kind, grant.kind), exact(grant.subject).replace("\n", "␊")


def _print(found: SandboxPolicy, home: str) -> None:
    if not (found.by and found.checks and found.setup):
        out.line(("No sandbox. ", "yellow"), found.why_not)
        out.line("Workers, setup and checks run as you, with your files and the network.")
        out.line("A worker's commands are granted only by you, or by --allow all.")
        out.line("The built-in agent asks before every command, in any mode.")
        out.line((found.hint, "dim"))
        return
    out.line(("Sandbox: ", "bold"), f"{NAMES[found.by]}. All that is not listed is read-only.")
    _print_reach("Checks", found.checks, "their checkout", None, home)
    _print_reach("Setup", found.setup, "its checkout", found.checks, home)
    for id, reach in found.workers.items():
        _print_reach(f"Worker {id}", reach, "its worktree", found.checks, home)
    if found.builtin:
        title = f"Commands of builtin, in any session (mode {found.builtin_mode})"
        _print_reach(title, found.builtin, "the session's folders, unless the mode is read-only", found.checks, home)


def _print_reach(title: str, reach: Reach, place: str, usual: Reach | None, home: str) -> None:
    hidden = ("the host's sockets and processes", *reach.hidden)
    if usual:
        own = "as for checks" if set(usual.hidden) <= set(reach.hidden) else "as for checks, but for its own state"
        hidden = (own, *(path for path in reach.hidden if path not in usual.hidden))
    rows = {
        "network": ("yes" if reach.network else "no",),
        "writes": (place, *reach.writable),
        "read-only": reach.readable,
        "thrown away": ("temporary files", "tool caches", *reach.throwaway),
        "hidden": hidden,
    }
    out.line()
    out.line((title, "bold"))
    for label, items in rows.items():
        text = ", ".join(f"~{item[len(home) :]}" if item.startswith(f"{home}/") else item for item in items)
        width = max((out.columns or 120) - 15, 20)
        for number, line in enumerate(textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)):
            out.line((f"  {'' if number else label:<13}", "dim"), line)
