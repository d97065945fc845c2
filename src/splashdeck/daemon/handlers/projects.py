"""Carries out `api.commands.projects`."""

import asyncio

from msgspec.structs import replace

from splashdeck.api.commands import projects as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.extensions import ProjectExtensions
from splashdeck.model.places import Branch, Checkout, FolderListing
from splashdeck.model.preparation import ProjectFile
from splashdeck.model.problems import DeckError
from splashdeck.model.sessions import Project
from splashdeck.services.agents.launching import choose_agent
from splashdeck.services.projects.folders import list_folder
from splashdeck.system.paths import existing_folder


@handles
async def list_projects(deck: Deck, command: api.ListProjects, caller: Caller) -> tuple[Project, ...]:
    return deck.projects.all()


@handles
async def add_project(deck: Deck, command: api.AddProject, caller: Caller) -> Project:
    return await deck.projects.add(command.folder, caller.env)


@handles
async def remove_project(deck: Deck, command: api.RemoveProject, caller: Caller) -> Project:
    return await deck.archive.remove_project(command.project, caller.env)


@handles
async def browse(deck: Deck, command: api.BrowseFolder, caller: Caller) -> FolderListing:
    return await asyncio.to_thread(list_folder, command.folder, command.matching, hidden=command.hidden)


@handles
async def list_branches(deck: Deck, command: api.ListBranches, caller: Caller) -> tuple[Branch, ...]:
    return await deck.projects.branches(command.folder, caller.env)


@handles
async def project_file(deck: Deck, command: api.GetProjectFile, caller: Caller) -> ProjectFile | None:
    project = await deck.projects.describe(command.folder, caller.env)
    try:
        return deck.projects.files.shown(project)
    except DeckError as error:
        raise DeckError(replace(error.problem, remedy="mend_file")) from None


@handles
async def trust(deck: Deck, command: api.TrustProjectFile, caller: Caller) -> None:
    deck.projects.files.trust(await deck.projects.describe(command.folder, caller.env), command.digest, caller.env)


@handles
async def project_extensions(deck: Deck, command: api.GetProjectExtensions, caller: Caller) -> ProjectExtensions | None:
    named = list(command.agents)
    if None in named:
        named.append(choose_agent(None, await deck.core.environments.of(caller.env)).id)
    if not any(id and id.lower() == "builtin" for id in named):
        return None
    from splashdeck.services.agents.own_extensions import asked

    return await asyncio.to_thread(asked, deck.core, existing_folder(command.folder))


@handles
async def trust_extensions(deck: Deck, command: api.TrustProjectExtensions, caller: Caller) -> None:
    from splashdeck.services.agents import own_extensions

    own_extensions.trust(deck.core, existing_folder(command.folder), command.digest, caller.env)


@handles
async def checkout(deck: Deck, command: api.GetCheckout, caller: Caller) -> Checkout | None:
    if command.session is None:
        return await deck.projects.checkout(command.folder, caller.env)
    conversation = await deck.sessions.open(command.session)
    session = conversation.record.session
    found = await deck.projects.checkout(command.folder, caller.env, session.id, session.project)
    return found and replace(found, confined=await conversation.link.confines(caller.env))
