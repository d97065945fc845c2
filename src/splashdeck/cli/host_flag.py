"""`--host NAME`, which turns a command to another machine wherever it stands on the line."""

from itertools import islice

from splashdeck.model.hosts import require_host_name
from splashdeck.model.problems import usage

FOR_A_HOST = frozenset(
    {
        *("web", "agents", "doctor", "exec", "run", "sessions", "projects", "status", "explain", "diff", "verify"),
        *("apply", "pr", "undo", "resume", "plans", "pick", "cancel", "sandbox", "providers", "models", "extensions"),
        *("memory", "profiles", "policy", "configure"),
    }
)
"""The commands that do all their work through the daemon. Any other is refused, a new one too."""
_HAVE_THEIR_OWN = ("setup", "uninstall")
"""Their `--host` names a program that delegates, such as Claude Code."""
_TAKE_ANY_TEXT = ("--message", "-m", "--title", "--description")


def without_host(arguments: list[str]) -> tuple[str | None, list[str]]:
    """The name, and the other words. Those after `--` are not looked at."""
    if arguments[0] in _HAVE_THEIR_OWN:
        return None, arguments
    names, rest, words = [], [], iter(arguments)
    for word in words:
        if word == "--":
            rest += [word, *words]
        elif word in _TAKE_ANY_TEXT:
            rest += [word, *islice(words, 1)]
        elif word == "--host":
            names.append(next(words, ""))
        elif word.startswith("--host="):
            names.append(word.partition("=")[2])
        else:
            rest.append(word)
    for name in names:
        if not name or name.startswith("-"):
            raise usage("--host needs the name of a host.", "Run: splashdeck hosts list")
        require_host_name(name)
    if len(set(names)) > 1:
        raise usage("--host names more than one host.", "Run the command once for each.")
    return (names[0] if names else None), rest
