"""The real program, in a real terminal, hands that to the official `claude`."""

import json

import pytest

from tests.support import real_agents
from tests.support.own_interface import install_claude
from tests.support.scripted_model import Step
from tests.support.tmux import tmux
from tests.support.world import wait_until

BANNER = "Claude Code v2"


@pytest.mark.thorough
def test_one_conversation_goes_on_in_both_interfaces(world, model):
    install_claude(world, model)
    own_hook = {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {world.root}/hooked"}]}]}
    (world.home / ".claude").mkdir()
    (world.home / ".claude/settings.json").write_text(json.dumps({"hooks": own_hook}))
    world.config.write_text('default_agent = "claude"')
    # The welcome screen would start every agent that it finds.
    world.env["SPLASHDECK_PATH"] = f"{world.bin}:{real_agents.TOOLS / 'node/bin'}"
    (world.bin / "claude-agent-acp").symlink_to(real_agents.MODULES / ".bin/claude-agent-acp")
    world.daemon()

    def ask(question, answer):
        """All that the model was sent with it."""
        terminal.enter(f"{question} {(marker := model.add([Step(text=answer)]))}")
        terminal.sees(answer)
        return "".join(body for request in model.requests if marker in (body := json.dumps(request.body)))

    def session():
        [only] = world.call("sessions/list")
        return only

    def hand_over():
        terminal.press("C-t")
        terminal.sees(BANNER)

    def come_back():
        terminal.enter("/exit")
        wait_until(lambda: not session()["lent"])
        terminal.until(lambda: BANNER not in terminal.text and terminal.state == ours)
        terminal.sees("Back from Claude Code")

    with tmux(world, (100, 40)) as terminal:
        before = terminal.state
        terminal.enter("seq 100 160")
        terminal.start()
        terminal.sees("Ctrl+T claude")
        ours = terminal.state

        hand_over()
        come_back()
        terminal.sees("Nothing was added")

        hand_over()
        ask("Count the geese.", "Forty-two honk.")
        terminal.press("C-z")
        terminal.at_prompt()
        world.kill_daemon()
        assert session()["lent"]
        terminal.enter("fg")
        terminal.sees(BANNER)
        come_back()
        assert (world.root / "hooked").exists()

        assert "Forty-two honk." in ask("And the ducks?", "Seven quack.")
        wait_until(lambda: session()["state"] == "idle")
        first = session()["agent_session"]

        hand_over()
        sent = ask("And the swans?", "None hiss.")
        assert ["Forty-two honk." in sent, "Seven quack." in sent] == [True, True]
        terminal.enter("/clear")
        terminal.until(lambda: "None hiss." not in terminal.text)
        ask("And the hens?", "Three cluck.")
        come_back()
        assert session()["history"]["former"] == [first]

        stored = b"".join(file.read_bytes() for file in world.data.root.rglob("*") if file.is_file())
        assert [word for word in ("quack", "geese", "honk", "swans", "cluck") if word.encode() in stored] == ["quack"]
        terminal.enter("/refresh")
        terminal.sees("Three cluck.")

        terminal.press("C-q")
        terminal.until(lambda: "Three cluck." not in terminal.text)
        terminal.press("C-q")
        terminal.at_prompt()
        assert terminal.state == before
        assert "\n".join(map(str, range(100, 161))) in terminal.scrollback
