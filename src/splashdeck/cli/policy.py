"""`splashdeck policy` and `configure`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from splashdeck.api.client import Client
from splashdeck.api.commands.routing import Configure, GetPolicy
from splashdeck.cli import output
from splashdeck.cli.invoke import Json, invoke
from splashdeck.cli.offers import agent_ids
from splashdeck.cli.output import err, out
from splashdeck.model.lines import Part
from splashdeck.model.policy import InForce, Setting, Value, shown
from splashdeck.model.problems import DeckError, usage
from splashdeck.system.far import daemons_path, far

Repo = Annotated[Path | None, Parameter(help="The project's folder; by default the present one.")]


def policy(*, repo: Repo = None, json: Json = False) -> int:
    """Show the routing settings and ceilings in force here, and where each comes from."""

    async def work(client: Client) -> None:
        _print(
            await client.call(
                GetPolicy() if far.name and not repo else GetPolicy(daemons_path(repo or Path(), "--repo"))
            ),
            json=json,
        )

    return invoke(work, {} if json else None)


def configure(
    *,
    default_agent: Annotated[str | None, Parameter(metavar="AGENT", completer=agent_ids)] = None,
    workers: Annotated[tuple[str, ...], Parameter(metavar="AGENTS")] = (),
    reserve: float | None = None,
    escalations: int | None = None,
    escalate_after: int | None = None,
    max_depth: int | None = None,
    at_once: int | None = None,
    max_passes: int | None = None,
    max_seconds: float | None = None,
    max_tokens: int | None = None,
    max_cost: float | None = None,
    billing: Annotated[tuple[str, ...], Parameter(metavar="ID=KIND")] = (),
    unset: Annotated[tuple[str, ...], Parameter(metavar="SETTING")] = (),
    json: Json = False,
) -> int:
    """Set routing, ceilings and billing in your config.toml.

    Parameters
    ----------
    default_agent
        The agent for work that names none. With one, such work is not routed.
    workers
        The agents that may be chosen, with commas between.
    reserve
        The share of a quota that is left alone, such as 0.1.
    escalations
        How often a task may go to another worker.
    escalate_after
        How many passes a worker may fail before its task goes to another.
    max_depth
        How deep delegation may go. At 1 a worker may not delegate.
    at_once
        How many tasks may work at the same time.
    max_passes
        The ceiling on a task's passes.
    max_seconds
        The ceiling on a task's time.
    max_tokens
        The ceiling on a task's tokens.
    max_cost
        The ceiling on a task's cost.
    billing
        `ID=any` lets that agent be chosen for paid work. `ID=subscription` keeps API keys from it. Repeat for more.
    unset
        A setting to put back to its default, as `policy` names it. Repeat for more.
    """
    given: dict[str, Value] = {
        "default_agent": default_agent,
        "routing.workers": tuple(id for each in workers for id in each.replace(",", " ").split()) if workers else None,
        "routing.reserve": reserve,
        "routing.escalations": escalations,
        "routing.escalate_after": escalate_after,
        "routing.max_depth": max_depth,
        "tasks.at_once": at_once,
        "tasks.max_passes": max_passes,
        "tasks.max_seconds": max_seconds,
        "tasks.max_tokens": max_tokens,
        "tasks.max_cost": max_cost,
    }

    async def work(client: Client) -> None:
        changes = {name: value for name, value in given.items() if value is not None} | dict(map(_billing, billing))
        for name, value in changes.items():
            # JSON would carry these as null, which lifts the ceiling.
            if isinstance(value, float) and not abs(value) < float("inf"):
                raise usage(f"{name} cannot be {value}.", f"Give a number, or use --unset {name}.")
        if not (changes or unset):
            raise usage("Nothing is to be set.", "For the settings, run: splashdeck configure --help")
        if both := [
            name for name in unset if any(f".{each}".endswith(f".{name.replace('-', '_')}") for each in changes)
        ]:
            raise usage(f"{both[0]} is both set and unset.", "Leave one out.")
        await client.call(Configure(changes | dict.fromkeys(unset)))
        try:
            found = await client.call(GetPolicy() if far.name else GetPolicy(daemons_path(Path())))
        except DeckError as error:
            err.problem(error.problem, ("warning: ", "yellow"))
            found = await client.call(GetPolicy())
        _print(found, json=json)

    return invoke(work, {} if json else None)


def _billing(pair: str) -> tuple[str, Value]:
    id, equals, value = pair.rpartition("=")
    if not (id and equals):
        raise usage(f"--billing cannot take {pair!r}.", "Write it as codex=any or codex=subscription.")
    return f"agents.{id}.billing", value


def _print(found: InForce, *, json: bool) -> None:
    if json:
        output.json(found)
        return
    out.table(["SETTING", "VALUE", "FROM"], [_row(setting) for setting in found.settings])
    for note in found.unheeded:
        out.line((note, "yellow"))


def _row(setting: Setting) -> list[Part]:
    return [setting.name, shown(setting.name, setting.value), setting.file or ("default", "dim")]
