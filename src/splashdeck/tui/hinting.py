"""The core words a way out for the command line. Where this interface has a key or a command for it, that is named."""

import re

from splashdeck.system.far import with_host

_RUN = r"\b[Rr]un:? splashdeck "
_TASK_KEYS = {
    "apply {} --resolve": "b",
    "(?:apply|undo) {} --no-verify": "h",
    "apply {}(?: --accept-suspect)?": "a",
    "undo {}": "u",
    "resume {}": "r",
    "verify {}": "v",
    "diff {}": "d",
}
"""Those of a task's view."""
_WAYS = {
    r"verify \w+ --verify CMD": "use /verify CMD in its session",
    r"(?:status|explain) (\w+)": r"open /task \1",
    r"cancel \w+": "stop it with Esc in its session",
    r"exec --resume \w+ PROMPT": "send a prompt in its session",
    r"sessions handoff \w+ .*": "use /handoff, which also offers a resume",
    r"sessions restore \w+": "press Ctrl+R in its session",
    r"sessions rewind \w+": "use /rewind",
    r"sessions (?:list|history)": "use /resume",
    r"plans (approve|revise) \w+.*": r"use /\1 in its design session",
    r"plans show (\w+)": r"open /plans \1",
    r"plans list": "open /plans all",
    r"status": "open /tasks",
}
_PHRASES = {
    r"Try again, or go on without its memory: .*": "Ctrl+R tries again, and then offers to go on without its memory.",
    r"Raise (--timeout|--max-tokens|--max-cost)\.": r"Raise that limit, under More in /run or with \1.",
    r"Give another with --message\.": "E edits it in the preview.",
    r"give `splashdeck run` several --agent flags": "add an attempt under Agents in /run",
}


def hint_here(hint: str, task: str = "", keys: str = "") -> str:
    """`keys` are those that the view of `task` offers, if that is on screen."""
    for command, key in _TASK_KEYS.items():
        if key in keys:
            hint = _reworded(hint, command.format(task), f"press {key.upper()}")
        hint = _reworded(hint, command.format(r"(\w+)"), rf"press {key.upper()} in /task \1")
    for command, way in _WAYS.items():
        hint = _reworded(hint, command, way)
    for phrase, words in _PHRASES.items():
        hint = re.sub(phrase, words, hint)
    return with_host(hint, sure=True)


def _reworded(hint: str, command: str, way: str) -> str:
    def words(found: re.Match[str]) -> str:
        text = found.expand(way)
        return f"{text[0].upper() if found[0][0] == 'R' else text[0]}{text[1:]}."

    return re.sub(f"{_RUN}{command}$", words, hint, flags=re.MULTILINE)
