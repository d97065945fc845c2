"""Who may choose a run's tools and mode, and for which agent."""

from splashdeck.model.problems import usage
from splashdeck.model.tools import TurnTerms
from splashdeck.services.agents.launching import choose_agent
from splashdeck.services.surroundings import DEPTH_VARIABLE, Surroundings
from splashdeck.system.catalogue import built_in


def takes_terms(agent: str) -> bool:
    """No setting changes this, so none is read."""
    return agent in built_in() and built_in()[agent].takes_terms


def require_terms(terms: TurnTerms, agent: str | None, around: Surroundings) -> None:
    if terms == TurnTerms():
        return
    if not (chosen := choose_agent(agent, around)).takes_terms:
        message = f"{chosen.name} does not take --mode, --unsafe, --tool or --no-tool."
        raise usage(message, "Leave them out, or use --agent builtin.")
    if terms.unsafe and DEPTH_VARIABLE in around.env:
        raise usage("An agent cannot turn the sandbox off.", "Leave out --unsafe, or run it in your own terminal.")
