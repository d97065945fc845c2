"""`splashdeck service`."""

import os
from collections.abc import Awaitable, Callable
from typing import Annotated

from cyclopts import App, Parameter, validators

from splashdeck.cli import output
from splashdeck.cli.invoke import DataDir, Json, run_alone
from splashdeck.cli.output import out
from splashdeck.model.service import Service, State
from splashdeck.system.paths import DataFolder

app = App(name="service", help="Keep the daemon running from login on, under systemd or launchd.")

_STATES: dict[State, str] = {
    "absent": "No service is installed.",
    "running": "The service is running at {url}",
    "starting": "The service is starting.",
    "waiting": "The service is installed, and waits for its turn.",
    "stopped": "The service is stopped.",
    "failed": "The service has failed.",
    "unknown": "The service is installed, but its state is unknown.",
}


@app.command(sort_key=1)
def install(
    *,
    port: Annotated[int | None, Parameter(validator=validators.Number(gte=0, lte=65535))] = None,
    name: Annotated[str | None, Parameter(metavar="NAME")] = None,
    until_logout: bool = False,
    data_dir: DataDir = None,
    json: Json = False,
) -> int:
    """Start the daemon now and at each login. Run it again to change the options.

    A daemon that is at work is left to finish. No key or token from your environment is written to the service's file.

    Parameters
    ----------
    port
        The port on 127.0.0.1; by default 4780, or else any free one.
    name
        What the workbench calls this server; by default the host's name.
    until_logout
        Over SSH, install it although systemd will stop it when you log out.
    """
    from splashdeck.installation import machine, service

    async def work() -> Service:
        machine.require_user("service install")
        options = [f"--{flag}={value}" for flag, value in {"port": port, "name": name}.items() if value is not None]
        return await service.install(DataFolder.find(data_dir), options, os.environ, until_logout=until_logout)

    return _tell(work, json=json)


@app.command(sort_key=2)
def status(*, data_dir: DataDir = None, json: Json = False) -> int:
    """Show whether the service is installed and running. This starts nothing."""
    from splashdeck.installation import service

    async def work() -> Service:
        return service.status(DataFolder.find(data_dir))

    return _tell(work, json=json)


@app.command(sort_key=3)
def uninstall(*, data_dir: DataDir = None, json: Json = False) -> int:
    """Stop the service and remove it, unless it is at work. Your data is kept."""
    from splashdeck.installation import machine, service

    async def work() -> Service:
        machine.require_user("service uninstall")
        return await service.uninstall(DataFolder.find(data_dir))

    return _tell(work, json=json)


def _tell(work: Callable[[], Awaitable[Service]], *, json: bool) -> int:
    async def told() -> int:
        service = await work()
        if json:
            output.json(service)
            return 0
        out.line(_STATES[service.state].format(url=service.url))
        if service.state != "absent":
            out.line((f"{service.manager}: {service.file}", "dim"))
        if service.state == "stopped" and service.enabled and service.authorship != "foreign":
            out.line("It starts with the next command that needs the daemon, or at the next login.")
        out.lines([(note, "yellow")] for note in service.notes)
        return 0

    return run_alone(told(), {} if json else None)
