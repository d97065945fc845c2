"""What the word at the cursor asks to have completed, and the choices for it."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from rich.cells import cell_len
from rich.text import Text

from splashdeck.model.controls import SlashCommand
from splashdeck.tui.slash import COMMANDS
from splashdeck.tui.text import line

ROWS = 6
_REACH = 1000
_MENTION = re.compile(r'(?<![^\s(])@(?:"([^"]*)|([^\s"]*))$')


class Word(NamedTuple):
    kind: Literal["command", "file"]
    query: str
    start: int
    end: int


class Suggestion(NamedTuple):
    insert: str
    label: str
    note: str = ""
    runs: bool = False
    """It is whole as it stands, so Enter need not stop at completing it."""


def word_at(text: str, column: int, *, first_line: bool) -> Word | None:
    before = text[max(column - _REACH, 0) : column]
    end = column + len(re.split(r"\s", text[column : column + _REACH], maxsplit=1)[0])
    if first_line and len(before) == column and re.fullmatch(r"//?[^\s/]*", before):
        return Word("command", before, 0, end)
    if mention := _MENTION.search(before):
        return Word("file", mention[1] or mention[2] or "", column - len(mention[0]), end)
    return None


def file_suggestion(path: str) -> Suggestion:
    """A path is quoted unless it is plainly one word, with no end that could be taken for punctuation."""
    bare = re.fullmatch(r"[\w./+-]*[\w/]", path)
    return Suggestion(f"@{path if bare else json.dumps(path, ensure_ascii=not path.isprintable())}", path)


def commands_like(typed: str, agents: Iterable[SlashCommand], agent_name: str) -> list[Suggestion]:
    """The nearer to its start a name holds the query, the better. `//` is for the agent's commands alone."""
    query, only_agents = typed.lstrip("/").lower(), typed.startswith("//")
    found = [
        Suggestion(f"/{ours.name}", f"/{ours.name} {ours.hint}", ours.summary, runs=ours.hint[:1] in ("", "["))
        for ours in (() if only_agents else COMMANDS.values())
    ]
    for theirs in agents:
        name = f"//{theirs.name}" if only_agents or theirs.name in COMMANDS else f"/{theirs.name}"
        found.append(Suggestion(name, f"{name} {theirs.hint}", f"{agent_name}: {theirs.description}".rstrip(": ")))

    def place(suggestion: Suggestion) -> int:
        return suggestion.insert.lstrip("/").lower().find(query)

    # A name that merely holds the query is too loose a match to run unseen.
    matches = (one._replace(runs=one.insert == typed or (one.runs and bool(query) and not place(one))) for one in found)
    return sorted((one for one in matches if place(one) >= 0), key=lambda one: (one.insert != typed, place(one)))


def draw_suggestions(suggestions: Sequence[Suggestion], chosen: int, width: int) -> list[Text]:
    top = min(max(chosen - ROWS // 2, 0), max(len(suggestions) - ROWS, 0))
    shown = suggestions[top : top + ROWS]
    column = min(max(cell_len(one.label) for one in shown), width // 3)
    rows = []
    for at, suggestion in enumerate(shown, top):
        label = line(suggestion.label, "bold cyan" if at == chosen else "")
        if suggestion.note:
            label.truncate(max(column, cell_len(suggestion.insert)), overflow="ellipsis", pad=True)
        elif (over := label.cell_len - width + 3) > 0:
            label = Text.assemble("…", label[over:])
        rows.append(Text.assemble("▸ " if at == chosen else "  ", label, "  ", line(suggestion.note, "dim")))
    return [*rows, Text(f"  {chosen + 1}/{len(suggestions)} · ↑↓ choose · Tab completes · Esc closes", "dim")]
