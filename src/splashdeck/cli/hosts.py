"""`splashdeck hosts`, and what other commands show of the hosts."""

import contextlib
from collections.abc import Sequence
from typing import Annotated

from cyclopts import App, Parameter

from splashdeck.api.client import Client
from splashdeck.api.commands.hosts import AddHost, ListHosts, ReachHost, RemoveHost
from splashdeck.cli import output
from splashdeck.cli.invoke import Json, invoke
from splashdeck.cli.offers import host_names
from splashdeck.cli.output import err, out
from splashdeck.model.hosts import Remote, summary_of
from splashdeck.model.lines import Part
from splashdeck.model.problems import DeckError

app = App(name="hosts", help="Reach Splashdeck on other machines over ssh. Then other commands take --host NAME.")

Name = Annotated[str, Parameter(help="What you call it here.")]
Known = Annotated[Name, Parameter(completer=host_names)]


@app.command
def add(name: Name, target: str, /, *, command: str | None = None, json: Json = False) -> int:
    """Try the link to a machine that has Splashdeck, and save it if it works.

    Parameters
    ----------
    target
        An alias of ~/.ssh/config, USER@ADDRESS or ssh://USER@ADDRESS:PORT.
    command
        What starts Splashdeck there, as a line for sh; by default it is looked for.
    """

    async def work(client: Client) -> None:
        added = await client.call(AddHost(name, target, command))
        if json:
            output.json(host_json(added))
        else:
            out.line(f"Added {name}, which is connected. Try: splashdeck --host {name} agents")

    return invoke(work, {} if json else None)


@app.command(name="list")
def list_(*, json: Json = False) -> int:
    """List the hosts, with the state of each link."""

    async def work(client: Client) -> None:
        hosts = await client.call(ListHosts(wait=True))
        if json:
            output.json(list(map(host_json, hosts)))
        elif hosts:
            print_hosts(hosts)
            for host in (host for host in hosts if host.problem):
                assert host.problem
                err.problem(host.problem, (f"{host.name}: ", "yellow"))
        else:
            out.line("No hosts yet. Add one: splashdeck hosts add NAME TARGET")

    return invoke(work, {} if json else None)


@app.command
def retry(name: Known, /, *, json: Json = False) -> int:
    """Try a link that is down, now. This also starts a daemon that was stopped there."""

    async def work(client: Client) -> None:
        host = await client.call(ReachHost(name))
        output.json(host_json(host)) if json else out.line(f"{name} is connected.")

    return invoke(work, {} if json else None)


@app.command
def remove(name: Known, /, *, json: Json = False) -> int:
    """Forget a host. Nothing there is touched, and its agents keep working."""

    async def work(client: Client) -> None:
        await client.call(RemoveHost(name))
        output.json({"removed": name}) if json else out.line(f"Removed {name}. Nothing there was touched.")

    return invoke(work, {} if json else None)


@app.command(show=False)
def bridge() -> int:
    """The far end of a link. Another machine's Splashdeck runs it over ssh."""
    from splashdeck.cli.bridge import serve

    return serve()


async def other_hosts(client: Client) -> tuple[Remote, ...]:
    """For a command that shows them beside this machine. There are none for an agent, or beyond a host."""
    with contextlib.suppress(DeckError):
        return () if client.remote else await client.call(ListHosts(wait=True))
    return ()


def host_json(host: Remote) -> dict[str, object]:
    counts = {
        "working": sum(session.is_busy for session in host.sessions),
        "attention": sum(session.attention is not None for session in host.sessions),
    }
    return {key: getattr(host, key) for key in ("name", "target", "state", "problem", "retry_at")} | counts


def print_hosts(hosts: Sequence[Remote]) -> None:
    def state(host: Remote) -> Part:
        return host.state, "green" if host.state == "connected" else "red" if host.state == "failed" else "yellow"

    out.table(["HOST", "TARGET", "LINK", "NOW"], [[h.name, h.target, state(h), summary_of(h)] for h in hosts], fit=True)
