"""Carries out `api.commands.daemon`."""

import asyncio
import contextlib
import os
import sys
from pathlib import Path

from splashdeck import __version__
from splashdeck.api.commands import daemon as api
from splashdeck.api.events import Heartbeat
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.agents import Diagnosis
from splashdeck.model.delegations import Start
from splashdeck.model.origins import exact_origin
from splashdeck.model.problems import DeckError, usage, version_mismatch
from splashdeck.model.settings import Theme
from splashdeck.services.doctor import diagnose


@handles
async def hello(deck: Deck, command: api.Hello, caller: Caller) -> api.Server:
    if command.version != __version__:
        raise version_mismatch(__version__, command.version)
    if caller.greeted and (caller.is_scoped or command.scope):
        raise usage("A connection's scope is set by its first hello.", "Open another connection.")
    caller.greeted = True
    # Each session keeps its caller's, and they are nearly alike.
    caller.env = command.env and {sys.intern(name): sys.intern(value) for name, value in command.env.items()}
    if caller.worker:
        caller.env = caller.worker.env
    else:
        deck.core.redactor.learn(command.env or {})
        if command.scope:
            caller.is_scoped, caller.env = True, deck.core.environments.for_scoped(command.env)
            caller.start = command.start or Start()
        else:
            deck.core.environments.meet(command.env)
    theme: Theme = "system"
    # A broken config must not keep the user from stopping work. Whatever needs a setting reports it.
    with contextlib.suppress(DeckError):
        theme = deck.core.environments.config(caller.env).settings.theme
    data, history = str(deck.core.data.root), deck.core.keeps_history
    host, home, single = caller.host, str(Path.home()), deck.core.data.run is not None
    return api.Server(host.name, __version__, os.getpid(), host.url, data, home, theme, history, host.run, single)


@handles
async def keep_beating(deck: Deck, command: api.KeepBeating, caller: Caller) -> None:
    async def beat() -> None:
        while True:
            await asyncio.sleep(command.seconds)
            caller.send(Heartbeat())

    caller.subscribe("heartbeat", "", asyncio.create_task(beat()).cancel)


@handles
async def login_link(deck: Deck, command: api.CreateLoginLink, caller: Caller) -> str:
    sign_in, origin = caller.host.sign_in, exact_origin(command.origin or caller.host.url)
    if origin.startswith("https:") and origin not in sign_in.origins:
        raise usage(
            f"The daemon does not allow {origin}. It allows {', '.join(sorted(sign_in.origins)) or 'only loopback'}.",
            "Add it to allowed_origins under [daemon] in config.toml, then run `splashdeck stop` and start it again.",
        )
    return f"{origin}/login?code={sign_in.new_code(command.path)}"


@handles
async def is_at_work(deck: Deck, command: api.IsAtWork, caller: Caller) -> bool:
    return deck.is_busy


@handles
async def doctor(deck: Deck, command: api.Diagnose, caller: Caller) -> Diagnosis:
    return await diagnose(deck.core, caller.env)
