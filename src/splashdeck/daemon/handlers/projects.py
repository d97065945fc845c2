"""Carries out `api.commands.projects`."""

from splashdeck.api.commands import projects as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.sessions import Project


@handles
async def list_projects(deck: Deck, command: api.ListProjects, caller: Caller) -> tuple[Project, ...]:
    return deck.projects.all()


@handles
async def add_project(deck: Deck, command: api.AddProject, caller: Caller) -> Project:
    return await deck.projects.add(command.folder, caller.env)
