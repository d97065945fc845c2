"""A project's `.splashdeck.toml`: finding it, reading it, and the user's trust in it."""

import hashlib
import os
import posixpath
from pathlib import Path, PurePosixPath

import msgspec
from msgspec.structs import replace

from splashdeck.model.base import Record
from splashdeck.model.copied import ODD_SPACE, ODD_SPACE_HINT
from splashdeck.model.policy import InForce, Layer, in_force
from splashdeck.model.preparation import PROJECT_FILE, ProjectFile, Recipe
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.scans import Scanner
from splashdeck.model.sessions import Project
from splashdeck.model.settings import RoutingSettings, Settings, TaskSettings
from splashdeck.model.task_rules import checked_commands
from splashdeck.services.core import Core
from splashdeck.services.surroundings import CallerEnv, require_person
from splashdeck.system.config import Config, TomlFile
from splashdeck.system.trust import TrustRecord

_USERS_OWN = "A project cannot set this. It belongs"
_ELSEWHERE = {
    **dict.fromkeys((*Settings.__struct_fields__, "agent"), f"{_USERS_OWN} in your own config.toml."),
    **dict.fromkeys(TaskSettings.__struct_fields__, "It belongs under [tasks]."),
    **dict.fromkeys(RoutingSettings.__struct_fields__, "It belongs under [routing]."),
    **dict.fromkeys(Recipe.__struct_fields__, "It belongs at the top of the file, above the first [table]."),
    **dict.fromkeys(("routing", "tasks"), "Write it as a table of its own."),
    "billing": f"{_USERS_OWN} under [agents.ID] in your own config.toml.",
    **dict.fromkeys(("allow", "policy", "permissions"), f"{_USERS_OWN} on the command line, as --allow."),
    "approval_policy": f"{_USERS_OWN} under [codex] in your own config.toml.",
    "env": f"{_USERS_OWN} under [agents.ID] in your own config.toml.",
    "trust": f"{_USERS_OWN} on the command line, as --trust.",
}


class _Written(Record, frozen=True):
    setup: str | tuple[str, ...] = ()
    copy: str | tuple[str, ...] = ()
    verify: str | tuple[str, ...] = ()
    scan: str | tuple[str, ...] = ()
    routing: RoutingSettings = RoutingSettings()
    tasks: TaskSettings = TaskSettings()


def _paths_from(project: Project) -> list[tuple[int, Path]]:
    """From the project's folder up to the top of its repository, each with how far up it is."""
    folder, top = Path(project.folder), project.repository
    above = (each / PROJECT_FILE for each in (folder, *folder.parents) if top and each.is_relative_to(top))
    return [(depth, path) for depth, path in enumerate(above) if os.path.lexists(path)]


def policy_of(config: Config, project: Project | None) -> InForce:
    """Every file up to the top counts, trusted or not, since each can only tighten. One that is broken raises."""
    layers = []
    for _, path in reversed(_paths_from(project) if project else []):
        if not path.exists():
            raise usage(f"Cannot read {path}: it is a link that leads nowhere.", "Mend it, or remove it.")
        layers.append(Layer(str(path), TomlFile(path, _Written, _ELSEWHERE).written))
    return in_force(config.settings, Layer(str(config.path), config.written), layers)


def read_recipe(path: Path) -> Recipe:
    file = TomlFile(path, _Written, _ELSEWHERE)
    values = {}
    for key in Recipe.__struct_fields__:
        value = getattr(file.settings, key)
        values[key] = tuple(filter(None, (text.strip() for text in ((value,) if isinstance(value, str) else value))))
        if any("\0" in text for text in values[key]):
            raise file.error((key,), f"{key} holds a null character.", "Remove it.")
        # It looks like a space to whoever trusts the file, but a shell does not split words at it.
        if any(map(ODD_SPACE.search, values[key])):
            raise file.error((key,), f"{key} would not do what it seems to.", ODD_SPACE_HINT)
    for pattern in values["copy"]:
        if fault := _fault_in(pattern):
            hint = 'Name ignored files in or below its folder, such as [".env", "config/*.local.json"].'
            raise file.error(("copy",), f"copy cannot take {pattern!r}: {fault}.", hint)
    for key in ("verify", "scan"):
        try:
            checked_commands(values[key])
        except DeckError as error:
            raise file.error((key,), error.problem.message, error.problem.hint) from None
    return Recipe(**values | {"copy": tuple(map(posixpath.normpath, values["copy"]))})


def digest_of(recipe: Recipe) -> str:
    """Without `scan` it is as 0.2.0 made it, so the trust that was given then still holds."""
    parts = {key: value for key, value in msgspec.structs.asdict(recipe).items() if value or key != "scan"}
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()


def _fault_in(pattern: str) -> str | None:
    if pattern.startswith(("/", "~")) or ".." in PurePosixPath(pattern).parts:
        return "it leads out of the file's folder"
    if "\\" in pattern:
        return "folders are separated by /"
    return "a pattern cannot exclude files" if pattern.startswith("!") else None


class ProjectFiles:
    """Only the copy in the user's own checkout is ever read, and anew each time."""

    def __init__(self, core: Core) -> None:
        self._redactor = core.redactor
        self._record = TrustRecord(core.data.root)

    def find(self, project: Project) -> ProjectFile | None:
        """The nearest, from the project's folder up to the top of its repository. Not redacted."""
        for depth, path in _paths_from(project):
            recipe = read_recipe(path)
            digest = digest_of(recipe)
            up = f"cd {'/'.join(['..'] * depth)} && " if depth else ""
            checks = tuple(up + check for check in recipe.verify)
            if recipe != Recipe():
                return ProjectFile(str(path), recipe, digest, self._record.holds(str(path), digest), checks)
            # An empty file turns off the commands of those above it. One that only tightens limits does not.
            keys = TomlFile(path, _Written, _ELSEWHERE).written.keys()
            if not keys or not keys.isdisjoint(Recipe.__struct_fields__):
                break
        return None

    def in_force(self, project: Project) -> ProjectFile | None:
        """The file, if it may act. One that cannot be read has never been trusted as it stands."""
        try:
            file = self.find(project)
        except DeckError:
            return None
        return file if file and file.trusted else None

    def shown(self, project: Project) -> ProjectFile | None:
        if (file := self.find(project)) is None:
            return None
        recipe, checks = self._redactor.record((file.recipe, file.checks))
        return replace(file, recipe=recipe, checks=checks, masked=recipe != file.recipe)

    def trust(self, project: Project, digest: str, caller: CallerEnv) -> None:
        require_person(caller, f"trust a {PROJECT_FILE}", kind="blocked")
        file = self.find(project)
        if file is None or file.digest != digest:
            raise usage(f"{PROJECT_FILE} has changed since it was shown.", "Read it again, then decide.")
        self._record.give(file.path, digest)

    def scanners(self, project: Project) -> tuple[Scanner, ...]:
        if not (project.repository and (file := self.in_force(project))):
            return ()
        folder = "/".join(Path(file.path).parent.relative_to(project.repository).parts)
        return tuple(Scanner(command, folder) for command in file.recipe.scan)
