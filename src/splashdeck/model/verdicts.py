"""From the results of checks to a verdict."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from splashdeck.model.checks import CheckResult, Verdict

_ACTIVATE = "Activate the environment before you run Splashdeck, and name its programs without a path."
INSTALL_FOLDERS = {
    ".venv": _ACTIVATE,
    "venv": _ACTIVATE,
    "node_modules": "Begin the check with `npm ci &&`, or the like.",
}

_NOT_FOUND = 127  # the shell's status for a missing program
_NO_MODULE = re.compile(r"Cannot find (module|package) '[^./]")
_TEST_FOLDERS = {
    "test",
    "tests",
    "__tests__",
    "spec",
    "specs",
    "testdata",
    "fixtures",
    "__snapshots__",
    "__mocks__",
    "e2e",
}
_TEST_FILE = re.compile(r"tests?([_.-].*)?|.*[_.-](tests?|spec)(\.\w+)+|.*Tests?\.\w+|.*\.snap")
_RUNNER_FILE = re.compile(
    r"""conftest\.py | (site|user)customize\.py | \.?pytest\.(ini|toml) | (pytest|unittest)\.py | tox\.ini | noxfile\.py
      | setup\.cfg | pyproject\.toml | \.coveragerc | \.?ruff\.toml | \.?mypy\.ini | \.flake8
      | package\.json | \.npmrc | (jest|vitest|vite|playwright|eslint|babel)\.(config|setup|workspace)\..+
      | \.(mocharc|eslintrc).* | tsconfig.*\.json | (GNU)?[Mm]akefile | \.?[Jj]ustfile | Rakefile | \.rspec
      | Cargo\.toml | pom\.xml | build\.gradle(\.kts)? | CMakeLists\.txt | phpunit\.xml(\.dist)?""",
    re.VERBOSE,
)
_SCRIPT_FOLDERS = {"scripts", "script", "ci", ".ci", ".github"}
_CHECK_SCRIPT = re.compile(r"(.*[_.-])?(checks?|verify|validate|lint|smoke|ci|tests?)([_.-].*)?|run|run-?tests?(\..*)?")


def steers_checks(path: str, checks: Sequence[str], *, is_new: bool) -> bool:
    """Whether a change to this file could make checks pass without making the code right.

    A new test cannot, so it stays when the checks are run with the base's tests. New runner settings can.
    """
    file = PurePosixPath(path)
    if _RUNNER_FILE.fullmatch(file.name):
        return True
    if any(_is_script_of(file, check) for check in checks):
        return not is_new
    return not is_new and bool(_TEST_FOLDERS.intersection(file.parent.parts) or _TEST_FILE.fullmatch(file.name))


def _is_script_of(file: PurePosixPath, check: str) -> bool:
    """A check may also name the file under test, as `grep x notes.txt` and `python app.py` do."""
    name = rf"[\"']?(?:[^\s;&|]*/)?{re.escape(file.name)}[\"']?(?=$|[\s;&|)])"
    if _CHECK_SCRIPT.fullmatch(file.name) or _SCRIPT_FOLDERS.intersection(file.parent.parts):
        return re.search(rf"(?:^|[\s;&|(]){name}", check) is not None
    # A shell script whose exit status is the check's.
    run = rf"(?:^|[;&\n])\s*(?:(?:ba|da|z)?sh\s+(?:-\w+\s+)*)?{name}[^|]*$"
    return file.suffix in ("", ".sh", ".bash") and re.search(run, check) is not None


def not_in_snapshot(folder: str) -> str:
    return (
        f"{folder} is a git repository of its own, so the work in it is in no snapshot. "
        f"Remove {folder}/.git or ignore the folder; in a submodule, commit and push or undo the changes."
    )


def _lacking(installed: Sequence[str]) -> str:
    remedies = " ".join(dict.fromkeys(INSTALL_FOLDERS[name] for name in installed))
    return f"Checks run in a clean checkout, without your {' or '.join(installed)}. {remedies}"


def judge(
    results: Sequence[CheckResult], base_results: Sequence[CheckResult], installed: Sequence[str] = ()
) -> tuple[Verdict, str]:
    """`base_results` is empty where tests and runner settings were left alone.

    `installed` names the `INSTALL_FOLDERS` that the user's own checkout has.
    """
    if not results:
        return "unverified", "No checks were named, so nothing was checked."
    for result in (*results, *base_results):
        if result.timed_out:
            return "unverified", f"`{result.command}` was still running when the time ran out."
    failures = [result for result in results if result.exit_code]
    if real := [result for result in failures if result.exit_code != _NOT_FOUND]:
        others = f", and {len(failures) - 1} more failed" if failures[1:] else ""
        lack = (
            f" {_lacking(['node_modules'])}"
            if "node_modules" in installed and _NO_MODULE.search(real[0].output)
            else ""
        )
        return "failed", f"`{real[0].command}` exited with status {real[0].exit_code}{others}.{lack}"
    if failures:
        way_out = _lacking(installed) if installed else "Check its name, and the PATH that Splashdeck was started with."
        return "unverified", f"`{failures[0].command}` could not run: a program was not found. {way_out}"
    for result in results:
        if result.rewrote:
            more = f" and {len(result.rewrote) - 1} more" if result.rewrote[1:] else ""
            changed = (
                f"`{result.command}` changed {result.rewrote[0]}{more}, so it did not check the files that would land"
            )
            return "unverified", f"{changed}. Run it in the session's folder first, or use a form that changes nothing."
    if failures := [result for result in base_results if result.exit_code]:
        return (
            "suspect",
            f"`{failures[0].command}` passes only with this work's own changes to tests or their settings.",
        )
    passed = "The check passed" if len(results) == 1 else f"All {len(results)} checks passed"
    return "passed", f"{passed}, also with the base's own tests and settings." if base_results else f"{passed}."
