"""Lists the product's regular expressions whose time grows faster than their input.

Each is given texts that repeat a part of what it matches. One that is listed is a fault unless its input is short.
"""

import ast
import contextlib
import importlib
import re
import signal
import sys
import time
from pathlib import Path
from re import _parser

SOURCE = Path(__file__).parents[1] / "src"
METHODS = {"match", "fullmatch", "search", "findall", "finditer", "sub", "subn", "split"}
LENGTH = 2000
LETTERS = "a 0\n/-.:A\"'(<[\\é"
END = "\0\n\0"


def uses():
    """Each pattern with its place, and the way in which it is applied."""
    for file in sorted(SOURCE.rglob("*.py")):
        text = file.read_text(encoding="utf-8")
        if not re.search(r"^import re$", text, re.MULTILINE) or {"starter-suite", "probes"} & {*file.parts}:
            continue
        try:
            names = vars(importlib.import_module(".".join(file.relative_to(SOURCE).with_suffix("").parts)))
        except (ImportError, AssertionError):  # for another platform, or of an extra
            continue
        place = file.relative_to(SOURCE / "splashdeck")
        for name, value in names.items():
            methods = set(re.findall(rf"\b{name}\.(\w+)\(", text)) & METHODS
            for pattern in within(value) if name.isupper() else ():
                yield f"{place} {name}", pattern, bool(methods) and methods <= {"match", "fullmatch"}
        for call in ast.walk(ast.parse(text)):
            match call:
                case ast.Call(ast.Attribute(ast.Name("re"), method), [first, *rest], keywords) if method in METHODS:
                    flags = [ast.unparse(one) for one in (*rest, *(keyword.value for keyword in keywords))]
                    with contextlib.suppress(NameError):  # it is made at the time of the call
                        given = [ast.unparse(first), *(one for one in flags if re.fullmatch(r"re\.[A-Zre. |]+", one))]
                        pattern = eval(f"re.compile({', '.join(given)})", names)
                        yield f"{place}:{call.lineno}", pattern, method in ("match", "fullmatch")


def within(value):
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, tuple | list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from within(item)


def pieces(parsed, choice):
    """A text that it matches, roughly, in pieces. `choice` picks among alternatives."""
    for code, value in parsed:
        match code.name:
            case "LITERAL":
                yield chr(value)
            case "ANY" | "NOT_LITERAL" | "IN":
                allowed = [char for char in own_letters(code, value) + LETTERS if allows(code, value, char)] or ["a"]
                yield allowed[choice % len(allowed)]
            case "BRANCH":
                yield from pieces(value[1][choice % len(value[1])], choice)
            case "SUBPATTERN" | "ASSERT":
                yield from pieces(value[-1], choice)
            case "ATOMIC_GROUP":
                yield from pieces(value, choice)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                yield from (*pieces(value[2], choice), "".join(pieces(value[2], choice)) * max(value[0] - 1, 0))


def own_letters(code, value):
    items = value if code.name == "IN" else ()
    return "".join(chr(item[0] if kind.name == "RANGE" else item) for kind, item in items if kind.name[0] in "LR")


def allows(code, value, char):
    return re._compiler.compile(_parser.SubPattern(_parser.State(), [(code, value)])).match(char)


def texts(pattern):
    """A start, and what is repeated after it."""
    found = {("", char) for char in LETTERS}
    for choice in range(3):
        parts = [part for part in pieces(_parser.parse(pattern.pattern, pattern.flags), choice) if part][:60]
        for end in range(1, len(parts) + 1):
            start, last = "".join(parts[:end]), parts[end - 1]
            found |= {("", start), (start, last), (start, "".join(parts[max(end - 2, 0) : end])), (start, " ")}
    return sorted(found)


def seconds(pattern, is_anchored, text):
    given = text.encode() if isinstance(pattern.pattern, bytes) else text
    began = time.thread_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.3)
    with contextlib.suppress(KeyboardInterrupt):
        (pattern.fullmatch if is_anchored else pattern.findall)(given)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.thread_time() - began


def main():
    signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    found = {pattern: (place, is_anchored) for place, pattern, is_anchored in uses()}
    for pattern, (place, is_anchored) in found.items():
        if not place.startswith(tuple(sys.argv[1:]) or ""):
            continue
        for start, part in texts(pattern):
            count = LENGTH // len(part)
            if (short := seconds(pattern, is_anchored, start + part * count + END)) < 0.0008:
                continue
            if (long := seconds(pattern, is_anchored, start + part * count * 4 + END)) > min(10 * short, 0.25):
                print(f"{place}: {start!r} + {part!r} * {4 * count} takes {long:.2f} s", flush=True)
                break
    print(f"Tried {len(found)} patterns.")


if __name__ == "__main__":
    main()
