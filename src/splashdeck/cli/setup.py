"""`splashdeck setup`."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, get_args

from cyclopts import Parameter

from splashdeck.api.client import open_client
from splashdeck.api.commands.workers import ListWorkers, QualifyWorkers
from splashdeck.cli import output
from splashdeck.cli.asking import confirm
from splashdeck.cli.invoke import DataDir, Json, Yes, run_alone
from splashdeck.cli.output import Printer, err, out
from splashdeck.cli.workers import QUALIFYING, print_profiles
from splashdeck.model import exits
from splashdeck.model.installation import Outcome
from splashdeck.model.lines import Part
from splashdeck.model.problems import DeckError, Problem
from splashdeck.model.workers import Profile

_Host = Literal["codex", "claude", "gemini", "opencode"]
Hosts = Annotated[
    tuple[_Host, ...],
    # Zsh's script asks the program about any `--host`, whatever choices it has.
    Parameter(metavar="AGENT", help="Only this agent. Repeat it for several.", completer=lambda _: get_args(_Host)),
]
Home = Annotated[Path | None, Parameter(help="Act on this folder in place of your home, as for a trial.")]


def setup(
    *,
    host: Hosts = (),
    qualify: bool = False,
    yes: Yes = False,
    home: Home = None,
    data_dir: DataDir = None,
    json: Json = False,
) -> int:
    """Let your agents delegate: give each the MCP server, a skill and instructions.

    Parameters
    ----------
    qualify
        Also give one small task to each worker that lacks only that. It uses a little of their quota.
    """
    from splashdeck.installation.connecting import Hookup
    from splashdeck.installation.machine import enter, require_user
    from splashdeck.installation.server import TOOLS, this_server

    async def work() -> int:
        require_user("setup")
        machine = enter(home, data_dir)
        server = this_server(machine.data, machine.env)
        hookup = Hookup(machine, host, server)
        say = err if json else out
        print_changes(hookup.outcomes, say, "Already set up.")
        if hookup.has_changes:
            say.line("The server is ", (shlex.join(server.command), "cyan"))
            say.line(f"These of its tools will run without asking: {', '.join(TOOLS)}.")
            say.line(f"Each file is first copied to {hookup.book.backups}")
            if not yes:
                await confirm("Make these changes?", "Nothing was changed")
        is_changed = hookup.has_changes
        hookup.apply()
        workers: Sequence[Profile] = ()
        problems = []
        if not all(outcome.problem for outcome in hookup.outcomes):
            try:
                # First, so that the daemon is not a child of the handshake, which would end it.
                async with open_client(machine.data) as client:
                    err.line(("Checking the connection…", "dim"))
                    await hookup.check()
                    if is_qualifying := qualify and any(outcome.connected for outcome in hookup.outcomes):
                        err.line((QUALIFYING, "dim"))
                    workers = await client.call(QualifyWorkers() if is_qualifying else ListWorkers())
                problems += _lack_of_workers(workers, machine.aim)
            except DeckError as error:
                problems.append(error.problem)
        problems[:0] = [outcome.problem for outcome in hookup.outcomes if outcome.problem]
        if json:
            output.json({"ready": not problems, "hosts": hookup.outcomes, "workers": workers, "problems": problems})
        else:
            _print_result(hookup.outcomes, workers, is_changed=is_changed, is_ready=not problems)
        for problem in problems:
            err.problem(problem, ("not ready: ", "yellow"))
        return exits.for_problem(problems[0]) if problems else 0

    return run_alone(work(), {"ready": False} if json else None)


def print_changes(outcomes: Sequence[Outcome], say: Printer, nothing: str) -> None:
    for outcome in outcomes:
        say.line((outcome.name, "bold"))
        for change in outcome.changes:
            action: Part = (f"  {change.action:8}", "yellow" if change.action == "keep" else "cyan")
            say.line(action, f"{change.part:14}{change.file}", (f" ({change.reason})" if change.reason else "", "dim"))
        if not outcome.changes:
            say.line(f"  Left as it is: {outcome.problem.message}" if outcome.problem else f"  {nothing}")


def _lack_of_workers(workers: Sequence[Profile], aim: str) -> list[Problem]:
    if any(worker.state == "ready" for worker in workers):
        return []
    can_qualify = any(worker.state in ("unqualified", "changed") for worker in workers)
    hint = "Run: splashdeck setup --qualify" if can_qualify else "For what each one lacks, run: splashdeck profiles"
    return [Problem("blocked", "No worker is eligible, so nothing can be delegated yet.", hint + aim)]


def _print_result(outcomes: Sequence[Outcome], workers: Sequence[Profile], *, is_changed: bool, is_ready: bool) -> None:
    connected = [outcome.name for outcome in outcomes if outcome.connected]
    for name in connected:
        out.line(("✓ ", "green"), f"{name} lists the server, and the server answers.")
    if workers:
        out.line()
        print_profiles(workers)
        out.line()
    if connected and is_changed:
        out.line(f"Restart any running session of {' or '.join(connected)} to take this up.")
    if is_ready:
        out.line(("Ready.", "green"), " Ask your agent to delegate a task.")
