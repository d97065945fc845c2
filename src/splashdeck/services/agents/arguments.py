"""Saves an agent's launch arguments in the user's `config.toml`, and changes nothing else there. It blocks."""

import re
from collections.abc import Sequence
from pathlib import Path

from splashdeck.model.problems import usage
from splashdeck.services.agents.catalogue import catalogue, named
from splashdeck.system.catalogue import built_in
from splashdeck.system.concealing import concealed
from splashdeck.system.config import Config, Key
from splashdeck.system.config_changes import change_settings
from splashdeck.system.config_edits import editing
from splashdeck.system.redaction import MASK, Redactor

MAX_ARGUMENTS = 100
MAX_LENGTH = 4096


def save_arguments(path: Path, id: str, given: Sequence[str | int], seen: Sequence[str], redactor: Redactor) -> None:
    """A number in `given` stands for the present argument in that place. `seen` is how those were shown."""
    with editing:
        config = Config(path)
        agent = named(catalogue(config), id)
        if agent.ours:
            raise usage("The built-in agent takes no launch arguments.", "Its settings are under [builtin].")
        command = (agent.command[0], *_resolved(given, seen, agent.command[1:], redactor))
        if command == agent.command:
            return
        # Without the key, the entry follows the catalogue again.
        is_usual = agent.id in built_in() and command == built_in()[agent.id].command
        change: dict[Key, object] = {("agents", agent.id, "command"): None if is_usual else list(command)}
        change_settings(config, change, f"Set command under [agents.{agent.id}] yourself.")


def _resolved(given: Sequence[str | int], seen: Sequence[str], old: Sequence[str], redactor: Redactor) -> list[str]:
    if tuple(seen) != redactor.record(concealed(old)) or any(type(w) is int and not 0 <= w < len(old) for w in given):
        raise usage("The arguments were changed elsewhere since they were shown.", "Reload the page, and edit again.")
    typed = [word for word in given if isinstance(word, str)]
    if len(given) > MAX_ARGUMENTS or any(len(word) > MAX_LENGTH for word in typed):
        raise usage(f"At most {MAX_ARGUMENTS} arguments of {MAX_LENGTH} characters each can be saved.")
    if any(MASK in word for word in typed):
        raise usage(f"An argument has {MASK} in it, in place of a secret.", "Type all of it, or leave it as it was.")
    if any(re.search(r"[\x00-\x1f\x7f]", word) for word in typed):
        raise usage("An argument has a line break, a tab or another control character in it.", "Take that out.")
    words = [word if isinstance(word, str) else old[word] for word in given]
    for word, shown in zip(given, redactor.record(concealed(words)), strict=True):
        if isinstance(word, int) and MASK in seen[word] and shown not in (seen[word], MASK):
            raise usage("A hidden value has lost the option before it.", "Remove the value too, or type it again.")
    return words
