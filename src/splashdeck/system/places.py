"""Paths and other texts with variables in them, as the catalogue and lists of MCP servers write them."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from splashdeck.system.paths import home_of

_VARIABLE = re.compile(r"\$\{(\w+)(?::-([^}]*))?\}")


def unset_in(template: str, env: Mapping[str, str]) -> str | None:
    """A variable that it needs, and that has no value."""
    return next((each[1] for each in _VARIABLE.finditer(template) if each[2] is None and not env.get(each[1])), None)


def filled(template: str, env: Mapping[str, str]) -> str:
    return _VARIABLE.sub(lambda match: env.get(match[1]) or match[2], template)


def expanded(template: str, env: Mapping[str, str]) -> Path | None:
    """With `~`, `${NAME}` and `${NAME:-default}` filled in. None if it needs a variable that is not set."""
    if unset_in(template, env):
        return None
    path = filled(template, env)
    return home_of(env) / path[2:].lstrip("/") if path.startswith("~/") else Path(path)


def places(templates: Iterable[str], env: Mapping[str, str]) -> tuple[Path, ...]:
    return tuple(path for template in templates if (path := expanded(template, env)) and path.is_absolute())
