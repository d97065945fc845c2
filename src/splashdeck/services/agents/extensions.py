"""Lists an agent's skills, commands and MCP servers from its own files, which are only read. It blocks."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from splashdeck.model.agents import Agent
from splashdeck.model.extensions import Extension, ExtensionKind, Extensions, ExtensionScope, ExtensionSource
from splashdeck.model.problems import DeckError, Problem, usage
from splashdeck.model.sessions import Project
from splashdeck.system.concealing import concealed, concealed_url
from splashdeck.system.documents import MAX_FILE_BYTES, MAX_SETTINGS_BYTES, documents_under, entries_in, read_document
from splashdeck.system.places import expanded
from splashdeck.system.redaction import MASK, Redactor

_MAX_TEXT = 1024
_MAX_WORDS = 64
_VALUE_TABLES = ("env", "environment", "headers", "http_headers", "env_http_headers")


def extensions_of(agent: Agent, env: Mapping[str, str], project: Project | None, redactor: Redactor) -> Extensions:
    search = Search(project, redactor)
    places: dict[tuple[ExtensionSource, Path], None] = {}
    for source in agent.extensions:
        for template in source.at:
            path = expanded(template, env)
            in_project = not template.startswith(("~", "$", "/"))
            if path is None or (project is None and (not path.is_absolute() or "$PROJECT" in source.key)):
                continue
            path = Path(project.folder, path) if project else path
            if (source, path) not in places:
                places[source, path] = None
                search.look(source, path, "project" if in_project or "$PROJECT" in source.key else "user")
    return Extensions(
        kinds=tuple(dict.fromkeys(source.kind for source in agent.extensions)),
        found=tuple(sorted(search.found, key=lambda found: found.name.lower())),
        problems=tuple(dict.fromkeys(search.problems)),
        places=tuple(dict.fromkeys(search.text(str(path)) for _, path in places)),
    )


class Search:
    def __init__(self, project: Project | None, redactor: Redactor) -> None:
        self.found: list[Extension] = []
        self.problems: list[Problem] = []
        self._root = (project.repository or project.folder) if project else ""
        self._redactor = redactor

    def look(self, source: ExtensionSource, place: Path, scope: ExtensionScope) -> None:
        for file in (place,) if source.key else self._files(source, place):
            try:
                for name, fields in self._table(source, file) if source.key else self._single(source, place, file):
                    self.found.append(self.extension(source.kind, name, scope, file, fields))
            except DeckError as error:
                self._note(error)

    def text(self, value: object) -> str:
        """Redacted before it is cut, or half of a secret would pass. Names of files need not be valid Unicode."""
        text = self._redactor.text(value[: 16 * _MAX_TEXT]) if isinstance(value, str) else ""
        return text[:_MAX_TEXT].encode(errors="replace").decode()

    def _note(self, error: DeckError) -> None:
        self.problems.append(Problem("usage", self.text(error.problem.message), error.problem.hint))

    def _files(self, source: ExtensionSource, folder: Path) -> Iterator[Path]:
        suffix = ".md" if source.form == "markdown" else f".{source.form}"
        return documents_under(folder, None if source.kind == "skill" else suffix, self._note, deep=source.deep)

    def _single(self, source: ExtensionSource, folder: Path, file: Path) -> Iterator[tuple[str, dict[str, Any]]]:
        if (fields := read_document(file, source.form, MAX_FILE_BYTES)) is None:
            raise usage(f"{file} is a link to a file that is gone.", "Mend the link, or remove it.")
        if source.kind == "skill":
            yield fields.get("name") or file.parent.name, fields
        else:
            parts = file.relative_to(folder).with_suffix("").parts
            yield source.joiner.join(parts) if source.joiner else file.stem, fields

    def _table(self, source: ExtensionSource, file: Path) -> Iterator[tuple[str, dict[str, Any]]]:
        table = read_document(file, source.form, MAX_SETTINGS_BYTES) or {}
        return entries_in(table, [self._root if key == "$PROJECT" else key for key in source.key], file, self._note)

    def extension(
        self, kind: ExtensionKind, name: str, scope: ExtensionScope, file: Path, fields: dict[str, Any]
    ) -> Extension:
        tables = [table for key in _VALUE_TABLES if isinstance(table := fields.get(key), dict)]
        values = {value for table in tables for value in table.values() if isinstance(value, str)}
        return Extension(
            kind,
            self.text(name),
            scope,
            self.text(str(file)),
            self.text(fields.get("description")),
            tuple(map(self.text, _target(fields, values))) if kind == "server" else (),
            tuple(self.text(variable) for table in tables for variable in table)[:_MAX_WORDS],
            enabled=fields.get("enabled") is not False,
        )


def _target(server: dict[str, Any], values: set[str]) -> list[str]:
    """`values` are those of the server's variables and headers, which its arguments may repeat."""
    if isinstance(url := server.get("httpUrl") or server.get("url"), str):
        shown: tuple[str, ...] = (concealed_url(url[: _MAX_TEXT * 16]),)
    else:
        parts = [part if isinstance(part, list) else [part] for part in (server.get("command"), server.get("args"))]
        words = [str(word)[: _MAX_TEXT * 16] for part in parts for word in part if word is not None]
        shown = concealed(words[:_MAX_WORDS], strictly=True)
    return [
        MASK if word in values or any(len(value) > 7 and value in word for value in values) else word for word in shown
    ]
