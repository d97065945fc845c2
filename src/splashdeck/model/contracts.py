"""What a contract may hold, and its digest."""

import hashlib
import posixpath
from pathlib import PurePosixPath
from typing import Any

import msgspec

from splashdeck.model.policy import InForce
from splashdeck.model.problems import usage
from splashdeck.model.settings import TaskSettings
from splashdeck.model.tasks import AskedLimits, Contract, Limits

_USUAL = Limits(passes=5)
"""It takes three passes to see that work is stuck, and more to do something about it."""
_CEILINGS = {"passes": "max_passes", "seconds": "max_seconds", "tokens": "max_tokens", "cost": "max_cost"}


def digest_of(contract: Contract) -> str:
    return hashlib.sha256(msgspec.json.encode(_stated(contract), order="sorted")).hexdigest()


def _stated(value: Any) -> Any:
    """Defaults are left out, so that a field added later changes no digest. Those of a record in a tuple count."""
    if isinstance(value, msgspec.Struct):
        fields = msgspec.structs.fields(value)
        return {f.name: _stated(getattr(value, f.name)) for f in fields if getattr(value, f.name) != f.default}
    # A whole number of seconds is read back as a float.
    return int(value) if isinstance(value, float) and value.is_integer() else value


def limits_within(asked: AskedLimits, ceilings: TaskSettings, policy: InForce | None = None) -> Limits:
    """`policy` says which file set a ceiling."""
    limits = {}
    for name, setting in _CEILINGS.items():
        wanted, ceiling = getattr(asked, name), getattr(ceilings, setting)
        if wanted is None:
            wanted = min((one for one in (getattr(_USUAL, name), ceiling) if one is not None), default=None)
        elif ceiling is not None and wanted > ceiling:
            file = (policy and policy.project_file_of(f"tasks.{setting}")) or "config.toml"
            raise usage(
                f"The limit on {name}, {wanted:,.10g}, is above the ceiling of {ceiling:,.10g}.",
                f"Ask for less, or raise {setting} under [tasks] in {file}.",
            )
        limits[name] = wanted
    return Limits(**limits)


def checked_paths(patterns: tuple[str, ...]) -> tuple[str, ...]:
    """Patterns from the top of the repository, as they are stored: `./src/` becomes `src`."""
    for pattern in patterns:
        if fault := _fault_in(pattern):
            hint = "Name paths from the top of the repository, one to each --path, such as 'src/**' or docs."
            raise usage(f"{pattern!r} cannot be an allowed path: {fault}.", hint)
    normal = (posixpath.normpath(pattern.strip()) for pattern in patterns)
    return tuple(dict.fromkeys("**" if pattern == "." else pattern for pattern in normal))


def _fault_in(pattern: str) -> str | None:
    pattern = pattern.strip()
    if not pattern:
        return "it is empty"
    if any(char < " " for char in pattern):
        return "it holds a control character"
    if pattern.startswith(("/", "~")) or ".." in PurePosixPath(pattern).parts:
        return "it is not relative to the repository"
    if "\\" in pattern:
        return "folders are separated by /"
    if "{" in pattern and "," in pattern:
        return "braces are not expanded"
    return "a pattern cannot exclude files" if pattern.startswith("!") else None
