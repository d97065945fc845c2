"""A bug of ours costs the user as little as it can."""

import sys

from splashdeck.tui.browse import about
from tests.support.steps import say
from tests.support.tmux import tmux
from tests.support.world import is_alive, wait_until
from tests.tui.pilot import deck

BROKEN = """
import os, sys
from splashdeck.system.paths import DataFolder
from splashdeck.tui.launch import launch
from splashdeck.tui.session.screen import SessionScreen
from pathlib import Path

def broken(screen):
    key = os.environ["MY_KEY"]
    raise LookupError("in a handler")

SessionScreen.action_latest = broken
data = DataFolder(Path(os.environ["SPLASHDECK_DATA_DIR"]))
print("Status", launch(data, os.getcwd(), "fake", resume=None, worktree=False, no_history=False))
"""


async def test_a_command_or_a_listener_that_raises_leaves_the_rest_working(world, monkeypatch):
    async def broken(app, argument):
        raise KeyError

    def once(event):
        shown.app.link.listeners.remove(once)
        raise IndexError

    monkeypatch.setattr(about, "history", broken)
    world.play(say("Still here"))
    async with deck(world) as shown:
        await shown.send("/history")
        await shown.sees("Something went wrong (KeyError).", "New session")
        assert "New session" in shown.text.split("\n")[2]
        changes = []
        shown.app.link.on_change.append(lambda: changes.append(shown.app.link.problem))
        shown.app.link.listeners.insert(0, once)
        await shown.send("Go")
        await shown.sees("Still here", "(IndexError)")
        assert (changes, [type(fault) for fault in shown.app.faults]) == ([], [KeyError, IndexError])
        shown.app.faults.clear()
        # A message takes rows of its own, and gives them back.
        for end in (shown.app.messages.clear, lambda: shown.app.messages.add("Brief", is_error=False, seconds=0.2)):
            end()
            await shown.pilot.pause(0.1)
            await shown.until(lambda: shown.text.startswith(" Go "))


def test_a_crash_prints_the_draft_and_no_variable(world):
    (world.root / "broken.py").write_text(BROKEN)
    world.env["MY_KEY"] = "heliotrope"
    world.daemon()
    with tmux(world) as terminal:
        before = terminal.state
        terminal.enter(f"{sys.executable} ../broken.py")
        terminal.sees("Message fake")
        terminal.type("Half a thought")
        terminal.sees("Half a thought")
        terminal.press("C-l")
        terminal.sees("LookupError: in a handler", "This was not sent:\nHalf a thought", "Status 1")
        assert (b"heliotrope" in terminal.written, terminal.state) == (False, before)


def test_a_draft_is_kept_with_its_session_when_the_terminal_hangs_up(world):
    world.daemon()
    with tmux(world) as terminal:
        terminal.run("new-window", "-d", "sleep 600")  # so that the server outlasts the pane
        terminal.start("--agent", "fake")
        terminal.sees("Message fake")
        terminal.type("Half a thought")
        terminal.sees("Half a thought")
        [interface] = terminal.programs
        terminal.run("kill-pane")
        wait_until(lambda: not is_alive(interface.pid))
    [session] = world.call("sessions/list")
    assert session["draft"] == "Half a thought"
