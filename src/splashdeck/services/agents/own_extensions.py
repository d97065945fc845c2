"""The built-in agent's extensions as faces show them, and the user's trust in a project's. It blocks."""

import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import get_args

from msgspec.structs import replace

from splashdeck.agent.extensions.bundle import Hook, Piece, Plugin, Skill, Specialist, kind_of
from splashdeck.agent.extensions.discovery import UNTRUSTED, discover, own_extensions
from splashdeck.agent.extensions.places import plugin_places
from splashdeck.agent.handover import without_keys
from splashdeck.agent.journal import state_folder
from splashdeck.model.extensions import Ask, Extension, ExtensionKind, Extensions, ProjectExtensions, Server
from splashdeck.model.problems import DeckError, usage
from splashdeck.services.agents.extensions import Search
from splashdeck.services.core import Core
from splashdeck.services.surroundings import CallerEnv, Surroundings, require_person
from splashdeck.system.mcp_servers import ready
from splashdeck.system.redaction import MASK
from splashdeck.system.secret_shapes import is_secret_variable
from splashdeck.system.spellings import below
from splashdeck.system.trust import TrustRecord

_ASKS = {
    Server: "start these MCP servers",
    Hook: "run these hooks",
    Specialist: "add these specialists",
    Skill: "add these skills and commands",
}


def listed(core: Core, around: Surroundings, project: Path | None) -> Extensions:
    env, search = without_keys(around.config, around.agent_env), Search(None, core.redactor)
    found = discover(around.config, env, project, core.data.root, worker=False)

    def shown(piece: Piece, why_not: str) -> Extension:
        origin, fault = piece.origin, "" if why_not == UNTRUSTED else why_not
        if isinstance(piece, Server):
            fields = {"url": piece.url or None, "command": piece.command, "args": list(piece.args)}
            given = fields | {"env": piece.env, "headers": piece.headers, "enabled": piece.enabled}
            fault = fault or _fault_of(piece, env, project or Path.home())
        else:
            given = {"description": piece.command if isinstance(piece, Hook) else piece.description}
            fault = fault or (piece.fault if isinstance(piece, Specialist) else "")
        one = search.extension(kind_of(piece), piece.name, origin.scope, Path(origin.file), given)
        trusted = found.trusted if origin.scope == "project" else None
        enabled = one.enabled and not why_not
        return replace(one, enabled=enabled, plugin=origin.plugin, trusted=trusted, fault=search.text(fault))

    every = sorted((shown(*each) for each in found.pieces), key=lambda one: one.name.lower())
    problems, places = core.redactor.record((tuple(found.problems), tuple(map(search.text, found.places))))
    return Extensions(get_args(ExtensionKind), tuple(every), problems, places)


def asked(core: Core, project: Path) -> ProjectExtensions | None:
    own = own_extensions(project)
    if all(isinstance(piece, Plugin) for piece in own.pieces):
        return None

    def asks(*, masked: bool) -> tuple[Ask, ...]:
        parts = {
            title: tuple(_as_asked(piece, own.root, masked=masked) for piece in own.pieces if isinstance(piece, kind))
            for kind, title in _ASKS.items()
        }
        scripts = (path for piece in own.pieces if isinstance(piece, Hook | Server) for path in piece.scripts)
        parts["use these scripts"] = tuple(
            _short(path, own.root) for path in dict.fromkeys(scripts) if Path(path).exists()
        )
        return tuple(Ask(title, items) for title, items in parts.items() if items)

    shown, trusted = core.redactor.record(asks(masked=True)), TrustRecord(core.data.root).holds(own.place, own.digest)
    return ProjectExtensions(str(own.root), shown, own.digest, trusted, masked=shown != asks(masked=False))


def trust(core: Core, project: Path, digest: str, caller: CallerEnv) -> None:
    require_person(caller, "trust a project's extensions", kind="blocked")
    if (own := own_extensions(project)).digest != digest:
        raise usage("The project's extensions have changed since they were shown.", "Read them again, then decide.")
    TrustRecord(core.data.root).give(own.place, digest)


def _fault_of(server: Server, env: Mapping[str, str], folder: Path) -> str:
    try:
        places = plugin_places(server.origin, state_folder(env))
        ready(server, {**env, "CLAUDE_PROJECT_DIR": str(folder), **places}, folder)
    except DeckError as error:
        return f"{error.problem.message} {error.problem.hint}"
    return ""


def _as_asked(piece: Piece, root: Path, *, masked: bool) -> str:
    """All that a server or a hook would do, so its arguments and variables too."""
    if isinstance(piece, Hook):
        return f"{piece.name}: {piece.command}"
    if not isinstance(piece, Server):
        model = f", on the model {piece.model}" if isinstance(piece, Specialist) and piece.model else ""
        return f"{piece.name}, from {_short(piece.origin.file, root)}{model}"
    values = (
        f"\n  {name}={MASK if masked and is_secret_variable(name, value) and '${' not in value else value}"
        for name, value in (*piece.env.items(), *piece.headers.items())
    )
    words = [_short(word, root) for word in (piece.command, *piece.args) if piece.command]
    return f"{piece.name}: {' '.join(filter(None, (shlex.join(words), piece.url)))}{''.join(values)}"


def _short(path: str, root: Path) -> str:
    return path if (name := below(path, root)) == path else f"./{name}"
