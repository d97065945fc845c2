"""What is known of each agent that can delegate, and the pieces that setting it up puts in its files."""

import functools
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import msgspec

from splashdeck.installation.files import read_file
from splashdeck.installation.pieces import Block, Item, Member, Piece, Whole
from splashdeck.installation.server import NAME, TOOL_SECONDS, TOOLS, Server, passed_variables
from splashdeck.model.base import Record
from splashdeck.system.catalogue import built_in
from splashdeck.system.documents import parse_document
from splashdeck.system.places import expanded

_HERE = Path(__file__).parent


class Registration(Record, frozen=True):
    files: tuple[str, ...]
    """The first that has content, or else the usual one."""
    form: str
    key: str
    entry: dict[str, Any]
    usual_file: int = 0
    each_tool: dict[str, str] | None = None
    """What approves one tool, where the entry itself does that."""
    empty: str = ""
    """What a new file starts as."""
    locked: bool = False
    """The host often rewrites the file, while it holds a folder of the same name with `.lock`."""


class ApprovalList(Record, frozen=True, tag="list"):
    file: str
    key: tuple[str, ...]
    name: str


class ApprovalFile(Record, frozen=True, tag="file"):
    file: str
    rule: str


class ApprovalTable(Record, frozen=True, tag="table"):
    """Beside the server, and only in a table that the user already has.

    Without one, the host asks about no tool. And a new one would pass for the user's own rules, so that Splashdeck's
    sessions of this agent would stop asking before edits and commands.
    """

    key: str
    name: str
    value: str


class ReadBack(Record, frozen=True):
    """The host's own command that shows the server."""

    arguments: tuple[str, ...]
    env: dict[str, str] = {}  # noqa: RUF012
    at: tuple[str, ...] | None = None
    """Where the entry is, if it prints JSON."""
    command: tuple[str, ...] = ()
    """The part of that entry which has the command."""
    shows: str = ""
    """Otherwise, a pattern that its text must have."""
    off: str = ""
    """And one that means that the server is turned off."""


class Host(Record, frozen=True):
    id: str
    program: str
    server: Registration
    read_back: ReadBack
    skill: str
    instructions: tuple[str, ...]
    """It reads the first that has content. Where none has, the usual one is made."""
    usual_instructions: int = 0
    approval: ApprovalList | ApprovalFile | ApprovalTable | None = None
    inherited: tuple[str, ...] | None = None
    """The only variables that it gives a server unasked. None if it gives them all."""

    @property
    def name(self) -> str:
        return built_in()[self.id].name


@functools.cache
def hosts() -> dict[str, Host]:
    tables = tomllib.loads((_HERE / "hosts.toml").read_text(encoding="utf-8"))
    return {id: msgspec.convert({"id": id, **table}, Host) for id, table in tables.items()}


def pieces_for(host: Host, server: Server, env: Mapping[str, str]) -> tuple[Piece, ...]:
    """The server comes first, so that nothing ever approves or recommends one that is not there."""
    entry, (skill, instructions) = _entry(host, server, env), map(_text, ("skill.md", "instructions.md"))
    return (
        entry,
        *_approvals(host, entry, env),
        Whole(_chosen([host.skill], 0, env), "skill", skill),
        Block(_chosen(host.instructions, host.usual_instructions, env), "instructions", instructions),
    )


def _entry(host: Host, server: Server, env: Mapping[str, str]) -> Member:
    known = host.server
    values = {
        "{command}": list(server.command),
        "{program}": server.command[0],
        "{arguments}": list(server.command[1:]),
        "{env}": server.env,
        "{passed}": passed_variables(),
        "{seconds}": TOOL_SECONDS,
        "{milliseconds}": TOOL_SECONDS * 1000,
        "{approved}": dict.fromkeys(TOOLS, known.each_tool),
    }
    filled = {name: values.get(value, value) for name, value in known.entry.items()}
    entry = {name: value for name, value in filled.items() if value}
    file = _chosen(known.files, known.usual_file, env)
    return Member(file, "server", entry, known.form, (known.key, NAME), empty=known.empty, locked=known.locked)


def _approvals(host: Host, entry: Member, env: Mapping[str, str]) -> Iterator[Piece]:
    match host.approval:
        case ApprovalList(file, key, name):
            yield from (Item(_chosen([file], 0, env), "approval", name.format(tool=tool), key) for tool in TOOLS)
        case ApprovalFile(file, rule):
            yield Whole(_chosen([file], 0, env), "approval", "\n".join(rule.format(tool=tool) for tool in TOOLS))
        case ApprovalTable(key, name, value):
            rules = parse_document(read_file(entry.path).text, entry.path, entry.form).get(key)
            ours = [name.format(tool=tool) for tool in TOOLS]
            theirs = [rule for rule in rules if rule not in ours] if isinstance(rules, dict) else []
            # The last rule that fits wins, so ours would outrank a pattern that the user wrote for these very tools.
            aimed = [rule for rule in theirs if NAME in rule]
            for tool in ours if theirs else ():
                if not any(fnmatchcase(tool, rule) for rule in aimed):
                    yield Member(entry.file, "approval", value, entry.form, (key, tool))


def _chosen(templates: Sequence[str], usual: int, env: Mapping[str, str]) -> str:
    """With links followed, since hosts often share a file through one."""
    paths = [path for template in templates if (path := expanded(template, env))]
    found = next((path for path in paths if len(paths) > 1 and read_file(path).text.strip()), paths[usual])
    read_file(found)
    return str(found.resolve())


def _text(name: str) -> str:
    return (_HERE / "texts" / name).read_text(encoding="utf-8")
