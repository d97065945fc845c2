"""Every command of the API under one name, as in `api.SendPrompt`, and the problem that one is refused with."""

from types import SimpleNamespace

import pytest

from splashdeck.api.commands import all_commands
from splashdeck.model.problems import DeckError

api = SimpleNamespace(**{command.__name__: command for command in all_commands().values()})


async def problem_of(work):
    with pytest.raises(DeckError) as raised:
        await work
    return raised.value.problem
