"""Windows' rules for finding a program and for giving it arguments. They are pure, so every platform tests them.

A Windows program gets one line, and splits it by itself. Three ways to split matter here: the C library's, cmd.exe's
and that of Git's shell.
"""

import ntpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath
from subprocess import list2cmdline

from splashdeck.model.problems import DeckError, blocked

_BATCH = (".bat", ".cmd")
_STARTABLE = (".com", ".exe", *_BATCH)
_LONGEST_LINE, _LONGEST_BATCH_LINE = 32766, 8191
_PLAIN = re.compile(r"[A-Za-z0-9_./:\\@+-]+")
_UNQUOTABLE = re.compile(r'["%!\x00-\x1f]')
"""Even between quotes, cmd.exe expands % and perhaps !, ends the quotes at ", and ends the line at a line break."""
_SHIM = re.compile(
    r"@ECHO off\nGOTO start\n:find_dp0\nSET dp0=%~dp0\nEXIT /b\n:start\nSETLOCAL\nCALL :find_dp0\n"
    r'(?P<node>\nIF EXIST "%dp0%\\node\.exe" \(\n  SET "_prog=%dp0%\\node\.exe"\n\) ELSE \(\n  SET "_prog=node"\n'
    r"(?:  SET PATHEXT=\S+\n)?\)\n\nendLocal & goto #_undefined_# 2>NUL \|\| title %COMSPEC% & "
    r'(?:set PATHEXT=\S+ & )?"%_prog%" +(?P<options>(?:--[\w=-]+ +)*))?"%dp0%\\(?P<target>[^"%\n]+)" +%\*\n'
)
_NPMS_OWN = re.compile(r':: Created by npm.*\nSET "NP[MX]_CLI_JS=%~dp0\\(?P<target>[^"%\n]+)"\n', re.DOTALL)


@dataclass(frozen=True)
class Shim:
    """What a launcher that npm wrote would start."""

    target: str
    """From the launcher's folder."""
    node_options: tuple[str, ...] | None
    """None if the target is a program of its own."""


def is_full(path: str) -> bool:
    """`\\tools` and `C:tools` are not: they depend on the present drive or folder."""
    return PureWindowsPath(path).is_absolute()


def candidates(name: str, path: str, pathext: str) -> Iterator[str]:
    """The files that a name may mean, best first. A bare name is never one in the present folder."""
    endings = [ending for ending in pathext.lower().split(";") if ending in _STARTABLE] or _STARTABLE
    # npm puts a shell script with no ending beside each of its launchers.
    names = [name] if name.lower().endswith(_STARTABLE) else [name + ending for ending in endings]
    if ntpath.dirname(name):
        yield from filter(is_full, names)
    else:
        for folder in filter(is_full, path.replace('"', "").split(";")):
            yield from (ntpath.join(folder, each) for each in names)


def shells_of_git(git: str, name: str) -> list[str]:
    """Where Git for Windows keeps `sh` or `bash`. The one in `bin` also puts grep, sed and the like on the PATH."""
    layout = re.fullmatch(r"(.+?)\\(?:cmd|(?:usr\\|mingw\d\d\\|ucrt64\\|clangarm64\\)?bin)\\git\.exe", git, re.I)
    return [rf"{layout[1]}\{folder}\{name}.exe" for folder in ("bin", r"usr\bin")] if layout else []


def is_batch(program: str) -> bool:
    # Windows drops dots and spaces from the end of a file's name.
    return program.rstrip(". ").lower().endswith(_BATCH)


def shim_in(script: str) -> Shim | None:
    """None for any other script, and for one that was edited to do more."""
    if found := _SHIM.fullmatch(script):
        return Shim(found["target"], tuple(found["options"].split()) if found["node"] else None)
    return Shim(found["target"], ()) if (found := _NPMS_OWN.match(script)) else None


def program_line(argv: Sequence[str]) -> str:
    return _within(_LONGEST_LINE, argv[0], list2cmdline(argv))


def shell_line(argv: Sequence[str]) -> str:
    """For Git's shell, which would expand `*`, `~` and braces in a bare word, and halve a run of backslashes."""

    def quoted(word: str) -> str:
        # In a word that begins with a drive, nothing could escape a quote.
        lead = "''" if re.match(r"[A-Za-z]:", word) else ""
        return lead + '"' + re.sub(r'(["\\])', r"\\\1", word) + '"'

    return _within(_LONGEST_LINE, argv[0], " ".join((f'"{argv[0]}"', *map(quoted, argv[1:]))))


def batch_line(cmd: str, argv: Sequence[str]) -> str:
    """Runs a .cmd or .bat file through `cmd`, or refuses an argument that could be taken for a command."""
    for place, word in enumerate(argv):
        if found := _UNQUOTABLE.search(word):
            # Not the argument itself, which may be a secret.
            where = f"its argument {place}" if place else "its path"
            raise _refusal(argv[0], f"cmd.exe cannot be given the character {found[0]!r} safely, and {where} has one")
    # Before the closing quote, a backslash would escape it for the program that the script starts.
    words = [word if _PLAIN.fullmatch(word) else '"' + re.sub(r"(\\+)$", r"\1\1", word) + '"' for word in argv[1:]]
    command = " ".join((f'"{argv[0]}"', *words))
    # No AutoRun commands, no delayed expansion, and only the outermost quotes are stripped.
    return _within(_LONGEST_BATCH_LINE, argv[0], f'"{cmd}" /d /e:on /v:off /s /c "{command}"')


def upper_case(env: Mapping[str, str]) -> dict[str, str]:
    """`Path` and `PATH` are one variable, and the later wins."""
    return {name.upper(): value for name, value in env.items()}


def environment_block(env: Mapping[str, str]) -> str:
    variables = sorted(upper_case(env).items())
    if any(not name or "=" in name[1:] or "\0" in name + value for name, value in variables):
        raise OSError(0, "a variable has a name or a value that Windows does not allow")
    return "".join(f"{name}={value}\0" for name, value in variables) + "\0"


def _within(limit: int, program: str, line: str) -> str:
    if "\0" in line:
        raise blocked(f"Cannot start {program}: an argument holds a null character.", "Take it out.")
    if len(line.encode("utf-16-le", "surrogatepass")) > 2 * limit:
        message = (
            f"Cannot start {program}: its command line is longer than the {limit:,} characters that Windows takes."
        )
        raise blocked(message, "Put the long part in a file.")
    return line


def _refusal(script: str, cause: str) -> DeckError:
    return blocked(f"Cannot start {script}: {cause}.", "Name the program that this script starts in its place.")
