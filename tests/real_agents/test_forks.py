"""What the model is sent after a fork, and after going back, by the adapters that can do both themselves."""

import json
from pathlib import Path

import pytest

from tests.support.scripted_model import Edit, Read, Shell, Step, offered_tools

WORDS = ("heliotrope", "marzipan", "obsidian", "quince")
RED, GREEN = "colour = red", "colour = green"


@pytest.mark.parametrize(("agent", "protocol"), [("claude", 1)])
@pytest.mark.thorough
def test_the_agent_forks_into_a_worktree_and_goes_back_by_itself(world, model, agent, protocol):
    world.use_real_agent(agent, model)
    world.configure(f"[agents.{agent}]\nprotocol = {protocol}")

    def turn(session, word, *actions):
        """The words that the model was sent, and how often it was told of a move."""
        script = model.add([*(Step(call=action) for action in actions), Step(text="Done.")])
        ended = call("sessions/turn", id=session, text=f"Note {word}. {script}", policy={"allow": "all"})
        assert ended["outcome"] == "completed", ended
        bodies = (json.dumps(request.body) for request in reversed(model.requests) if offered_tools(request.body))
        sent = next(body for body in bodies if script in body)
        assert "This is a record of it" not in sent
        return [word for word in WORDS if word in sent], sent.count("You now work in")

    with world.calling() as call:
        parent = call("sessions/create", folder=str(world.repo), agent=agent)["id"]
        call("sessions/connect", id=parent)
        turn(parent, "heliotrope")
        fork = call("sessions/fork", id=parent, worktree=True)["session"]
        assert turn(parent, "marzipan") == (["heliotrope", "marzipan"], 0)
        call("sessions/disconnect", id=parent)

        id, folder = fork["id"], Path(fork["folder"])
        file = folder / "colour.txt"
        work = Read(str(file)), Edit(str(file), RED, GREEN), Shell("pwd > made.txt", escalate=True)
        assert turn(id, "obsidian", *work) == (["heliotrope", "obsidian"], 1)
        assert (file.read_text(), (folder / "made.txt").read_text()) == (f"{GREEN}\n", f"{folder}\n")
        assert world.git("status", "--porcelain") == ""

        plan = call("rewind/preview", id=id)
        parts = {part: plan[part]["id"] for part in ("files", "conversation")}
        call("rewind/apply", id=id, entry=plan["point"]["entry"], **parts)
        assert turn(id, "quince") == (["heliotrope", "quince"], 1)
        assert (file.read_text(), (folder / "made.txt").exists()) == (f"{RED}\n", False)
