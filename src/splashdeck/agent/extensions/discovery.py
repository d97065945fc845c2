"""Finds the extensions for a project, and decides which hold. It blocks, and the daemon imports it."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec

from splashdeck.agent.extensions.bundle import Bundle, Hook, Piece, Plugin, Skill, Specialist, kind_of
from splashdeck.agent.extensions.pinning import fingerprint, pinned_hook, pinned_server
from splashdeck.agent.extensions.reading import Reader
from splashdeck.agent.safety.repository import checkout_of
from splashdeck.model.extensions import Server
from splashdeck.model.problems import DeckError, Problem
from splashdeck.system.config import Config
from splashdeck.system.mcp_servers import configured_servers
from splashdeck.system.places import places
from splashdeck.system.trust import TrustRecord

UNTRUSTED = "It is not trusted as it stands."
_PROJECT_FOLDERS = (".claude", ".agents")
_SHARED_SKILLS = ("${CLAUDE_CONFIG_DIR:-~/.claude}/skills", "~/.agents/skills")
_NAMED = 8
_TRUST = "splashdeck extensions trust"


@dataclass(frozen=True)
class Own:
    """A project's, as they lie in the user's checkout."""

    root: Path
    pieces: list[Piece]
    problems: list[Problem]
    places: list[str]
    digest: str

    @property
    def place(self) -> str:
        """In the record of trust."""
        return f"{self.root}#extensions"


@dataclass(frozen=True)
class Found:
    pieces: list[tuple[Piece, str]]
    """Each with why it is left out, if it is."""
    problems: list[Problem]
    places: list[str]
    own: Own | None
    trusted: bool

    def bundle(self) -> Bundle:
        held = [piece for piece, why_not in self.pieces if not why_not]
        yours = [piece for piece in held if piece.origin.scope == "user"]
        folders = (piece.origin.root or (piece.folder if isinstance(piece, Skill) else "") for piece in yours)
        beside = (Path(piece.origin.file).with_name("hooks") for piece in yours if isinstance(piece, Hook))
        shown = (*folders, *map(str, beside))
        return Bundle(
            tuple(piece for piece in held if isinstance(piece, Skill)),
            tuple(piece for piece in held if isinstance(piece, Specialist)),
            tuple(piece for piece in held if isinstance(piece, Hook)),
            tuple(piece for piece in held if isinstance(piece, Server) and piece.enabled),
            (*self._untrusted(), *self.problems),
            tuple(filter(os.path.exists, dict.fromkeys(shown))),
        )

    def _untrusted(self) -> list[Problem]:
        names = [f"{kind_of(piece)} {piece.name}" for piece, why_not in self.pieces if why_not == UNTRUSTED]
        if not (self.own and names):
            return []
        listed = ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED} more" if names[_NAMED:] else "")
        message = f"The project's extensions are not trusted as they stand, and are left out: {listed}."
        return [Problem("blocked", message, f"To use them in new sessions, run in {self.own.root}: {_TRUST}")]


def discover(config: Config, env: Mapping[str, str], project: Path | None, data: Path, *, worker: bool) -> Found:
    """The later beats the earlier: built-in, the user's, the project's."""
    settings, built_in, user = config.settings.extensions, Reader("built-in"), Reader("user")
    built_in.folder(Path(__file__).parent)
    for folder in (shared := places(_SHARED_SKILLS, env)):
        user.skills(folder)
    for folder in (*places(settings.folders, env), config.path.parent):
        user.folder(folder)
    for folder in places(settings.plugins, env):
        user.plugin(folder)
    own = own_extensions(project) if project else None
    trusted = bool(own and TrustRecord(data).holds(own.place, own.digest))
    theirs = [*built_in.pieces, *user.pieces, *configured_servers(config, "builtin", worker=worker)]
    winners: dict[tuple[type, str], Piece] = {}
    pieces = []
    for piece in reversed([*theirs, *(own.pieces if own else ())]):
        if {piece.name, piece.origin.plugin} & set(settings.disabled):
            why_not = "It is named in disabled, under [extensions]."
        elif piece.origin.scope == "project" and not trusted:
            why_not = UNTRUSTED
        elif worker and isinstance(piece, Server) and piece.origin.plugin and piece.origin.scope == "user":
            why_not = "A task's worker gets only those of your servers that have workers = true in config.toml."
        elif isinstance(piece, Hook) or (winner := winners.setdefault((type(piece), piece.name), piece)) is piece:
            why_not = ""
        else:
            why_not = f"That of {winner.origin.file} takes its place."
        pieces.append((piece, why_not))
    looked = [*map(str, shared), *user.places, *(own.places if own else ())]
    return Found(pieces[::-1], [*user.problems, *(own.problems if own else ())], looked, own, trusted)


def own_extensions(project: Path) -> Own:
    """From the top of its checkout down to the project's folder."""
    top = root = checkout_of(project) or project
    reader, pieces, contents = Reader("project", top), list[Piece](), []
    for folder in (each for each in reversed((project, *project.parents)) if each.is_relative_to(top)):
        for name in _PROJECT_FOLDERS:
            reader.folder(folder / name)
        reader.servers(folder / ".mcp.json")
        reader.places.append(str(folder / ".mcp.json"))
        for piece in reader.pieces:
            root = folder
            try:
                if material := piece.folder if isinstance(piece, Skill) else "":
                    contents.append(fingerprint(Path(material), scripts_only=False))
                pieces.append(_pinned(piece, folder))
            except DeckError as error:
                reader.problems.append(error.problem)
        reader.pieces.clear()
    meaning = [(kind_of(piece), _set_fields(piece)) for piece in pieces if not isinstance(piece, Plugin)]
    digest = hashlib.sha256(msgspec.json.encode((meaning, contents), order="sorted")).hexdigest()
    return Own(root, pieces, reader.problems, reader.places, digest)


def _pinned(piece: Piece, root: Path) -> Piece:
    if isinstance(piece, Hook):
        return pinned_hook(piece, root)
    return pinned_server(piece, root) if isinstance(piece, Server) else piece


def _set_fields(piece: Piece) -> dict[str, object]:
    """So that a field which a later release adds changes no digest."""
    fields = ((field, getattr(piece, field.name)) for field in msgspec.structs.fields(piece))
    plain = {field.name: value for field, value in fields if value not in (field.default, {})}
    return plain | {"origin": piece.origin.file}
