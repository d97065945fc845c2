"""Every command of the API under one name, as in `api.SendPrompt`."""

from types import SimpleNamespace

from splashdeck.api.commands import all_commands

api = SimpleNamespace(**{command.__name__: command for command in all_commands().values()})
