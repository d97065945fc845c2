"""`splashdeck agents` and `doctor`."""

from collections.abc import Sequence

from splashdeck.api.client import Client
from splashdeck.api.commands.agents import ListAgents
from splashdeck.api.commands.daemon import Diagnose
from splashdeck.cli import output
from splashdeck.cli.invoke import Json, OneAgent, invoke
from splashdeck.cli.output import out
from splashdeck.model.accounts import billed_as
from splashdeck.model.agents import AgentReport
from splashdeck.model.lines import Part, status
from splashdeck.system.far import with_host

_ANSWERS: dict[bool | None, Part] = {True: status("yes"), False: status("no"), None: ("-", "dim")}
_SOURCES: dict[str, Part] = {"installed": ("installed", "green"), "npx": "by npx", "missing": ("missing", "dim")}


def agents(*ids: OneAgent, json: Json = False) -> int:
    """Show which agents are found, answer, and are signed in.

    Parameters
    ----------
    ids
        Try only these, even if npx must fetch them first.
    """

    async def work(client: Client) -> None:
        reports = await client.call(ListAgents(probe=True, only=ids))
        output.json(reports) if json else _print_agents(reports)

    return invoke(work, {} if json else None)


def doctor(*, json: Json = False) -> int:
    """Check the config, the agents, git, Node.js, gh and your providers, and say how to fix what is wrong."""

    async def work(client: Client) -> None:
        diagnosis = await client.call(Diagnose())
        if json:
            output.json(diagnosis)
            return
        server = client.server
        rows = [
            [status(found.status), found.subject, f"{found.text} {with_host(found.hint, sure=True)}"]
            for found in diagnosis.findings
        ]
        out.table([], [[status("ok"), "daemon", f"{server.version} at {server.url}, pid {server.pid}"], *rows])
        out.line("\nAgents were looked for in:")
        out.block("\n".join(diagnosis.search_path) or "(nowhere: the search path is empty)", "  ")
        out.line()
        _print_agents(diagnosis.agents)

    return invoke(work, {} if json else None)


def _print_agents(reports: Sequence[AgentReport]) -> None:
    rows = [
        [
            report.id + ("*" if report.default else ""),
            report.name,
            _SOURCES[report.source],
            report.version or "-",
            _ANSWERS[report.handshake],
            _ANSWERS[report.signed_in],
            billed_as(report.billing, report.plan) or "-",
            (with_host(report.problem.hint, sure=True) if report.problem and report.source == "missing" else "", "dim"),
        ]
        for report in reports
    ]
    out.table(["AGENT", "NAME", "FOUND", "VERSION", "ANSWERS", "SIGNED IN", "BILLING", ""], rows)
    out.line(("* is the default. `splashdeck agents ID` fetches and tries one that runs by npx.", "dim"))
    for report in reports:
        if report.problem and report.source != "missing":
            out.line()
            out.problem(report.problem, (f"{report.id}: ", "red"))
