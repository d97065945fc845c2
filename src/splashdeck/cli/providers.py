"""`splashdeck providers` and `models`."""

import asyncio
import os
import sys
from collections.abc import Awaitable
from typing import Annotated, TypeVar

from cyclopts import App, Parameter

from splashdeck.api.client import Client
from splashdeck.api.commands import providers as api
from splashdeck.api.provider_guide import Guide, Left
from splashdeck.cli import output
from splashdeck.cli.asking import has_terminal
from splashdeck.cli.guiding import Prompts
from splashdeck.cli.invoke import Json, invoke
from splashdeck.cli.output import err, out
from splashdeck.model.problems import DeckError, blocked, usage
from splashdeck.model.providers import SET_UP, ModelCheck, ModelReport, ProviderReport, SignInWay, outcome_of
from splashdeck.model.settings import OAuthSettings, ProviderKind
from splashdeck.system.desktop import opens_links
from splashdeck.system.display import one_line

T = TypeVar("T")
Name = Annotated[str, Parameter(help="A provider, as `splashdeck providers list` shows it.")]

_MAX_INPUT = 1 << 16

providers = App(name="providers", help="Set up where the built-in agent gets its model.")
models = App(name="models", help="List your providers' models, and choose the built-in agent's.")


@providers.command(name="list")
def list_providers(*, json: Json = False) -> int:
    """List your providers and the presets, and where each gets its key."""

    async def work(client: Client) -> None:
        found = await client.call(api.ListProviders())
        if json:
            output.json(found)
            return
        chosen = (found.model or "").partition(":")[0]
        rows = [[each.id + "*" * (each.id == chosen), each.standing, each.base_url] for each in found.providers]
        out.table(["PROVIDER", "ACCESS", "ADDRESS"], rows)
        out.line((f"* The model is {one_line(found.model)}." if found.model else f"No model yet. {SET_UP}", "dim"))
        for each in found.providers:
            _warn(each)

    return invoke(work, {} if json else None)


@providers.command
def add(
    name: str | None = None,
    /,
    *,
    base_url: Annotated[str | None, Parameter(metavar="URL")] = None,
    kind: ProviderKind | None = None,
    key_env: Annotated[str | None, Parameter(metavar="VARIABLE")] = None,
    model: Annotated[str | None, Parameter(metavar="MODEL")] = None,
    client_id: str = "",
    authorize_url: str = "",
    device_url: str = "",
    token_url: str = "",
    scope: str = "",
    json: Json = False,
) -> int:
    """Add a provider, or change one. On a terminal, it guides you on to a model that answers.

    Parameters
    ----------
    name
        A preset, such as anthropic or ollama, or a name of your own.
    base_url
        The address of its API. If this changes, the old address's key is not sent there.
    kind
        What it speaks; by default the preset of that name, or openai-compatible.
    key_env
        The name of a variable that holds its key.
    model
        Check this model of it, and make it the built-in agent's.
    client_id
        An OAuth client that you registered with it. The sign-in addresses and --scope go with this.
    authorize_url
        The OAuth address for a sign-in by browser.
    device_url
        The OAuth address for a sign-in by code.
    token_url
        Where tokens are fetched and renewed.
    scope
        The OAuth scope that the client asks for.
    """
    oauth = OAuthSettings(client_id, "", authorize_url, device_url, token_url, scope)
    asked = api.AddProvider(name or "", kind, base_url, key_env, None if oauth == OAuthSettings() else oauth)

    async def work(client: Client) -> None:
        if not name and (model or asked != api.AddProvider("") or not has_terminal()):
            raise usage("Name the provider.", "With no name and no flags, on a terminal, it asks.")
        report, checked = await client.call(asked) if name else None, None
        if report and model:
            checked = await _use(client, f"{report.id}:{model.removeprefix(f'{report.id}:')}", check=True)
        elif has_terminal() and not (json and report):
            checked = await _guided(Guide(Prompts(client)).set_up(report))
        if checked:
            report = await _report(client, checked.id.partition(":")[0])
        assert report
        if json:
            output.json({"provider": report, "check": checked})
        elif checked:
            out.line(one_line(outcome_of(checked)))
        else:
            then = f"providers login {report.id}" if report.key == "missing" else f"models list {report.id}"
            out.line(one_line(f"Added {report.id}, at {report.base_url}. Next, run: splashdeck {then}"))
        _warn(report)

    return invoke(work, {} if json else None)


@providers.command
def login(name: Name, /, *, browser: bool = False, code: bool = False, json: Json = False) -> int:
    """Sign in, or save a key in the OS keyring. A key is asked for, or read from standard input.

    Parameters
    ----------
    browser
        Sign in with a browser on this machine.
    code
        Sign in with a code, from any device.
    """

    async def work(client: Client) -> None:
        report = await _report(client, name)
        way: SignInWay | None = "code" if code else "browser" if browser else None
        if not (way or report.takes_key or has_terminal()):
            way = report.sign_in[0 if opens_links(os.environ) else -1]
        if way == "code" and report.takes_key and report.sign_in and not has_terminal():
            raise usage("The code must be pasted, and there is no terminal to ask in.", "Use --browser, or give a key.")
        if way or has_terminal():
            report = await _guided(Guide(Prompts(client)).log_in(report, way))
        elif sys.stdin.isatty() or not (key := sys.stdin.buffer.read(_MAX_INPUT).decode("utf-8-sig", "replace")):
            raise usage("No key came on standard input.", "Pipe it in, or run this on a terminal.")
        else:
            report = await client.call(api.SaveKey(name, key))
        output.json(report) if json else out.line(one_line(f"{report.name}: {report.standing}."))
        _warn(report)

    return invoke(work, {} if json else None)


@providers.command
def remove(name: Name, /, *, json: Json = False) -> int:
    """Take a provider out of config.toml, and its key out of the keyring."""

    async def work(client: Client) -> None:
        await client.call(api.RemoveProvider(name))
        if json:
            output.json({"removed": name})
        else:
            out.line(f"Removed {one_line(name)}. A key that it had stays valid until you revoke it there.")

    return invoke(work, {} if json else None)


@models.command(name="list")
def list_models(
    provider: Annotated[str | None, Parameter(help="List only this provider's models.")] = None,
    /,
    *,
    json: Json = False,
) -> int:
    """Ask your providers for their models. Prices are US dollars for a million tokens."""

    async def work(client: Client) -> int:
        found = await client.call(api.ListProviders())
        chosen = (found.model or "").partition(":")[0]
        ids = [each.id for each in found.providers if each.added or each.key == "variable" or each.id == chosen]
        if not (ids := [provider] if provider else ids):
            raise blocked("There is no provider yet.", SET_UP)
        listed: list[ModelReport] = []
        for answer in await asyncio.gather(*(client.call(api.ListModels(id)) for id in ids), return_exceptions=True):
            if isinstance(answer, tuple):
                listed += answer
            elif isinstance(answer, DeckError) and ids[1:]:
                err.problem(answer.problem, ("warning: ", "yellow"))
            else:
                raise answer
        if json:
            output.json(listed)
        elif listed:
            out.table(["MODEL", ""], [[each.id + "*" * (each.id == found.model), each.facts] for each in listed])
            out.line(("To choose one, run: splashdeck models use MODEL", "dim"))
        return 0 if listed else 1

    return invoke(work, {} if json else None)


@models.command
def use(model: str, /, *, no_check: bool = False, json: Json = False) -> int:
    """Choose the model that the built-in agent starts with, once it has answered a short question.

    Parameters
    ----------
    model
        PROVIDER:MODEL
    no_check
        Choose it without asking that question.
    """

    async def work(client: Client) -> None:
        checked = await _use(client, model, check=not no_check)
        output.json(checked) if json else out.line(one_line(outcome_of(checked)))

    return invoke(work, {} if json else None)


async def _use(client: Client, model: str, *, check: bool) -> ModelCheck:
    checked = await client.call(api.CheckModel(model)) if check else ModelCheck(model, None)
    await client.call(api.UseModel(model))
    return checked


async def _report(client: Client, id: str) -> ProviderReport:
    reports = {each.id: each for each in (await client.call(api.ListProviders())).providers}
    if id not in reports:
        raise usage(f"There is no provider {id!r}.", f"Add it first, or name one of: {', '.join(reports)}")
    if problem := reports[id].problem:
        raise DeckError(problem)
    return reports[id]


async def _guided(steps: Awaitable[T]) -> T:
    try:
        return await steps
    except Left:
        raise blocked("The setup was left unfinished.") from None


def _warn(report: ProviderReport) -> None:
    if report.problem:
        err.problem(report.problem, (f"{one_line(report.id)}: ", "red"))
    elif report.caution:
        err.line((f"{one_line(report.id)}: ", "yellow"), report.caution)
