"""A fresh look at an agent, started as its worker would be. It opens a conversation, and sends no prompt."""

import asyncio
import hashlib
from pathlib import Path

from splashdeck.engines.base import Deaf, Launch
from splashdeck.model.accounts import Account
from splashdeck.model.agents import Agent, signed_out
from splashdeck.model.changes import Change, OptionsChanged
from splashdeck.model.controls import Option
from splashdeck.model.problems import DeckError
from splashdeck.model.worker_rules import Sighting
from splashdeck.model.workers import Binding
from splashdeck.services.agents.launching import launch_for, on_login, paying_variables
from splashdeck.services.core import Core
from splashdeck.services.surroundings import Surroundings

SECONDS = 45


class _Watcher(Deaf):
    model = ""

    def changed(self, change: Change) -> None:
        if isinstance(change, OptionsChanged):
            self.model = next((_model(option) for option in change.options if option.category == "model"), "")


def _model(option: Option) -> str:
    """An agent's `default` is whichever model it describes it as."""
    described = next((value.description for value in option.values if value.id == option.current == "default"), "")
    return f"default ({described})" if described else option.current


async def look(core: Core, agent: Agent, around: Surroundings) -> Sighting:
    """A key that merely lies in the environment is tried only where paid use is enabled, and there is no plan."""
    launch = launch_for(agent, around, core.data.subfolder("probe"))
    keys = paying_variables(agent, launch.env)
    if agent.billing == "any" and (not keys or paying_variables(agent, agent.env)):
        return await _look(core, launch, ())
    seen = await _look(core, on_login(launch), keys)
    return await _look(core, launch, ()) if agent.billing == "any" and seen.account.billing != "subscription" else seen


async def _look(core: Core, launch: Launch, withheld: tuple[str, ...]) -> Sighting:
    watcher, agent, version = _Watcher(), launch.agent, None
    engine = core.agents.engine(launch, watcher)
    try:
        async with asyncio.timeout(SECONDS):
            version = (await engine.start()).version
            # Only a conversation shows the model, and some agents read their quota through one.
            await engine.open((), None)
            account = await engine.account()
    except (DeckError, TimeoutError) as error:
        cause = await core.agents.why_not_started(launch, error, engine.diagnostics())
        if cause.problem.message != signed_out(agent).problem.message:
            raise cause from None
        account = Account(signed_in=False)
    finally:
        await engine.close(gently=False)
    payers = () if account.billing == "subscription" else paying_variables(agent, launch.env)
    identity = _digest(account.billing, account.identity, [launch.env[name] for name in payers])
    binding = Binding(agent.id, _installation(launch, version), version or "", identity, watcher.model)
    return Sighting(binding, account, withheld)


def _installation(launch: Launch, version: str | None) -> str:
    """With no version to tell of an update, the program's own date has to."""
    program, agent = Path(launch.argv[0]).resolve(), launch.agent
    updated = None if version or not program.exists() else program.stat().st_mtime_ns
    return _digest(str(program), launch.argv[1:], sorted(agent.env.items()), agent.protocol, updated)


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
