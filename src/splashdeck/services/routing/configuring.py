"""Sets the policy in the user's `config.toml`. It blocks."""

import re
from collections.abc import Mapping
from typing import Any

from splashdeck.model.policy import Value
from splashdeck.model.problems import usage
from splashdeck.model.settings import RoutingSettings, TaskSettings
from splashdeck.services.agents.catalogue import catalogue, named
from splashdeck.services.surroundings import CallerEnv, Environments, require_no_agent
from splashdeck.system.config import Config, Key, require_settings
from splashdeck.system.config_changes import change_settings, with_changes
from splashdeck.system.config_edits import editing

_NAMES = (
    "default_agent",
    *(f"routing.{name}" for name in RoutingSettings.__struct_fields__),
    *(f"tasks.{name}" for name in TaskSettings.__struct_fields__),
)


def configure(environments: Environments, changes: Mapping[str, Value], caller: CallerEnv) -> None:
    require_no_agent(caller, "change the policy")
    with editing:
        config = environments.config(caller)
        wanted = dict(_checked(name, value, config) for name, value in changes.items())
        require_settings(with_changes(config.written, wanted))
        change_settings(config, wanted, f"Set {', '.join(changes)} there yourself.")


def _checked(name: str, value: Value, config: Config) -> tuple[Key, Any]:
    if billing := re.fullmatch(r"agents\.(.+)\.billing", name):
        return ("agents", named(catalogue(config), billing[1]).id, "billing"), value
    if not (found := [known for known in _NAMES if name.replace("-", "_") in (known, known.rpartition(".")[2])]):
        raise usage(f"{name} is not a setting of the policy.", f"They are: {', '.join(_NAMES)}, agents.ID.billing.")
    key = tuple(found[0].split("."))
    if isinstance(value, tuple):
        return key, list(dict.fromkeys(named(catalogue(config), id).id for id in value))
    if isinstance(value, str) and key == ("default_agent",):
        return key, named(catalogue(config), value).id
    return key, int(value) if isinstance(value, float) and value.is_integer() else value
