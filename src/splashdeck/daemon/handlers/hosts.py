"""Carries out `api.commands.hosts`."""

from splashdeck.api.commands import hosts as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.hosts import Remote
from splashdeck.model.settings import HostSettings
from splashdeck.services.surroundings import agent_sign


@handles
async def list_hosts(deck: Deck, command: api.ListHosts, caller: Caller) -> tuple[Remote, ...]:
    listed: tuple[Remote, ...] = ()
    if "remotes" in vars(deck) or deck.core.environments.config(caller.env).settings.hosts:
        with deck.remotes.held():
            listed = await deck.remotes.all(caller.env, wait=command.wait)
    if not caller.follows("hosts", "") and not agent_sign(caller.env):
        deck.host_watchers.add(caller.send)
        caller.subscribe("hosts", "", lambda: deck.host_watchers.discard(caller.send))
    return listed


@handles
async def add_host(deck: Deck, command: api.AddHost, caller: Caller) -> Remote:
    settings = HostSettings(command.target.strip(), (command.command or "").strip() or None)
    with deck.remotes.held():
        return await deck.remotes.add(command.name, settings, caller.env)


@handles
async def remove_host(deck: Deck, command: api.RemoveHost, caller: Caller) -> None:
    await deck.remotes.remove(command.name, caller.env)


@handles
async def reach_host(deck: Deck, command: api.ReachHost, caller: Caller) -> Remote:
    with deck.remotes.held():
        link = deck.remotes.find(command.name, caller.env)
        await link.reach(insist=True)
        return link.remote
