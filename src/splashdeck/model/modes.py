"""Which mode an agent with a sandbox of its own is in. Inside that sandbox it asks nobody, so no policy would hold."""

from splashdeck.model.agents import Agent
from splashdeck.model.permissions import Policy


def standing_mode(agent: Agent, picked: str | None, shown: str | None, *, wary: bool) -> str | None:
    """The session's own, for an agent with a `usual_mode`.

    One that was last `shown` as asking goes on asking, and a `wary` one, a worker's or a reviewer's, begins so.
    """
    if agent.usual_mode is None:
        return None
    if picked in agent.modes:
        return picked
    # A mode that the agent no longer has is not guessed at.
    asks = wary or shown in agent.asking_modes or shown not in (None, *agent.modes)
    return agent.mode or (agent.asking_modes[0] if asks else agent.usual_mode)


def turn_mode(agent: Agent, policy: Policy, picked: str | None, *, confined: bool) -> str | None:
    """The mode that a turn needs. None if the session's own will do."""
    policy = policy.for_process(confined=confined)
    if agent.usual_mode and policy.allow == "none" and (policy.strict or not policy.ask):
        # In a mode that asks, earlier grants would let it write.
        own = picked or agent.mode or agent.usual_mode
        return own if own == agent.read_only_mode else agent.asking_modes[0]
    if picked or agent.mode:
        return None
    if confined and agent.sandboxed_mode:
        # Its own sandbox is off only for a turn in which ours holds and everything is granted.
        return agent.sandboxed_mode if policy.allow == "all" else agent.asking_modes[0]
    # A sandbox that lets it write would let commands write too, and also in the temporary folder.
    return agent.asking_modes[0] if agent.usual_mode and policy.allow == "edit" else None
