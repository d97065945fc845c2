"""The agents that Splashdeck knows by itself, before any setting of the user's."""

import functools
import tomllib
from pathlib import Path

import msgspec

from splashdeck.model.agents import BUILTIN, Agent
from splashdeck.system.program import PYTHON


@functools.cache
def built_in() -> dict[str, Agent]:
    tables = tomllib.loads(Path(__file__).with_name("catalogue.toml").read_text(encoding="utf-8"))
    # Neither the project's modules nor the PYTHONPATH meant for them may stand in for ours.
    tables[BUILTIN]["command"] = (*PYTHON, "-E", "-m", "splashdeck.agent")
    return {id: msgspec.convert({"id": id, **table}, Agent) for id, table in tables.items()}
