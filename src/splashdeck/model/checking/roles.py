"""What part each changed file has in the checks, and so which version of it each further run gets."""

import re
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import Literal

from splashdeck.model.checking import grafts, names
from splashdeck.model.checking.edits import Base, Edit
from splashdeck.model.checking.moves import following, moved_modules
from splashdeck.model.checking.quieting import unquieted
from splashdeck.model.checking.scripts import Reach, is_named_by, may_be_under_test, only_lints

Role = Literal["product", "test", "support", "settings"]
Versions = Mapping[str, str | None]
"""How a tree differs from the work's: for each path a text, or None for whatever the base has there."""

_RUNNER_MODULES = {
    *("pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments", "exceptiongroup", "tomli", "xdist"),
    *("hypothesis", "mock", "coverage", "nose2", "tox", "nox", "ruff", "mypy", "flake8", "pylint", "black", "pip"),
    *("numpy", "pandas", "requests", "yaml", "dateutil", "freezegun", "sitecustomize", "usercustomize"),
}
_DEFINES_TESTS = re.compile(
    r"^[ \t]*(?:(?:async )?def test|class Test|class \w+\(.*TestCase|assert\b)|\b(?:it|test|describe)[\w.]*\s*[(`]",
    re.M,
)
_PLUGIN = re.compile(r"^def pytest_\w+\(", re.MULTILINE)
_USES_RUNNER = re.compile(
    r"""^(?:import|from)\s+(?:pytest|unittest)\b | ^[ \t]*(?:import\s+)?"testing"$ | ["'](?:vitest|@jest/globals)["']
      | (?<![.\w])expect\(.*\)\.(?:to|not)""",
    re.VERBOSE | re.MULTILINE,
)
_HELPER_NAME = re.compile(r"helper|support|assert|matcher|harness", re.IGNORECASE)
_ASSERTER = re.compile(r"assert|expect", re.IGNORECASE)
_ASSERTS = re.compile(r"\bassert|AssertionError")
_DATA_SUFFIXES = {".json", ".jsonl", ".csv", ".tsv", ".txt", ".out", ".yaml", ".yml", ".xml", ".html", ".dat", ".bin"}


def doubtful_names(edit: Edit) -> tuple[str, ...]:
    """For a file that is the tests' only if the product does not use it, the words by which either would name it."""
    file = edit.file
    if names.is_test_side(file) or names.is_settings(file):
        return ()
    if not names.is_code(file):
        is_likely = names.likely_test_folder(file) is not None or names.is_named_as_expectation(file)
        is_data = is_likely or (edit.old is not None and file.suffix in _DATA_SUFFIXES)
        return tuple(filter(None, (file.name, file.parent.name))) if is_data else ()
    if edit.old is None:
        return ()
    text = grafts.without_tests(edit.old)
    is_doubtful = _helps_tests(file, text) or _only_asserts(file, text) or _is_mere_table(edit)
    return (_imported_as(file),) if is_doubtful else ()


def _imported_as(file: PurePosixPath) -> str:
    return file.parent.name if file.suffix == ".go" or file.stem in ("__init__", "index") else file.stem


def _only_asserts(file: PurePosixPath, text: str) -> bool:
    """As the helpers do that a package ships for its users' tests, and uses in its own."""
    functions = re.findall(r"\b(?:def|function|func|fn)\s+([a-zA-Z]\w*)", text)
    is_named = re.match("testing|testkit", _imported_as(file)) or all(map(_ASSERTER.match, functions or [""]))
    return bool(is_named and _ASSERTS.search(text) and not re.search(r"\breturn[ \t]+[^\s;]", text))


def _helps_tests(file: PurePosixPath, text: str) -> bool:
    return bool(_USES_RUNNER.search(text) or (_ASSERTS.search(text) and _HELPER_NAME.search(file.stem)))


def _is_mere_table(edit: Edit) -> bool:
    is_likely = names.likely_test_folder(edit.file) is not None or names.is_named_as_expectation(edit.file)
    return is_likely and not re.search(r"\b(def|class|function|func|fn)\b|=>", edit.text)


@dataclass(frozen=True)
class Casting:
    edits: Sequence[Edit]
    base: Base
    commands: Sequence[str]
    """The checks, and the setup."""
    reported: Collection[str] = ()
    """Files that a runner's report names."""
    unreported: Sequence[str] = ()
    """The checks that gave no report."""
    subfolder: str = "."
    under_test: Collection[str] = ()
    """Scripts that the checks run, and were seen to judge by more than the exit status."""

    @cached_property
    def roles(self) -> dict[str, Role]:
        return {edit.path: self._role(edit) for edit in self.edits}

    def of(self, *roles: Role) -> list[Edit]:
        return [edit for edit in self.edits if self.roles[edit.path] in roles]

    def doubtful_scripts(self) -> list[Edit]:
        """Those that only a run can tell from a part of the checks."""
        scripts = [e for e in self.of("settings") if e.old and e.new and may_be_under_test(e.file, e.old)]
        without = replace(self, under_test={edit.path for edit in scripts})
        return [edit for edit in scripts if without.roles[edit.path] == "product"]

    def trusted(self) -> Versions:
        """The work's code with nothing but the base's tests, data and settings. Even a new test can patch the rest."""
        tests = {e.path: None for e in self.of("test", "support") if e.old is not None or not self._is_awaited(e)}
        return {**self._settings(), **tests, **dict(self._following_moves()), **dict(self._product())}

    def lenient(self) -> Versions:
        """The work's code and tests, with the base's data and settings."""
        # A test file that a check runs as a script is in no report, so nothing has shown that the base's passes.
        run = [command for command in self.commands if not only_lints(command)]
        unseen = [
            e for e in self.of("test") if e.path not in self.reported and any(is_named_by(e.file, c) for c in run)
        ]
        return {**self._settings(), **{e.path: None for e in (*self.of("support"), *unseen) if e.old is not None}}

    def without_change(self) -> Versions:
        """The work's tests and settings, on the base's code."""
        return {
            edit.path: grafts.with_tests_of(edit.old, edit.new)
            if edit.old and edit.new and _may_hold_tests(edit) and any(grafts.inline_tests(edit.new))
            else None
            for edit in self.of("product")
        }

    def _settings(self) -> Versions:
        sources = [edit.path for edit in self.of("product") if edit.old is None and names.is_code(edit.file)]
        versions = {
            edit: None if names.is_installed(edit.file) else grafts.with_old_settings(edit, sources)
            for edit in self.of("settings")
        }
        return {edit.path: text for edit, text in versions.items() if text is None or text != edit.new}

    def _following_moves(self) -> Iterator[tuple[str, str]]:
        moves = moved_modules(self.of("product"))
        for edit in self.of("test", "support", "settings") if moves else ():
            if edit.old and (text := following(moves, edit.file, edit.old)) != edit.old:
                yield edit.path, text

    def _product(self) -> Iterator[tuple[str, str]]:
        edits = [edit for edit in self.of("product") if _may_hold_tests(edit)]
        moved = _blocks(edit.old for edit in edits) & _blocks(edit.new for edit in edits)
        for edit in edits:
            code = unquieted(edit)
            if code and (text := grafts.with_tests_of(code, edit.old or "", moved)) != edit.new:
                yield edit.path, text

    def _is_awaited(self, edit: Edit) -> bool:
        """A new file without which a check would fail for want of anything to run, with no report to say so."""
        if any(is_named_by(edit.file, check) for check in self.unreported):
            return True
        return bool(self.unreported) and not self._base_tests

    def _role(self, edit: Edit) -> Role:
        file = edit.file
        if names.is_settings(file) or self._shadows(edit) or self._is_hook(edit):
            return "settings"
        if self._is_test(edit):
            return "test"
        may_be_run = edit.old is not None and edit.path not in self.under_test
        if self._reach.loads(file) or (may_be_run and self._reach.runs(file, edit.text)):
            return "settings"
        return "support" if self._supports(edit) else "product"

    def _is_test(self, edit: Edit) -> bool:
        file = edit.file
        is_named = names.is_named_as_test(file) and names.is_code(file)
        if file.suffix == ".py" or file.suffix in names.SCRIPT_SUFFIXES:
            # A module with doctests or in-source tests is reported too, and `ab_test.py` may hold no test at all.
            if edit.path in self.reported and not is_named:
                return bool(_DEFINES_TESTS.search(re.sub(r"\bassert\b", "", grafts.without_tests(edit.text))))
            is_sure = edit.path in self.reported or names.is_among_tests(file) or edit.is_link or self.unreported
            return is_named and bool(is_sure or file.name.startswith("test") or _DEFINES_TESTS.search(edit.text))
        return is_named or (edit.path in self.reported and file.suffix not in (".rs", ".go", ".md", ".rst"))

    def _supports(self, edit: Edit) -> bool:
        file = edit.file
        if names.is_among_tests(file) or (edit.is_link and names.is_among_tests(file / "any")):
            return True
        if not names.is_code(file) and (names.is_named_as_test(file) or edit.path in self.reported):
            return True
        if any(file.is_relative_to(target) for target in self._linked_data):
            return not names.is_code(file)
        folder = names.likely_test_folder(file)
        if folder and any(test.is_relative_to(folder) for test in self._base_tests):
            return True
        return self._is_used_by_tests_alone(edit)

    def _is_used_by_tests_alone(self, edit: Edit) -> bool:
        file, words = edit.file, doubtful_names(edit)
        if not words:
            return False
        # By its own name or else, as when a folder is gone through, by its folder's as a path.
        spellings = [re.escape(words[0]), *(rf"[\"'`/]{re.escape(word)}[\"'`/]" for word in words[1:])]
        found = ([(u, text) for u, text in self._texts if u != file and re.search(one, text)] for one in spellings)
        users = [(user, text) for some in found for user, text in some if names.is_code(user)]
        if any(names.is_product_code(user) and not self._is_reported_test(user, text) for user, text in users):
            return False
        if names.is_code(file):
            # A helper with tests of its own is a product, which the work may have been asked to mend.
            own = {f"test_{words[0]}", f"{words[0]}_test", f"{words[0]}.test", f"{words[0]}.spec"}
            is_tested = _only_asserts(file, edit.text) and any(user.stem in own for user, _ in users)
            return bool(users) and not is_tested
        if names.likely_test_folder(file) or names.is_named_as_expectation(file):
            return True
        # Where a test reads a file and imports nothing of the product, that file is what it tests.
        return any(user.suffix == ".go" or self._imports_product(text) for user, text in users)

    def _is_reported_test(self, file: PurePosixPath, text: str) -> bool:
        return str(file) in self.reported and self._is_test(Edit(str(file), text, text))

    def _imports_product(self, text: str) -> bool:
        imports = " ".join(re.findall(r"^[ \t]*(?:from|import|use)\b.*|require\(.*", text, re.MULTILINE))
        return not self._modules.isdisjoint(re.findall(r"\w+", imports))

    def _is_hook(self, edit: Edit) -> bool:
        """Code that a runner or a build finds and runs unasked."""
        file = edit.file
        if file.name == "build.rs":
            return str(file.with_name("Cargo.toml")) in self.base.paths
        if file.name == "__init__.py":
            return edit.old is None and str(file.parent) in (".", self.subfolder)
        return file.suffix == ".py" and edit.old is None and bool(_PLUGIN.search(edit.text))

    def _shadows(self, edit: Edit) -> bool:
        """A new top-level module with the name of a standard or installed one."""
        file = edit.file
        if edit.old is not None or not (file.suffix in (".py", ".so") or edit.is_link):
            return False
        for top in (file, *file.parents[:-1]):
            root, name = top.parent, top.name.partition(".")[0]
            is_root = str(root) in (".", self.subfolder) or root.name in ("src", "lib")
            is_new = name not in self._modules and f"{root}/__init__.py" not in self.base.paths
            is_module = top == file or any(other.path == f"{top}/__init__.py" for other in self.edits)
            if is_root and is_new and is_module and name != "test" and self._is_taken(name):
                return True
        return False

    def _is_taken(self, name: str) -> bool:
        if name in sys.stdlib_module_names or name in _RUNNER_MODULES or name.startswith("pytest_"):
            return name != "__main__"
        spelled = re.escape(name).replace("_", "[_-]")
        for file, text in self._texts:
            if file.name.startswith("requirements") and re.search(rf"(?im)^{spelled}(?![\w-])", text):
                return True
            lists = re.findall(r"(?:dependencies|dev|tests?)\s*=\s*\[.*?(?:\]\s*$|\Z)", text, re.DOTALL | re.MULTILINE)
            if file.name == "pyproject.toml" and re.search(rf"""(?i)["']{spelled}(?![\w-])""", "".join(lists)):
                return True
        return False

    @cached_property
    def _reach(self) -> Reach:
        return Reach(self.commands, self.base)

    @cached_property
    def _texts(self) -> list[tuple[PurePosixPath, str]]:
        """Only the base's: a mention that the work adds must not turn the tests' data into the product's."""
        return [(PurePosixPath(path), text) for path, text in self.base.texts.items()]

    @cached_property
    def _base_tests(self) -> list[PurePosixPath]:
        return [file for file in map(PurePosixPath, self.base.paths) if names.is_named_as_test(file)]

    @cached_property
    def _modules(self) -> set[str]:
        files = [file for file in map(PurePosixPath, self.base.paths) if names.is_product_code(file)]
        return {name for file in files for name in (file.stem, *file.parts[:-1][:2])}

    @cached_property
    def _linked_data(self) -> list[str]:
        return [target for link, target in self.base.links.items() if names.is_among_tests(PurePosixPath(link, "any"))]


def _may_hold_tests(edit: Edit) -> bool:
    return edit.file.suffix == ".rs" or edit.file.suffix in names.SCRIPT_SUFFIXES


def _blocks(texts: Iterator[str | None]) -> set[str]:
    return {grafts.squeezed(text[start:end]) for text in texts if text for _, start, end in grafts.inline_tests(text)}
