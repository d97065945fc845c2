"""Finds a project's checks in a commit, where nobody has named any."""

import json
import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from splashdeck.git.blobs import texts_of, tree_files
from splashdeck.git.command import Git
from splashdeck.git.modes import SUBMODULE
from splashdeck.system import venvs
from splashdeck.system.executables import which

_MAX_PARTS = 8
_SAMPLED_TESTS = 5
_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
_PYTEST_FILES = ("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "conftest.py")
_PYTHON_FILES = ("pyproject.toml", "setup.cfg", "tox.ini")
_PYTHON_PROJECT = (*_PYTEST_FILES, *_PYTHON_FILES, "setup.py", "requirements.txt")
_MANIFESTS = (*_PYTHON_PROJECT, "package.json", "go.mod", "Cargo.toml")
_READ = (*_MAKEFILES, *_PYTHON_FILES, "package.json", "Cargo.toml")
_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_ASIDE = re.compile(r"\..*|docs?|examples?|samples?|templates?|vendor|third.party|node_modules|testdata|fixtures|e2e")
_PYTHON_TEST = re.compile(r"(.*/)?(test_[^/]*|[^/]*_test)\.py")
_WATCHES = re.compile(r"--watch(All)?(?![\w=-])|--watch(All)?=true|vitest (watch|dev|.*(-w|--ui))\b|\bnodemon\b")
_NEEDS_NETWORK = re.compile(r"\b(docker|podman|(pip3?|npm|pnpm|yarn|go|cargo|poetry)\)? +(install|ci))\b", re.I)
_RUNS = {
    "python": r"py\.?test|unittest|\b[tn]ox\b",
    "node": r"\b(npm|pnpm|yarn|bun)\)? +(\S+ +){0,3}test\b|\b(vitest|jest|mocha)\b|node +--test",
    "go": r"\bgo(cmd)?[)}]? +test\b|gotest",
    "cargo": r"\bcargo[)}]? +(\+\S+ +)?(test|nextest)\b",
}


@dataclass(frozen=True)
class _Folder:
    """Of the commit."""

    path: PurePosixPath
    """From the top of the repository."""
    tree: Mapping[str, str]
    """Every file of the repository, with its text where that was read."""
    git: Git

    def text(self, name: str) -> str:
        return self.tree.get(str(self.path / name), "")

    def has(self, *names: str) -> bool:
        return any(str(self.path / name) in self.tree for name in names)

    def upwards(self) -> list["_Folder"]:
        return [_Folder(path, self.tree, self.git) for path in (self.path, *self.path.parents)]

    def files(self) -> Iterator[str]:
        prefix = f"{self.path}/" if self.path.parts else ""
        return (name.removeprefix(prefix) for name in self.tree if name.startswith(prefix))

    def python_tests(self) -> list[str]:
        tests = filter(_PYTHON_TEST.fullmatch, self.files())
        return [name for name in tests if not any(map(_ASIDE.fullmatch, name.split("/")[:-1]))]


async def detect(git: Git, base: str, subfolder: Path) -> tuple[str, ...]:
    """Commands to run in `subfolder`. `git` is at the top of the user's checkout, and `base` is a commit or a tree.

    Only the base says what is checked. The user's checkout and PATH say how Python is started.
    """
    blobs = {os.fsdecode(path): file.id for path, file in await tree_files(git, base) if file.mode != SUBMODULE}
    tree = dict.fromkeys(blobs, "")
    root = _Folder(PurePosixPath(subfolder), tree, git)
    manifests = (name.split("/") for name in root.files() if name.count("/") == 1)
    below = sorted({part for part, name in manifests if name in _MANIFESTS and not _ASIDE.fullmatch(part)})
    parts = [_Folder(root.path / part, tree, git) for part in below[:_MAX_PARTS]]
    wanted = [folder.path / name for folder in (*root.upwards(), *parts) for name in _READ]
    wanted += [folder.path / name for folder in (root, *parts) for name in folder.python_tests()[:_SAMPLED_TESTS]]
    ids = {name: blobs[name] for name in map(str, wanted) if name in blobs}
    texts = await texts_of(git, ids.values())
    tree |= {name: texts.get(id, "") for name, id in ids.items()}
    return _checks(root, parts)


def _checks(root: _Folder, parts: Sequence[_Folder]) -> tuple[str, ...]:
    """The project's own entry point wins over a runner that it starts, and the top over the folders below it."""
    make, recipe = _make(root)
    script = str(_scripts(root).get("test", "")) if _node(root) else ""
    checks = [make] if make else []
    for kind, find in {"python": _python, "node": _node, "go": _go, "cargo": _cargo}.items():
        if re.search(_RUNS[kind], recipe if kind == "node" else f"{recipe}\n{script}", re.I):
            continue
        if kind == "node" and make and make in script:
            continue
        inner = [f"cd {shlex.quote(f'./{part.path.name}')} && {check}" for part in parts if (check := find(part))]
        own = None if kind == "python" and inner and not root.has(*_PYTHON_PROJECT) else find(root)
        # `./...` stops at another module.
        checks += [own, *(inner if kind == "go" else ())] if own else inner
    return tuple(checks)


def _python(folder: _Folder) -> str | None:
    tests = folder.python_tests()
    configured = folder.has(*_PYTEST_FILES) or any(
        re.search(r"^\[(tool[.:])?pytest\b", folder.text(name), re.M) for name in _PYTHON_FILES
    )
    if not (tests or configured):
        return None
    path = folder.git.env.get("PATH", "")
    own = (
        folder.git.folder / above.path / name / venvs.PROGRAMS
        for above in folder.upwards()
        for name in (".venv", "venv")
    )
    venv = next((str(place) for place in own if place.is_dir()), None)
    for manager, lock in (("poetry", "poetry.lock"), ("pipenv", "Pipfile.lock")):
        if not venv and folder.has(lock) and which(manager, path):
            return f"{manager} run pytest"
    if pytest := which("pytest", venv or path):
        # As a module it can also import from the project's folder, but pipx gives it a Python of its own.
        python = which("python3", venv or path)
        return "python3 -m pytest" if python and Path(python).parent == Path(pytest).parent else "pytest"
    sample = [folder.text(name) for name in tests[:_SAMPLED_TESTS]]
    if configured or not all("unittest" in text and "TestCase" in text and "pytest" not in text for text in sample):
        return "pytest"
    start = PurePosixPath(tests[0]).parts[0]
    found_from_top = start == tests[0] or folder.has(f"{start}/__init__.py")
    return "python3 -m unittest" if found_from_top else f"python3 -m unittest discover -s {shlex.quote(start)}"


def _package(folder: _Folder) -> Mapping[str, object]:
    try:
        package = json.loads(folder.text("package.json"))
    except (ValueError, RecursionError):
        return {}
    return package if isinstance(package, dict) else {}


def _scripts(folder: _Folder) -> Mapping[str, object]:
    scripts = _package(folder).get("scripts")
    return scripts if isinstance(scripts, dict) else {}


def _node(folder: _Folder) -> str | None:
    scripts = {name: text for name, text in _scripts(folder).items() if isinstance(text, str)}
    # npm's placeholder, and its like.
    if re.fullmatch(r"\s*+(echo\b[^&;|]*+)?(&&|;)?\s*+(exit \d+|true)?\s*", scripts.get("test", "")):
        return None
    manager = _package_manager(folder)

    def watches(name: str) -> bool:
        called = re.findall(r"\b(?:run|yarn|pnpm) +([\w:-]+)", scripts[name])
        return any(_WATCHES.search(scripts.get(script, "")) for script in (name, *called))

    # Vitest and Create React App watch by default, but not in CI.
    for name in ("test", "test:ci", "test:run", "test:once", "test:unit"):
        if name in scripts and not watches(name):
            return f"CI=true {manager} {name if name == 'test' and manager != 'bun' else f'run {name}'}"
    if last := re.search(r"\b(jest|vitest)\b[^&;|]*$", scripts["test"]):
        once = "--run" if last[1] == "vitest" else "--watch=false --watchAll=false"
        return f"CI=true {manager} run test {'-- ' if manager == 'npm' else ''}{once}"
    return None


def _package_manager(folder: _Folder) -> str:
    for above in folder.upwards():
        if (named := str(_package(above).get("packageManager")).partition("@")[0]) in ("npm", *_LOCKS.values()):
            return named
        for lock, manager in (_LOCKS | {"package-lock.json": "npm"}).items():
            if above.has(lock):
                return manager
    return "npm"


def _go(folder: _Folder) -> str | None:
    in_module = any(above.has("go.mod") for above in folder.upwards())
    is_part = folder.has("go.mod") or not folder.has(*_MANIFESTS)
    return "go test ./..." if in_module and is_part and any(name.endswith(".go") for name in folder.files()) else None


def _cargo(folder: _Folder) -> str | None:
    if not folder.has("Cargo.toml"):
        return None
    manifest = folder.text("Cargo.toml")
    every_member = re.search(r"^\[workspace\]", manifest, re.M) and "default-members" not in manifest
    return "cargo test --workspace" if every_member else "cargo test"


def _make(folder: _Folder) -> tuple[str | None, str]:
    """The command, and the recipes that it runs."""
    text = next((folder.text(name) for name in _MAKEFILES if folder.has(name)), "").replace("\\\n", " ")
    rules: dict[str, str] = {}
    for targets, rest in re.findall(r"^([^\s:=#][^:=#\n]*)::?(?![:=])(.*(?:\n(?:\t.*|#.*|$))*)", text, re.M):
        for target in targets.split():
            rules[target] = rules.get(target, "") + re.sub(r"#.*", "", rest) + "\n"
    for goal in ("test", "tests", "check"):
        if goal in rules:
            reached: list[str] = [goal]
            for target in reached:
                reached += set(rules[target].partition("\n")[0].split()) & rules.keys() - set(reached)
            recipe = "".join(rules[target] for target in reached)
            if not (_NEEDS_NETWORK.search(recipe) or _WATCHES.search(recipe)):
                return f"make {goal}", recipe
    return None, ""
