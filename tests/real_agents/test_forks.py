"""What the model is sent after a fork, and after going back, by the adapters that can do both themselves."""

import json
import os
from pathlib import Path

import pytest

from tests.support.scripted_model import Shell, Step, offered_tools

WORDS = ("heliotrope", "marzipan", "obsidian", "quince")


@pytest.mark.parametrize("agent", os.environ.get("AGENTS", "claude codex-acp").split())
def test_the_agent_forks_into_a_worktree_and_goes_back_by_itself(world, model, agent):
    world.use_real_agent(agent, model)
    world.configure(f"[agents.{agent}]\nprotocol = {os.environ.get('PROTOCOL', 1)}")

    def turn(session, word, *steps):
        """What the model was sent."""
        text, known = f"Note {word}. {model.add([*steps, Step(text='Done.')])}", len(model.requests)
        ended = call("sessions/turn", id=session, text=text, policy={"allow": "all"})
        assert ended["outcome"] == "completed", ended
        return json.dumps([request.body for request in model.requests[known:] if offered_tools(request.body)][-1])

    def recalled(sent):
        return [word for word in WORDS if word in sent], "This is a record of it" in sent

    with world.calling() as call:
        parent = call("sessions/create", folder=str(world.repo), agent=agent)["id"]
        call("sessions/connect", id=parent)
        turn(parent, "heliotrope")
        forked = call("sessions/fork", id=parent, worktree=True)
        fork, folder = forked["session"]["id"], Path(forked["session"]["folder"])
        print(forked["notices"])
        turn(parent, "marzipan")
        call("sessions/disconnect", id=parent)

        call("sessions/connect", id=fork)
        sent = turn(fork, "obsidian", Step(call=Shell("pwd > made.txt", escalate=True)))
        print(
            recalled(sent),
            [e for e in world.show(fork)["entries"] if e["type"] != "tool"],
            world.show(fork)["memory"],
            world.show(parent)["memory"],
        )
        assert ((folder / "made.txt").read_text(), (world.repo / "made.txt").exists()) == (f"{folder}\n", False)
        assert recalled(sent) == (["heliotrope", "obsidian"], False)
        assert f"You now work in {folder}" in sent
