"""Keeping the job's tokens from the agent and the checks."""

import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from splashdeck.model.problems import blocked
from splashdeck.system.executables import startable

_OF_THE_JOB = re.compile(
    r"(GH|GITHUB)(_ENTERPRISE)?_TOKEN|GITHUB_(OUTPUT|ENV|PATH|STATE|STEP_SUMMARY|ARTIFACTS)|(ACTIONS|INPUT)_.*"
)
"""Its tokens, and the files through which a step steers later ones."""
_LOGIN_IN_GIT = re.compile(r"http\.(.*\.)?extraheader\n|.*://[^/\s@]*:[^/\s@]+@|core\.sshcommand\n.* -i ", re.S)


def holding(tokens: Sequence[str], env: Mapping[str, str]) -> list[str]:
    """The names of the variables that hold one of them."""
    return [name for name, value in env.items() if any(token in value for token in tokens)]


def without_tokens(env: Mapping[str, str], withheld: Sequence[str]) -> dict[str, str]:
    return {name: value for name, value in env.items() if name not in withheld and not _OF_THE_JOB.fullmatch(name)}


def require_no_login(folder: Path, tokens: Sequence[str]) -> None:
    """A worker can read git's settings, and actions/checkout leaves the token there unless it is told not to."""
    listed = subprocess.run(
        startable(["git", "config", "--list", "-z"]), cwd=folder, capture_output=True, check=False
    ).stdout
    for setting in listed.decode(errors="replace").split("\0"):
        if _LOGIN_IN_GIT.match(setting) or any(token in setting for token in tokens):
            hint = "Give actions/checkout `persist-credentials: false`, and sign git in only after this step."
            raise blocked("The checkout's git settings hold a login, which the agent could read.", hint)
