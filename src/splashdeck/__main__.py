"""The `splashdeck` command."""

import gc
import sys

from splashdeck import __version__


def plain_opening(arguments: list[str]) -> tuple[str, str | None] | None:
    """The folder and the agent of `[PATH] [--agent NAME]`, where those words can mean nothing else."""
    has_path = bool(arguments) and arguments[0].startswith((".", "/", "~"))
    path, rest = (arguments[0], arguments[1:]) if has_path else (".", arguments)
    match rest:
        case []:
            return path, None
        case ["--agent", name] if name[:1].isalnum():
            return path, name
        case _:
            return None


def _run(arguments: list[str]) -> int:
    if arguments == ["--version"]:
        # Before the argument parser is imported, which costs several times the rest.
        print(f"splashdeck {__version__}")
        return 0
    # While modules load, collections take time and find next to nothing. Each way on turns them on again.
    gc.disable()
    if sys.platform == "win32":
        from splashdeck.system.console import prepare_streams

        prepare_streams()
    if (plain := plain_opening(arguments)) is not None:
        # Without the parser too: it would be an eighth of the time to the first screen.
        from pathlib import Path

        from splashdeck.cli.interface import open_interface

        return open_interface(Path(plain[0]), plain[1])
    from splashdeck.cli.app import run

    return run(arguments)


def main() -> None:
    try:
        sys.exit(_run(sys.argv[1:]))
    except KeyboardInterrupt:
        from splashdeck.model.exits import INTERRUPTED

        sys.exit(INTERRUPTED)


if __name__ == "__main__":
    main()
