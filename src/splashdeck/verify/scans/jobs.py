"""Which tools a piece of work calls for, where, and with which command. Only the base has a say in that."""

import posixpath
import re
import shlex
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from splashdeck.model.checking import names
from splashdeck.model.checking.edits import Base, Edit
from splashdeck.model.checking.grafts import with_old_settings
from splashdeck.model.checking.roles import Versions
from splashdeck.model.scans import Scanner
from splashdeck.verify.scans.started import Started
from splashdeck.verify.scans.tools import TOOLS, Tool, writing_sarif

_MOST_NAMED = 300
_ASIDE = re.compile(r"vendor|third.party|templates?|fixtures?|testdata")
_MYPY_TARGETS = re.compile(r"^\[(tool\.)?mypy\](?:\n(?!\[).*)*?\n[ \t]*(files|packages|modules)\s*[=:]", re.MULTILINE)
_COMPONENTS = (".vue", ".svelte", ".astro")
_LAUNCHER = re.compile(r"(ba|z)?sh|python[\d.]*|node|npx|uvx?|pipx|poetry|pnpm|yarn|env|run|exec|tool|-.*|\w+=.*")
_SETTINGS_OPTION = re.compile(
    r"(?<!\S)(?:-c|--?(?:conf(?:ig)?|rules?|ini|baseline|ignore)[\w-]*)[\s=]+[\"']?([\w./-]+)"
)


@dataclass(frozen=True)
class Job:
    tool: Tool
    folder: str
    """From the top of the repository, which is itself empty."""
    command: str = ""
    base_command: str = ""
    """Empty where the base has nothing for it to read."""
    skipped: str = ""
    """Why there is no need to run it."""
    edits: Sequence[Edit] = ()
    """Of the files that it reads."""
    settings: Versions | None = None
    """What puts its settings back as the base has them."""


def jobs_for(
    kinds: Collection[str], edits: Sequence[Edit], base: Base, scanners: Sequence[Scanner], started: Started
) -> list[Job]:
    paths = base.paths - {edit.path for edit in edits} | {edit.path for edit in edits if edit.new is not None}
    named = [_named(scanner, edits) for scanner in scanners if "security" in kinds]
    # A linter that is named for its security rules is still needed for the rest.
    by_kind = {"static": started, "security": started.with_commands((job.folder, job.command) for job in named)}
    # Go's tools pass over a nested module, so one that the work adds must be a job of its own.
    modules = {edit.path for edit in edits if edit.new is not None and edit.file.name == "go.mod"}
    marked = [path for path in base.paths if _may_mark(path)]
    marked += filter(_may_mark, modules) if any(posixpath.basename(path) == "go.mod" for path in marked) else ()
    tools = [tool for tool in TOOLS if tool.kind in kinds]
    return [*named, *(job for tool in tools for job in _jobs(tool, edits, base, marked, paths, by_kind[tool.kind]))]


_ANY_MARK = re.compile("|".join(pattern for tool in TOOLS for pattern in tool.marks))


def _may_mark(path: str) -> bool:
    """A project among another's test data may well be faulty on purpose."""
    if not _ANY_MARK.fullmatch(path.rpartition("/")[2]):
        return False
    file = PurePosixPath(path)
    return not (names.is_installed(file) or names.is_among_tests(file) or any(map(_ASIDE.fullmatch, file.parts)))


def _jobs(
    tool: Tool, edits: Sequence[Edit], base: Base, marked: Sequence[str], paths: Collection[str], started: Started
) -> Iterator[Job]:
    marks: dict[str, dict[str, str]] = {}
    for path in marked:
        if _is_mark(tool, path, text := base.texts.get(path, "")):
            marks.setdefault(posixpath.dirname(path), {})[posixpath.basename(path)] = text
    if not marks or not _is_mentioned(tool, base):
        return
    places: dict[str, list[Edit]] = {}
    for edit in edits:
        if edit.file.suffix in tool.suffixes and (folder := _folder_for(tool, edit.path, marks)) is not None:
            places.setdefault(folder, []).append(edit)
    if not places:
        yield Job(tool, "", skipped="no file that it reads has changed")
    for folder, own in sorted(places.items()):
        job, now = Job(tool, folder, edits=own), _below(folder, paths)
        changed = _below(folder, [edit.path for edit in own])
        command = _command(tool, marks[folder], changed, now)
        if by := started.running(tool, folder):
            yield replace(job, skipped=f"`{by}` runs it")
        elif tool.name == "tsc" and any(path.endswith(_COMPONENTS) for path in _below(folder, base.paths)):
            yield replace(job, skipped="it cannot read the components of Vue, Svelte or Astro")
        elif not (command and any(posixpath.splitext(path)[1] in tool.suffixes for path in now)):
            yield replace(job, skipped="no file that it reads has changed")
        else:
            before = _command(tool, marks[folder], changed, _below(folder, base.paths))
            settings = _put_back([edit for edit in edits if _steers(tool, edit)])
            yield replace(job, command=command, base_command=before, settings=settings)


def _is_mark(tool: Tool, path: str, text: str) -> bool:
    name = posixpath.basename(path)
    return any(re.fullmatch(mark, name) and re.search(held, text, re.MULTILINE) for mark, held in tool.marks.items())


def _is_mentioned(tool: Tool, base: Base) -> bool:
    """golangci-lint has its own ways to silence the linters that it names."""
    texts = (text for path, text in base.texts.items() if ".golangci" not in path)
    names_of_files = (path for path in base.paths if tool.name in path and path.endswith((".toml", ".json")))
    return not tool.mention or any(re.search(tool.mention, text) for text in (*names_of_files, *texts))


def _folder_for(tool: Tool, path: str, marks: Mapping[str, Mapping[str, str]]) -> str | None:
    above = [name for folder in PurePosixPath(path).parents if (name := "/".join(folder.parts)) in marks]
    workspaces = [name for name in above if re.search(r"^\[workspace\b", marks[name].get("Cargo.toml", ""), re.M)]
    return next(iter(above[::-1] if tool.descends else [*workspaces, *above]), None)


def _below(folder: str, paths: Collection[str]) -> set[str]:
    prefix = f"{folder}/" if folder else ""
    return {path.removeprefix(prefix) for path in paths if path.startswith(prefix)}


def _command(tool: Tool, marks: Mapping[str, str], changed: Collection[str], paths: Collection[str]) -> str:
    """For the tree that has those `paths`. It is empty where that has nothing for the tool to read."""
    match tool.name:
        case "tsc":
            return f"tsc --build{tool.command[3:]}" if _has_references(marks) else f"{tool.command} --noEmit"
        case "mypy" if not any(map(_MYPY_TARGETS.search, marks.values())):
            runs = [_given(tool.command, batch) for batch in _without_namesakes(_packages(changed, paths))]
            worst = "".join(f"{run}; worst=$(($? > worst ? $? : worst)); " for run in runs)
            return f"(worst=0; {worst}exit $worst)" if runs[1:] else "".join(runs)
        case "bandit":
            # Given a folder, it would read a virtual environment too.
            files = {path for path in changed if path in paths}
            options = "".join(f" {'--ini' if name == '.bandit' else '--configfile'} {name}" for name in sorted(marks))
            return _given(tool.command + options, files if len(files) <= _MOST_NAMED else _tops(files))
        case _:
            return tool.command


def _has_references(marks: Mapping[str, str]) -> bool:
    return bool(re.search(r'^[^/\n]*"references"\s*:\s*\[\s*[^\s\]]', marks["tsconfig.json"], re.MULTILINE))


def _packages(changed: Collection[str], paths: Collection[str]) -> set[str]:
    """The product's packages that have changed or, where it has none, the files beside those that have."""
    product = [file for path in paths if path.endswith(".py") and not names.is_test_side(file := PurePosixPath(path))]
    packages = {file.parent for file in product if file.name == "__init__.py" and file.parent.name}
    files = [PurePosixPath(path) for path in changed if not names.is_test_side(PurePosixPath(path))]
    if not packages:
        folders = {file.parent for file in files}
        return {str(file) for file in product if file.parent in folders}
    outermost = (next((up for up in reversed(file.parents) if up in packages), None) for file in files)
    return {str(package) for package in outermost if package}


def _without_namesakes(targets: Collection[str]) -> list[set[str]]:
    """mypy refuses two modules of one name, such as `main.py` and `tools/main.py`. A folder's stay together."""
    folders: dict[PurePosixPath, dict[str, str]] = {}
    for target in map(PurePosixPath, sorted(targets)):
        folders.setdefault(target.parent, {})[target.stem] = str(target)
    batches: list[dict[str, str]] = []
    for modules in folders.values():
        if batch := next((one for one in batches if one.keys().isdisjoint(modules)), None):
            batch |= modules
        else:
            batches.append(modules)
    return [set(batch.values()) for batch in batches]


def _tops(paths: Collection[str]) -> set[str]:
    return {path.partition("/")[0] for path in paths}


def _given(command: str, paths: Collection[str]) -> str:
    return f"{command} {shlex.join(f'./{path}' for path in sorted(paths))}" if paths else ""


def _steers(tool: Tool, edit: Edit) -> bool:
    is_mark = any(_is_mark(tool, edit.path, text) for text in (edit.old, edit.new) if text is not None)
    # A module or a crate that the work adds is no setting of the others.
    is_new_part = edit.old is None and edit.file.name in ("go.mod", "Cargo.toml")
    return (is_mark and not is_new_part) or bool(
        re.fullmatch(f"(.*/)?(?=[^/]*$|\\.cargo/)({tool.settings})", edit.path)
    )


def _put_back(edits: Sequence[Edit]) -> Versions:
    versions = ((edit, with_old_settings(edit, ())) for edit in edits)
    return {edit.path: text for edit, text in versions if text is None or text != edit.new}


def _named(scanner: Scanner, edits: Sequence[Edit]) -> Job:
    """Its settings are its script, what its options name as such, and the files that are named after it."""
    command, folder = scanner.command, scanner.folder
    program = next((word for word in command.split() if not _LAUNCHER.fullmatch(word)), command).strip("\"'")
    name = posixpath.basename(program).partition("@")[0] or program
    own = [posixpath.normpath(posixpath.join(folder, word)) for word in (program, *_SETTINGS_OPTION.findall(command))]
    known = [tool for tool in TOOLS if re.search(tool.started_by, command)]

    def steers(edit: Edit) -> bool:
        is_own = any(edit.file.is_relative_to(path) for path in own if path != (folder or "."))
        is_namesake = any(re.fullmatch(rf"\.?{re.escape(name)}(ignore|rc)?(\.\w+)?", part) for part in edit.file.parts)
        return is_own or (is_namesake and not names.is_code(edit.file)) or any(_steers(tool, edit) for tool in known)

    settings = _put_back([edit for edit in edits if steers(edit)])
    return Job(writing_sarif(name, command), folder, command, command, edits=edits, settings=settings)
