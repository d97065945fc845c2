"""What a person and an agent are told about a rewind."""

from collections.abc import Iterator, Sequence

from splashdeck.model.rewinds import Point
from splashdeck.model.sessions import Session
from splashdeck.model.transcript import Entry, Message
from splashdeck.model.words import count

_NAMED_TO_AGENT = 50
_NAMED = 5

BRIEF = "The handoff's brief"
WITHOUT_BRIEF = "It will not have the brief. To give it one, hand off from the first session again."


def title(point: Point) -> str:
    return "Undo of a rewind" if point.undo else f"Rewind to before “{point.text}”"


def about_turn(asked: Entry, point: Point) -> tuple[str, ...]:
    if asked.id == point.entry:
        return ()
    if isinstance(asked, Message) and asked.origin == "steer":
        return ("That prompt steered a turn that was under way, so this goes back to the start of that turn.",)
    return ("This goes back to the start of the turn that holds that message.",)


def about_sharing(session: Session, *, shared: bool) -> Iterator[str]:
    if not session.worktree:
        yield "This session works in your own folder, so edits that you or others have made to these files go too."
    elif shared:
        yield "Other sessions share this worktree, so edits that they have made to these files go too."


def about_commits(commits: int) -> str:
    since = f"{count(commits, 'commit')} made since {'stays' if commits == 1 else 'stay'}" if commits else ""
    return f"{since or 'HEAD has moved since, and stays where it is'}. Against that, the files will be uncommitted."


def about_later_edits(names: Sequence[str]) -> str:
    return f"Edited since the rewind: {_some(names, _NAMED)}. Those edits go, and undoing this brings them back."


def about_turns(going: int, coming: int) -> str:
    said = [f"{count(coming, 'turn')} {'comes' if coming == 1 else 'come'} back."] if coming else []
    if going:
        said += [f"{count(going, 'turn')} {'is' if going == 1 else 'are'} set aside, and can still be read."]
    return " ".join(said) or "The same turns stand."


def about_memory(agent: str, point: Point, *, remembers: bool, is_first: bool) -> str:
    if point.undo and remembers:
        return f"{agent} remembers all that it knew before the rewind."
    if is_first:
        return f"{agent} starts afresh."
    if remembers:
        return f"{agent} goes back itself, and remembers all that came before."
    return f"{agent} cannot go back to there, so a fresh session of it is given the conversation so far."


def cut_off(point: Point) -> str:
    return f"{title(point)} has not finished. If it was cut off, undo it to get back what was there."


def done(point: Point, files: int | None, turns: tuple[int, int] | None, forgetful: str | None) -> str:
    """`turns` are those set aside and those brought back. `forgetful` names an agent that is given a recap."""
    what = " and ".join(["the files"] * (files is not None) + ["the conversation"] * (turns is not None))
    head = f"Undid the rewind of {what}" if point.undo else f"Rewound {what} to before “{point.text}”"
    going, coming = turns or (0, 0)
    numbers = ((files, "file", "put back"), (coming, "turn", "brought back"), (going, "turn", "set aside"))
    facts = ", ".join(f"{count(number, noun)} {fate}" for number, noun, fate in numbers if number)
    fresh = f" A fresh session of {forgetful} is given the conversation so far." if forgetful else ""
    return f"{head}{f': {facts}' if facts else ''}.{fresh}"


def for_agent(point: Point, names: Sequence[str] | None, *, talk: bool) -> str:
    """Empty where the files are as the agent remembers them."""
    if names and not talk:
        when = "an earlier rewind" if point.undo else f"the prompt “{point.text}”"
        return f"The user put these files back as they were before {when}. {_read_again(names)}"
    if names is None and (point.files or not point.undo):
        return "The user went back in this conversation and left the files, so they may not be as you last saw them."
    return ""


def for_sharer(names: Sequence[str]) -> str:
    return f"The user changed these files by a rewind in another session. {_read_again(names)}"


def _read_again(names: Sequence[str]) -> str:
    return f"Read them again before you go on: {_some([repr(name) for name in names], _NAMED_TO_AGENT)}"


def _some(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")
