"""What a Tab offers for an id or a name. No daemon is started or asked, so it works while there is none."""

import os
from typing import TYPE_CHECKING

from splashdeck.system.far import far
from splashdeck.system.paths import DataFolder, config_file

if TYPE_CHECKING:
    from cyclopts.completion import CompletionContext

    from splashdeck.installation.stored import Kind
    from splashdeck.model.settings import Settings

Offers = dict[str, str]
"""Each with its description."""
_MOST = 20


def work_ids(context: "CompletionContext") -> Offers:
    return _newest("tasks", context) | _newest("sessions without a task", context)


def session_ids(context: "CompletionContext") -> Offers:
    return _newest("sessions", context)


def plan_ids(context: "CompletionContext") -> Offers:
    return _newest("plans", context)


def agent_ids(context: "CompletionContext") -> Offers:
    from splashdeck.system.catalogue import built_in

    own = {} if far.name else {id: agent.name or "" for id, agent in _settings().agents.items()}
    return own | {id: agent.name for id, agent in built_in().items()}


def host_names(context: "CompletionContext") -> Offers:
    return {name: host.target for name, host in _settings().hosts.items()}


def _newest(kind: "Kind", context: "CompletionContext") -> Offers:
    """Another machine's are not known here."""
    from splashdeck.installation.stored import newest
    from splashdeck.system.display import one_line

    found = [] if far.name else newest(DataFolder.find(), kind, context.incomplete.lower(), _MOST)
    return {id: one_line(title or "") for id, title in found}


def _settings() -> "Settings":
    from splashdeck.system.config import Config

    return Config(config_file(os.environ)).settings
