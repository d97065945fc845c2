"""`splashdeck profiles`."""

from collections.abc import Sequence

from splashdeck.api.client import Client
from splashdeck.api.commands.workers import ListWorkers, QualifyWorkers
from splashdeck.cli import output
from splashdeck.cli.invoke import Json, OneAgent, invoke
from splashdeck.cli.output import err, out
from splashdeck.model import exits
from splashdeck.model.lines import Part, Style
from splashdeck.model.workers import Profile
from splashdeck.system.far import with_host

QUALIFYING = "Qualifying, with one small task for each worker. This can take a few minutes."
_STYLES: dict[str, Style] = {"ready": "green", "missing": "dim", "paid": "red"}


def profiles(*agents: OneAgent, qualify: bool = False, json: Json = False) -> int:
    """Show which agents Splashdeck may choose as workers, and what keeps the others out.

    Parameters
    ----------
    agents
        Only these agents.
    qualify
        Give one small task to those named, or else to each that lacks only that. It uses a little of their quota.
    """

    async def work(client: Client) -> int:
        if qualify:
            err.line((QUALIFYING, "dim"))
        found = await client.call(QualifyWorkers(agents) if qualify else ListWorkers(agents))
        output.json(found) if json else print_profiles(found)
        ready = [profile.state == "ready" for profile in found]
        is_met = not qualify or (all(ready) if agents else any(ready))
        return 0 if is_met else exits.BLOCKED

    return invoke(work, {} if json else None)


def print_profiles(profiles: Sequence[Profile]) -> None:
    if not profiles:
        out.line("No agent is installed. To see how to get one, run: splashdeck agents")
        return
    out.table(["AGENT", "STATE", "CHANNEL", "PLAN", "QUOTA LEFT", "MODEL"], [_row(profile) for profile in profiles])
    for profile in profiles:
        out.line()
        out.line((f"{profile.agent}: ", "bold"), profile.reason)
        if profile.fix:
            out.block(with_host(profile.fix, sure=True), "  ")


def _row(profile: Profile) -> list[Part]:
    return [
        profile.agent,
        (profile.state.replace("_", " "), _STYLES.get(profile.state, "yellow")),
        profile.channel or "-",
        profile.plan or "-",
        "-" if profile.quota_left is None else f"{profile.quota_left:.0%}",
        (profile.binding and profile.binding.model) or "-",
    ]
