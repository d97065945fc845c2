"""Writes the reference parts of docs/cli.md and docs/keys.md. With --check, fails if either is out of date."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from cyclopts import App
from cyclopts.argument import Argument
from cyclopts.group_extractors import groups_from_app
from cyclopts.help.help import docstring_parse

from splashdeck.cli.app import build
from splashdeck.tui.keys import KEYS, spelled
from splashdeck.tui.slash import COMMANDS

ROOT = Path(__file__).resolve().parent.parent
MARK = "<!-- scripts/generate_docs.py writes all that follows. Change the source, and run it. -->\n"
CLI = build(["--help"])
_ARROWS = {"ArrowUp": "Up", "ArrowDown": "Down", "ArrowLeft": "Left", "ArrowRight": "Right"}
_MAC = {"Meta": "Cmd", "Alt": "Option"}


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in row) + " |" for row in rows]
    return "\n".join([f"| {' | '.join(headings)} |", "|---" * len(headings) + "|", *lines]) if lines else ""


def groups(app: App) -> Iterator[tuple[str, list[tuple[str, App]]]]:
    """In the order of --help."""
    found = groups_from_app(app, resolve_lazy=True)
    for group, commands in sorted(found, key=lambda one: _place(one[0].sort_key, one[0].name)):
        shown = [(one.names[0], one.app) for one in commands if one.app.show and not one.names[0].startswith("-")]
        if shown and group.show:
            yield group.name, sorted(shown, key=lambda one: _place(one[1].sort_key, one[0]))


def _place(key: object, name: str) -> tuple[list[int], str]:
    return [int(number) for number in re.findall(r"\d+", str(key))], name


def label(argument: Argument) -> str:
    is_positional = argument.is_positional_only() or argument.is_var_positional()
    if is_positional:
        return argument.name + "..." * argument.token_count()[1]
    if argument.is_flag():
        return ", ".join(argument.names)
    kinds = {"Path": "PATH", "int": "N", "float": "NUMBER"}
    kind = next((word for name, word in kinds.items() if re.search(rf"\b{name}\b", str(argument.hint))), "TEXT")
    return f"{', '.join(argument.names)} {'|'.join(argument.get_choices() or ()) or argument.parameter.metavar or kind}"


def section(words: str, app: App) -> Iterator[str]:
    """A command, and then those below it."""
    help, is_root = docstring_parse(app.help, "markdown"), app is CLI
    found = (
        app.assemble_argument_collection(default_parameter=CLI.default_parameter, parse_docstring=True)
        if app.default_command
        else ()
    )
    arguments = [one for one in found if one.show and one.parse]
    if bare := [one.name for one in arguments if not one.parameter.help]:
        sys.exit(f"`{words}` has no help for {', '.join(bare)}.")
    yield f"### {words}"
    yield "Open the terminal interface." if is_root else help.short_description or ""
    yield help.long_description or ""
    if app.default_command:
        uses = [
            label(one) if one.required else f"[{label(one)}]"
            for one in arguments
            if one.required or not one.name.startswith("-")
        ]
        rows = [one for one in arguments if one.name != "--json" or is_root]
        options = ["[OPTIONS]"] * any(one.name.startswith("-") and not one.required for one in rows)
        yield f"```text\n{' '.join([words, *uses, *options, *['[--json]'] * (rows != arguments)])}\n```"
        yield table(("Argument", "Meaning"), [(f"`{label(one)}`", one.parameter.help or "") for one in rows])
    for _, commands in () if is_root else groups(app):
        for name, command in commands:
            yield from section(f"{words} {name}", command)


def cli() -> Iterator[str]:
    yield "## Commands"
    links = {title: [f"[`{name}`](#splashdeck-{name})" for name, _ in commands] for title, commands in groups(CLI)}
    yield table(("For", "Commands"), [(title, ", ".join(names)) for title, names in links.items()])
    yield from section("splashdeck", CLI)
    for _, commands in groups(CLI):
        for name, command in commands:
            yield from section(f"splashdeck {name}", command)


def page_commands() -> list[dict[str, str]]:
    node = shutil.which("node", path=f"{ROOT / '.tools/node/bin'}{os.pathsep}{os.environ['PATH']}") or "node"
    script = "import(process.argv[1]).then((keys) => console.log(JSON.stringify(Object.values(keys.COMMANDS))))"
    source = (ROOT / "web/src/lib/keys/commands.ts").as_uri()
    return list(json.loads(subprocess.check_output([node, "--no-warnings", "--eval", script, source])))


def chord(keys: str, names: dict[str, str]) -> str:
    return "+".join(names.get(part, part) for part in keys.split("+")).replace("`", r"\`")


def keys() -> Iterator[str]:
    commands = page_commands()
    yield "## In the browser"
    rows = [
        (one["title"], chord(one.get("other", ""), _ARROWS), chord(one.get("mac", ""), _ARROWS | _MAC))
        for one in commands
        if one.keys() & {"mac", "other"}
    ]
    yield table(("Command", "Windows, Linux", "Mac"), rows)
    yield "These are in the palette, and have no shortcut until you give them one:"
    yield "\n".join(f"- {one['title']}" for one in commands if not one.keys() & {"mac", "other"})
    yield "## In the terminal"
    for place, listed in KEYS.items():
        yield f"### {place}"
        yield table(("Key", "What it does"), [(spelled(key.keys), key.summary) for key in listed])
    yield "### Slash commands"
    slashes = [(f"`{f'/{one.name} {one.hint}'.strip()}`", one.summary) for one in COMMANDS.values()]
    yield table(("Command", "What it does"), slashes)


def main() -> None:
    for name, parts in {"docs/cli.md": cli(), "docs/keys.md": keys()}.items():
        old = (ROOT / name).read_text(encoding="utf-8")
        new = "\n\n".join([old[: old.index(MARK)] + MARK.strip(), *filter(None, parts)]) + "\n"
        if "--check" not in sys.argv:
            (ROOT / name).write_text(new, encoding="utf-8")
        elif new != old:
            sys.exit(f"{name} is out of date. Run: .venv/bin/python scripts/generate_docs.py")


if __name__ == "__main__":
    main()
