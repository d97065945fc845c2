"""What a shell command is made of. This decides when to ask; only the sandbox contains."""

import re
import shlex
from collections.abc import Iterator
from pathlib import PurePosixPath

_WORD = r"""(?>(?:[\w@%+=:,./*?~^\[\]-]|'[^']*'|"[^"$`\\!]*")+)"""
_HARMLESS_REDIRECTION = r"(?:2>&1|[12&]?> ?/dev/null)(?=[ \t\n;|&]|\Z)"
_TOKEN = re.compile(rf"[ \t]*+(?:{_HARMLESS_REDIRECTION}|(?P<word>{_WORD})|(?P<end>&&|\|\||[;|\n]|\Z))")
_FAMILIES = """
    ls, cat, head, tail, wc, grep, pwd, echo, cd, diff, git status, git diff, git log, git show, git blame,
    pytest, python -m pytest, python3 -m pytest, uv run pytest, python -m unittest, python3 -m unittest, mypy,
    ruff check, npm test, pnpm test, yarn test, bun test, tsc, cargo test, cargo build, cargo check, cargo clippy,
    go test, go build, go vet
"""
"""A grant for one of these covers any further arguments."""

_STARTERS = {
    "env",
    "command",
    "exec",
    "time",
    "nice",
    "nohup",
    "timeout",
    "xargs",
    "then",
    "do",
    "else",
    "if",
    "!",
    "{",
}
_CACHES = {"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"}
_SHELLS = {"sh", "bash", "zsh", "dash", "eval"}
_ELEVATING = {"sudo", "doas", "su", "pkexec"}
_ERASING = {"shred", "truncate", "dd", "mkfs", "wipefs", "rimraf"}
_GIT = re.compile(
    r"(clean|restore)\b|reset .*--(hard|merge)|(checkout|switch) (.* )?(--|\.|-f|--force|--discard-changes)( |$)"
    r"|stash (drop|clear)|branch .*-D|push (.* )?(-f|--force|--delete|[+:])|worktree remove|rm (.* )?-\w*[fr]"
)


def subjects(command: str) -> list[str]:
    """What must be granted for it to run: each of its parts, or else all of it, to the letter."""
    parts: list[list[str]] = [[]]
    place = 0
    while place < len(command):
        # Anything that expands, substitutes, redirects, comments or runs on in the background is no plain part.
        if not (token := _TOKEN.match(command, place)):
            return [exactly(command)]
        place = token.end()
        if token["word"]:
            parts[-1].append(token["word"])
        elif token["end"]:
            parts.append([])
    return list(dict.fromkeys(_subject(words) for words in parts if words)) or [exactly(command)]


def exactly(command: str) -> str:
    return command.strip(" \t\n")


def _subject(words: list[str]) -> str:
    for family in map(str.split, _FAMILIES.split(",")):
        if words[: len(family)] == family and not any("--output" in word for word in words):
            return f"{' '.join(family)} …"
    return " ".join(words)


def danger(command: str, depth: int = 0) -> str | None:
    """Why it should be asked about even in the sandbox, where it can still wipe out work that was never committed."""
    for program, *rest in _simple_commands(command):
        name, flags = PurePosixPath(program).name, [word for word in rest if word.startswith("-")]
        operands = [word for word in rest if not word.startswith("-")]
        if name in _ELEVATING:
            return "It asks for root's rights"
        if name in _SHELLS and depth < 3 and (why := danger("\n".join(operands), depth + 1)):
            return why
        if name == "rm" and not (operands and all(PurePosixPath(word).name in _CACHES for word in operands)):
            is_recursive = any(re.fullmatch(r"-(?=.*[rR])[a-zA-Z]+|--r\w*", flag) for flag in flags)
            if is_recursive or not operands or any(re.search(r"[*?$]", word) for word in operands):
                return "It deletes files"
        if name in _ERASING or (name in ("find", "rsync") and any(re.match(r"--?delete|rm$", word) for word in rest)):
            return "It deletes files"
        if name == "git":
            while rest and rest[0].startswith("-"):
                del rest[: 2 if rest[0] in ("-C", "-c") else 1]
            if _GIT.match(" ".join(rest)):
                return "It can discard work"
    return None


def _simple_commands(command: str) -> Iterator[list[str]]:
    """Roughly: what cannot be parsed is taken apart at every space."""
    command = command.replace("\\\n", "")
    lexer = shlex.shlex(command, posix=True, punctuation_chars=";&|()`\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    try:
        tokens = list(lexer)
    except ValueError:
        tokens = re.findall(r"""[;&|()`\n]|[^\s;&|()`'"]+""", command)
    words: list[str] = []
    for token in (*tokens, ";"):
        if token and not token.strip(";&|()`\n"):
            if words:
                yield words
            words = []
        elif words or not (token in _STARTERS or re.match(r"\w+=|-|\d", token)):
            words.append(token)
