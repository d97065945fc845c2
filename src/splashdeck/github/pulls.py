"""The pull request of a checkout's branch."""

import asyncio
import shutil
from collections.abc import Mapping
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Literal

import msgspec

from splashdeck.model.problems import blocked, failed
from splashdeck.model.review import PullRequest

SECONDS = 30
_SIGNED_OUT = 4
_QUIET = {"GH_PROMPT_DISABLED": "1", "GH_NO_UPDATE_NOTIFIER": "1", "NO_COLOR": "1"}
_NONE = ("no pull requests found", "none of the git remotes", "no git remotes")
_STATES: dict[str, Literal["merged", "closed"]] = {"MERGED": "merged", "CLOSED": "closed"}
_DECISIONS: dict[str, Literal["approved", "changes_requested", "review_required"]] = {
    "APPROVED": "approved",
    "CHANGES_REQUESTED": "changes_requested",
    "REVIEW_REQUIRED": "review_required",
}


class _Check(msgspec.Struct):
    conclusion: str = ""
    """Of a check run; empty until it is over."""
    state: str = ""
    """Of a commit status."""


class _Pull(msgspec.Struct, rename="camel"):
    number: int
    title: str
    url: str
    state: str
    is_draft: bool
    review_decision: str
    status_check_rollup: list[_Check] | None


async def pull_request(folder: Path, env: Mapping[str, str]) -> PullRequest | None:
    # No branch is named: gh would read one such as `12` as a number.
    fields = ",".join(_Pull.__struct_encode_fields__)
    code, output, errors = await _gh(folder, env, "pr", "view", "--json", fields)
    if code == _SIGNED_OUT:
        raise blocked("gh is not signed in, so pull requests cannot be shown.", "Run `gh auth login`.")
    if code:
        if any(words in errors for words in _NONE):
            return None
        raise failed("gh could not ask GitHub for the pull request.", "Try again in a moment.", errors)
    try:
        return _summary(msgspec.json.decode(output, type=_Pull))
    except msgspec.DecodeError as error:
        raise failed("gh gave an answer that cannot be read.", "Update gh.", str(error)) from None


def _summary(pull: _Pull) -> PullRequest:
    results = [check.conclusion or check.state for check in pull.status_check_rollup or ()]
    passed = sum(result in ("SUCCESS", "NEUTRAL", "SKIPPED") for result in results)
    pending = sum(result in ("", "PENDING", "EXPECTED") for result in results)
    return PullRequest(
        pull.number,
        pull.title,
        pull.url if pull.url.startswith("https://") else "",
        _STATES.get(pull.state) or ("draft" if pull.is_draft else "open"),
        _DECISIONS.get(pull.review_decision),
        passed,
        len(results) - passed - pending,
        pending,
    )


async def _gh(folder: Path, env: Mapping[str, str], *args: str) -> tuple[int, bytes, str]:
    if (program := shutil.which("gh", path=env.get("PATH"))) is None:
        raise blocked("Pull requests need gh, the GitHub CLI.", "Install it, and run `gh auth login`.")
    # These would aim gh at another repository, or colour its JSON.
    variables = {
        name: value for name, value in env.items() if name not in ("GH_REPO", "GH_FORCE_TTY", "CLICOLOR_FORCE")
    }
    process = await asyncio.create_subprocess_exec(
        program, *args, cwd=folder, env=variables | _QUIET, stdin=DEVNULL, stdout=PIPE, stderr=PIPE
    )
    try:
        output, errors = await asyncio.wait_for(process.communicate(), SECONDS)
    except TimeoutError:
        raise failed(f"GitHub did not answer within {SECONDS} s.", "Check the network, then try again.") from None
    finally:
        if process.returncode is None:
            process.kill()
    return process.returncode or 0, output, errors.decode(errors="replace").strip()
