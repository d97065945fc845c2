"""What a path's name alone says of its part in the checks. Case is ignored, as some file systems ignore it."""

import re
from pathlib import PurePosixPath

_ANY = re.VERBOSE | re.IGNORECASE
SCRIPT_SUFFIXES = {".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte"}
_CODE_SUFFIXES = SCRIPT_SUFFIXES | {
    *(".py", ".go", ".rs", ".rb", ".java", ".kt", ".scala", ".cs", ".swift", ".php", ".ex", ".exs"),
    *(".c", ".h", ".cc", ".cpp", ".hpp", ".sh", ".bash", ".bats", ".lua", ".dart"),
}
_TEST_FOLDER = re.compile(
    r"""_*tests?_* | test[_-]?(data|utils?|helpers?|support|lib|cases|files|fixtures|suite) | .+[_.-]tests
      | __(snapshots|file_snapshots|mocks|fixtures)__""",
    _ANY,
)
_LIKELY_TEST_FOLDER = re.compile(
    r"specs? | fixtures? | e2e | testing | mocks? | goldens? | snapshots? | expected | cassettes | baselines", _ANY
)
_TEST_FILE = re.compile(r"(?i:tests?([_.-].*)?|.*[_.-](tests?|spec|test-d)(\.\w+)+|.*\.bats)|.*Tests?\.\w+")
_TEST_HELPER = re.compile(
    r"""(.*[_.-])? (test(ing)?[_.-]?(utils?|helpers?|support|common|base|data|lib|setup|cases|fixtures)
                    | setup[_.-]?(tests?|jest|vitest) | spec_helper) \..+
      | .*\.(snap|golden|ambr|approved(\.\w+)?)""",
    _ANY,
)
_EXPECTATION = re.compile(r"(.*[_.-])?(expect(ed|ations?)|goldens?|snapshots?|want|cases|vectors)([_.-].*)?", _ANY)
_SETTINGS = re.compile(
    r"""conftest\.py | (site|user)customize\.py | .*\.(pth|pyc|egg-link) | \.?pytest\.(ini|toml) | tox\.(ini|toml)
      | noxfile\.py | setup\.cfg | pyproject\.toml | \.coveragerc | \.?ruff\.toml | \.?mypy\.ini | \.flake8
      | \.?pylintrc | pyrightconfig\.json | \.pre-commit-config\.yaml | \.env(\.test.*)? | \.envrc
      | package\.json | \.npmrc | \.yarnrc.* | \.pnpmfile\.cjs | \.pnp\..+ | pnpm-workspace\.yaml | bunfig\.toml
      | (jest|vitest|vite|playwright|cypress|karma|ava|eslint|babel|prettier)
        ([.-].+)? [.-](conf|config|setup|workspace|projects|preset) \..+
      | \.(mocharc|eslintrc|eslintignore|prettierrc|prettierignore|babelrc|swcrc|nycrc|c8rc).*
      | tsconfig.*\.json | biome\.jsonc? | deno\.jsonc? | turbo\.json
      | (GNU)?makefile | .*\.mk | \.?justfile | taskfile\.ya?ml | rakefile | \.rspec | \.gitattributes
      | go\.(mod|work|env) | \.golangci\..+ | Cargo\.toml | rust-toolchain(\.toml)? | \.?(clippy|rustfmt|nextest)\.toml
      | pom\.xml | build\.gradle(\.kts)? | CMakeLists\.txt | phpunit\.xml(\.dist)?""",
    _ANY,
)
_SETTINGS_FOLDER = re.compile(
    r"node_modules | \.?venv | site-packages | __pycache__ | \.cargo | .+\.(dist|egg)-info | testify | gomega | go-cmp",
    _ANY,
)


def is_code(file: PurePosixPath) -> bool:
    return file.suffix.lower() in _CODE_SUFFIXES


def is_settings(file: PurePosixPath) -> bool:
    return is_settings_name(file.name) or is_installed(file)


def is_settings_name(name: str) -> bool:
    return bool(_SETTINGS.fullmatch(name))


def is_installed(file: PurePosixPath) -> bool:
    return any(map(_SETTINGS_FOLDER.fullmatch, file.parts))


def is_named_as_test(file: PurePosixPath) -> bool:
    return bool(_TEST_FILE.fullmatch(file.name))


def is_among_tests(file: PurePosixPath) -> bool:
    return any(map(_TEST_FOLDER.fullmatch, file.parent.parts)) or bool(_TEST_HELPER.fullmatch(file.name))


def likely_test_folder(file: PurePosixPath) -> PurePosixPath | None:
    """The folder above it whose name products use too, such as `spec` or `fixtures`."""
    return next((folder for folder in file.parents if _LIKELY_TEST_FOLDER.fullmatch(folder.name)), None)


def is_named_as_expectation(file: PurePosixPath) -> bool:
    return bool(_EXPECTATION.fullmatch(file.name))


def is_test_side(file: PurePosixPath) -> bool:
    return is_named_as_test(file) or is_among_tests(file) or file.name == "conftest.py"


def is_product_code(file: PurePosixPath) -> bool:
    return is_code(file) and not is_test_side(file) and not is_settings(file)
