"""The agents that this machine has."""

from splashdeck.api.commands import Command
from splashdeck.model.agents import AgentReport


class ListAgents(Command[tuple[AgentReport, ...]], frozen=True):
    method = "agents/list"
    probe: bool = False
    """Start each installed agent to see whether it answers."""
    only: tuple[str, ...] = ()
    """Agents named here are probed even if `npx` must fetch them first."""
