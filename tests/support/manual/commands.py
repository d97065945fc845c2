"""The `splashdeck` commands in a page, and what the real argument parser says of one."""

import functools
import itertools
import re
import shlex
from dataclasses import dataclass

import cyclopts

from splashdeck.cli.app import build
from splashdeck.cli.host_flag import FOR_A_HOST, without_host

SHELLS = ("sh", "powershell")
PROGRAMS = ("splashdeck", "scripts/run")
_STANDS_IN = re.compile(r"[A-Z]{1,}[A-Z_]*(?![a-z])|…")


@dataclass(frozen=True)
class Command:
    line: int
    text: str
    arguments: tuple[str, ...]
    variables: dict[str, str]
    code: int = 0
    piped: tuple[str, ...] = ()
    """The command whose output it reads."""
    to_file: str | None = None
    """Where its output goes, if not to the terminal."""


def commands_in(block):
    for joined in re.finditer(r"(?:.*\\\n)*.+", block.text):
        text, line = joined[0].replace("\\\n", " "), block.line + block.text.count("\n", 0, joined.start())
        if not any(program in text for program in PROGRAMS):
            continue
        lexer = shlex.shlex(text, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        parts = [[""]]
        for word in lexer:
            parts.append([word]) if re.fullmatch(r"[|&;<>()]+", word) else parts[-1].append(word)
        expected = re.search(r"#.*exits with (\d+)", text)
        for before, (sign, *words), after in zip([[], *parts], parts, [*parts[1:], [""]], strict=False):
            assigned = list(itertools.takewhile(re.compile(r"\w+=").match, words))
            program, *arguments = words[len(assigned) :] or [""]
            if program in PROGRAMS:
                yield Command(
                    line,
                    text,
                    tuple(arguments),
                    dict(word.split("=", 1) for word in assigned),
                    int(expected[1]) if expected else 0,
                    tuple(before[1:]) if sign == "|" else (),
                    {">": after[-1], ">>": after[-1], "|": "/dev/null"}.get(after[0]),
                )


@functools.cache
def _app(first):
    return build([first] if first else [])


@functools.cache
def names():
    return {name for name in build(["--help"]) if not name.startswith("-")}


def fault_in(arguments, *, whole=True):
    """Unless it must be `whole`, it may lack arguments, and a word in capitals stands for any value."""
    host, arguments = (
        without_host(["box" if word == "NAME" else word for word in arguments]) if arguments else (None, [])
    )
    if host and arguments and arguments[0] in names() - FOR_A_HOST:
        return f"{arguments[0]} takes no --host."
    try:
        _app(arguments[0] if arguments else "").parse_args(arguments, print_error=False, exit_on_error=False)
    except cyclopts.CycloptsError as error:
        stands_in = isinstance(error, cyclopts.CoercionError) and error.token and _STANDS_IN.match(error.token.value)
        if whole or not (stands_in or isinstance(error, cyclopts.MissingArgumentError)):
            return str(error)
    return None


def meant_by(code):
    """The command lines that inline code or a synopsis stands for: one for each choice of `a|b`, with all `[parts]`.

    Prose leaves the program out, so `run --spec` counts too, though `setup = "make"` and `diff a b` do not.
    """
    if not (found := re.fullmatch(r"(splashdeck )?(\S+)(.*)", code)) or not (found[1] or found[2] in names()):
        return []
    words = shlex.split(re.sub(r"\[OPTIONS]|[\[\]]|\.\.\.|(?<=\w)…| [|<>&] .*", "", found[2] + found[3]), comments=True)
    if not found[1] and not (words[1:] and (re.match("--|[A-Z]", words[1]) or len(list(_app(words[0])[words[0]])) > 3)):
        return []
    if words[0] == "COMMAND":
        return []
    words = ["." if word == "PATH" else word for word in words if word != "…"]
    return [list(choice) for choice in itertools.product(*(word.split("|") for word in words))]
