"""The scripts that checks run, and the files that runner settings load, however far down."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from splashdeck.model.checking import names
from splashdeck.model.checking.edits import Base

_FOLDERS = {"scripts", "script", "ci", ".ci", ".github", "hack"}
_SHELL_SUFFIXES = ("", ".sh", ".bash")
_CHECK_SCRIPT = re.compile(r"(.*[_.-])?(checks?|verify|validate|lint|smoke|ci|tests?)([_.-].*)?|run|run-?tests?(\..*)?")
_SOURCED = re.compile(r"env|conf|common|helper|assert|setup|vars|flags|opts")
_STARTS_RUNNER = re.compile(r"\b(pytest|unittest|jest|vitest|mocha|(go|cargo|npm)\W{1,4}test)\b")
_HARNESS = re.compile(
    r"build|compile|make|install|bootstrap|prepare|e2e|spec|suite|unit|integration|regress|compare|expect|harness"
    rf"|{_SOURCED.pattern}",
    re.IGNORECASE,
)
_JUDGES = re.compile(
    r"\b(?:PASS(?:ED)?|FAIL(?:ED)?|not ok|diff|cmp|make|cc|gcc|clang|shellcheck|bats)\b"
    r"|(?i:assert|\bexpect|\btests?[/_.])"
)
_LOADS = re.compile(
    r"""(?: \b(?:setupFiles\w*|globalSetup|globalTeardown|testEnvironment|environment|testRunner|runner|reporters
              |testResultsProcessor|testSequencer|snapshotSerializers|resolver|preset|transform|extends)
            ["']?\s*[:=]\s* (?:\[[^\]]*|\{[^}]*|[^\n,]*)
          | (?<![\w-])(?:--config(?:-file)?|--require|--import|--rcfile|make\s+-f
                       |(?:(?:py|vi)test|jest|mocha|tox)\b[^\n;&|]*?\s-[cr])
            [\s=]+["']?[\w./-]+
          | ^-?s?include\s.* )""",
    re.VERBOSE | re.MULTILINE,
)
_PLUGINS = re.compile(r"""\bpytest_plugins\s*=\s*(\[[^\]]*|\([^)]*|.*)|(?<![\w-])(?<!mkdir )-p["',\s]*([\w.]+)""")
_READERS = {
    "make": re.compile(r"(gnu)?makefile|.*\.mk", re.IGNORECASE),
    "npm|pnpm|yarn|bun": re.compile(r"package\.json"),
    "just": re.compile(r"\.?justfile", re.IGNORECASE),
    "task": re.compile(r"taskfile\..*", re.IGNORECASE),
    "tox|nox|poe|pdm|hatch": re.compile(r"tox\..*|noxfile\.py|pyproject\.toml"),
}
"""Programs, and the files whose commands they run."""
_COMPILED = {".c", ".h", ".cc", ".cpp", ".hpp", ".java", ".rs"}
_WORD = re.compile(r"[\w./-]+")
_PLAIN = {"true", ":", "exit", "test", "[", "grep", "diff", "cmp", "cat", "echo", "ls", "sleep", "touch", "env", "cd"}
_LINTER = re.compile(
    r"""(\S+\s+(run|exec|-m)\s+|npx\s+)?(\S*/)?
        (ruff|mypy|pyright|flake8|pylint|black|isort|eslint|prettier|biome|tsc|gofmt|golangci-lint|staticcheck
         |go\s+(vet|build)|cargo\s+(clippy|fmt|check|build)|((make|yarn|pnpm)\s+)?(lint|typecheck))(\s.*)?""",
    re.VERBOSE,
)


def _simple_commands(check: str) -> list[str]:
    return [part.strip() for part in re.split(r"&&|\|\||[;|\n]", check) if part.strip()]


def only_lints(check: str) -> bool:
    """To a linter, tests are code like any other, and mending them is the work."""
    parts = [part for part in _simple_commands(check) if not part.startswith("cd ")]
    return bool(parts) and all(map(_LINTER.fullmatch, parts))


def may_run_tests(check: str) -> bool:
    parts = _simple_commands(check)
    return "$(" in check or not all(part.split()[0] in _PLAIN or _LINTER.fullmatch(part) for part in parts)


def may_lead_on(path: str) -> bool:
    """Whether its text is worth reading for the files that it names. It is asked of every path, so it must be quick."""
    *folders, name = path.split("/")
    is_script = name.endswith((".sh", ".bash")) or not _FOLDERS.isdisjoint(folders)
    is_wanted = is_script or names.is_settings_name(name) or name.startswith("requirements")
    return is_wanted and not names.is_installed(PurePosixPath(path))


def is_named_by(file: PurePosixPath, command: str) -> bool:
    return re.search(rf"(?:^|[\s;&|(=@]){_spelling(file)}", command) is not None


def may_be_under_test(file: PurePosixPath, text: str) -> bool:
    """Of a script that a check runs: neither its name nor its text says that it builds, or judges anything."""
    code = re.sub(r"(?m)^[ \t]*#.*", "", text)
    if _CHECK_SCRIPT.fullmatch(file.name) or _HARNESS.search(file.name) or _STARTS_RUNNER.search(code):
        return False
    return not (_JUDGES.search(code) or any(map(_LINTER.fullmatch, _simple_commands(code))))


def idle_script(text: str) -> str:
    """One that does nothing and succeeds, in any language."""
    return (text.partition("\n")[0] if text.startswith("#!") else "") + "\n"


class Reach:
    """Follows the base's scripts and settings, starting from the commands."""

    def __init__(self, commands: Sequence[str], base: Base) -> None:
        self._commands = [command for command in commands if not only_lints(command)]
        files = {PurePosixPath(path): text for path, text in base.texts.items()}
        waiting = {file: text for file, text in files.items() if not file.suffix or may_lead_on(str(file))}
        while reached := [file for file, text in waiting.items() if self._reads(file) or self._starts(file, text)]:
            self._commands += [_commands_in(file, waiting.pop(file)) for file in reached]
        texts = [*commands, *self._commands, *(text for file, text in files.items() if names.is_settings(file))]
        self._loaded = {path for text in texts for path in _loaded_by(text)}
        self._loaded.update(
            _module(name)
            for file, text in files.items()
            if names.is_settings(file) and file.suffix in names.SCRIPT_SUFFIXES
            for name in re.findall(r"""(?:from\s+|require\()["'](\.[^"']*(?:conf|base|shared|preset)[^"']*)""", text)
        )

    def runs(self, file: PurePosixPath, text: str) -> bool:
        """A check may also name the file under test, as `grep x notes.txt` and `python app.py` do."""
        named = [command for command in self._commands if file.name in command and is_named_by(file, command)]
        if not named or file.suffix in _COMPILED:
            return False
        if _CHECK_SCRIPT.fullmatch(file.name) or _FOLDERS.intersection(file.parent.parts):
            return True
        if (names.is_code(file) or not file.suffix) and _STARTS_RUNNER.search(text):
            return True
        # A shell script whose exit status is its caller's.
        run = rf"(?:^|[;&\n])\s*@?(?:exec\s+)?(?:(?:ba|da|z)?sh\s+(?:-\w+\s+)*)?{_spelling(file)}[^|\n]*(?:$|\n)"
        sourced = rf"(?:^|[;&\n])\s*(?:\.|source)\s+{_spelling(file)}"
        pattern = f"{run}|{sourced}" if _SOURCED.search(file.name) else run
        return file.suffix in _SHELL_SUFFIXES and any(re.search(pattern, command) for command in named)

    def loads(self, file: PurePosixPath) -> bool:
        """As a setup file, a plugin, a configuration or an included makefile."""
        parts = str(file).split("/")
        tails = ["/".join(parts[start:]) for start in range(len(parts))]
        if file.suffix in names.SCRIPT_SUFFIXES:
            tails += map(_module, list(tails))
        return not self._loaded.isdisjoint(tails)

    def _starts(self, file: PurePosixPath, text: str) -> bool:
        return not names.is_settings(file) and self.runs(file, text)

    def _reads(self, file: PurePosixPath) -> bool:
        return any(
            name.fullmatch(file.name) and any(re.search(rf"\b({program})\b", text) for text in self._commands)
            for program, name in _READERS.items()
        )


def _spelling(file: PurePosixPath) -> str:
    return rf"[\"']?(?:[^\s;&|]*/)?{re.escape(file.name)}[\"']?(?=$|[\s;&|):])"


def _module(path: str) -> str:
    return re.sub(r"^(\.*/)+|(/index)?\.[cm]?[jt]sx?$", "", path)


def _loaded_by(text: str) -> Iterator[str]:
    for setting in _LOADS.findall(text):
        # A bare word, as in `environment: "node"`, names a package and not a file.
        words = (
            _WORD.findall(setting)[-1:] if re.match(r"\w+ .*-[cfr]\s|\w+ -[cfr]\s", setting) else _WORD.findall(setting)
        )
        paths = (word for word in words if "/" in word or "." in word or "include" in setting)
        yield from (re.sub(r"^(\.*/)+", "", path) for path in paths)
    for found in _PLUGINS.findall(text):
        for module in _WORD.findall(" ".join(found)):
            yield from (f"{module.replace('.', '/')}{end}" for end in (".py", "/__init__.py"))


def _commands_in(file: PurePosixPath, text: str) -> str:
    if file.name != "package.json":
        return text
    try:
        scripts = json.loads(text)["scripts"]
        return "\n".join(line for name, line in scripts.items() if re.search("test|check|verify|ci", name))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return ""
