"""Every key, listed once. F1 draws this table, and the application binds the keys that name an action."""

from collections.abc import Mapping
from typing import NamedTuple


class Key(NamedTuple):
    keys: str
    """In Textual's spelling, with commas between."""
    summary: str
    action: str = ""
    """The application's action. Empty for a key that a widget binds."""


KEYS: dict[str, tuple[Key, ...]] = {
    "Anywhere": (
        Key("f1", "Show or hide this help", "help"),
        Key("ctrl+s", "Switch among running sessions", "slash('sessions')"),
        Key("ctrl+n", "Open the next session that needs you", "next"),
        Key("ctrl+f", "Search all sessions", "slash('search')"),
        Key("ctrl+r", "Reconnect the agent or the daemon; recheck agents", "reconnect"),
        Key("ctrl+z", "Suspend; fg resumes", "suspend_process"),
        Key("ctrl+q,ctrl+c", "Back to the welcome screen; from there, quit", "leave"),
    ),
    "On the welcome screen": (
        Key("enter,1-9", "Start a session with the agent, or open the session"),
        Key("w", "Start a session in a new worktree"),
        Key("p", "Start a design session, which leads to a plan"),
        Key("d", "Dismiss what needs you"),
        Key("slash", "Choose a command"),
    ),
    "In a session": (
        Key("escape", "Interrupt the turn, or close an overlay"),
        Key("pageup,pagedown", "Scroll the conversation"),
        Key("ctrl+l", "Jump to the latest output"),
        Key("ctrl+o", "Show or hide the outline"),
        Key("f2", "Copy the last answer; a drag copies any text", "slash('copy')"),
        Key("ctrl+t", "Go on in the agent's own interface", "native"),
    ),
    "In the outline": (
        Key("up,down,home,end", "Move among entries and headings"),
        Key("left,right", "Move among prompts"),
        Key("space", "Unfold or fold; so does a click"),
        Key("enter", "Go there"),
        Key("c", "Copy the entry"),
    ),
    "Writing": (
        Key("enter", "Send; while the agent works, queue"),
        Key("shift+enter,ctrl+j", "Begin a new line"),
        Key("alt+enter,ctrl+enter", "Steer the turn, or else interrupt it and send"),
        Key("ctrl+shift+enter", "Interrupt the turn, and send"),
        Key("up,down", "Walk through earlier prompts"),
        Key("slash", "A command; //name is always the agent's own"),
        Key("at", "Mention a file"),
        Key("tab", "Complete, or go to a request and back"),
        Key("ctrl+p", "Attach the images named by path, or leave them out"),
        Key("ctrl+g", "Write in $VISUAL or $EDITOR"),
        Key("ctrl+slash", "Undo"),
    ),
    "In a request": (
        Key("a", "Accept once"),
        Key("s", "Accept for the session, or as the agent's label says"),
        Key("d", "Decline"),
        Key("c", "Cancel the turn"),
        Key("1-9", "Pick one of the agent's choices"),
        Key("up,down,space,home,end", "Scroll"),
        Key("v", "Make a long request larger, or smaller"),
    ),
    "In a diff": (
        Key("n,p,right,left", "Next and previous file"),
        Key("f", "Find a file"),
        Key("s", "Change the scope: branch, last turn, uncommitted"),
        Key("w", "Load all of a diff that is cut short"),
    ),
    "In a task or a race, as its last line offers": (
        Key("v,a,u", "Verify, apply, undo the landing"),
        Key("x,r", "Cancel; resume, or restore its session"),
        Key("n", "Resume, and do not land it as was asked before"),
        Key("b,h", "After a refusal: send it back to the agent, skip the hooks"),
        Key("d,s,w", "The diff, the story, the whole output"),
        Key("o,g,p", "Open its session, go to its race or plan, pick it"),
    ),
    "In a plan, as its last line offers": (
        Key("a,r,c", "Approve, revise, have it critiqued"),
        Key("e,z,s", "Edit it in $VISUAL or $EDITOR, discard the edit, save it"),
        Key("d,p,n", "What changed; the previous and the next revision"),
        Key("enter,w,p", "Once it runs: a task, the whole, what was planned"),
    ),
}  # fmt: skip

_NAMES = {"escape": "Esc", "pageup": "PageUp", "pagedown": "PageDown", "question_mark": "?", "slash": "/", "at": "@"}


def spelled(keys: str) -> str:
    """As a person writes them: `ctrl+q,escape` is `Ctrl+Q, Esc`."""
    return ", ".join("+".join(_NAMES.get(part, part.title()) for part in key.split("+")) for key in keys.split(","))


def hints(actions: Mapping[str, str]) -> str:
    """A line of keys, from a label for each."""
    return " · ".join(f"{spelled(key)} {label}" for key, label in actions.items())
