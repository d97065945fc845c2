"""The user's folders."""

from splashdeck.api.commands import Command
from splashdeck.model.sessions import Project


class ListProjects(Command[tuple[Project, ...]], frozen=True):
    method = "projects/list"


class AddProject(Command[Project], frozen=True):
    """Adding a folder again gives the project that it already is."""

    method = "projects/add"
    folder: str
