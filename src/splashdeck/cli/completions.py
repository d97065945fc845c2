"""`splashdeck completions`."""

import contextlib
import sys
from typing import Annotated, Literal

from cyclopts import App, Parameter

from splashdeck.cli.app import build
from splashdeck.cli.host_flag import FOR_A_HOST, without_host
from splashdeck.cli.offers import host_names
from splashdeck.model.problems import DeckError
from splashdeck.system.far import far

# By itself, cyclopts's script for Zsh works only from a file that is named after its function.
_ZSH_END = """
if (( ${+compstate} )); then
  _cyclopts_splashdeck "$@"
else
  compdef _cyclopts_splashdeck splashdeck
fi
"""


def completions(shell: Literal["bash", "zsh", "fish"], /) -> int:
    """Print a script with which your shell completes commands, options, their values and ids.

    Save it where the shell looks, and again after an update:

    - Bash: `~/.local/share/bash-completion/completions/splashdeck`, or a file that `~/.bashrc` sources
    - Zsh: `_splashdeck`, in a folder that is on `fpath` before `compinit` runs
    - Fish: `~/.config/fish/completions/splashdeck.fish`

    Parameters
    ----------
    shell
        The shell that will read it.
    """
    script = _with_host(build(["--help"])).generate_completion(shell=shell) + (_ZSH_END if shell == "zsh" else "")
    # Fish's own test would take the NAME of a leading `--host NAME` for the command.
    script = script.replace("__fish_use_subcommand", "__fish_splashdeck_using_command")
    sys.stdout.buffer.write(script.encode())
    sys.stdout.buffer.flush()
    return 0


def offer(words: list[str]) -> int:
    """Answers the script's call for the last of these words."""
    with contextlib.suppress(DeckError, IndexError):
        far.name = without_host(words[:-1])[0]
    _with_host(build(["--help"] if not words or words[0].startswith("-") else words))(["__complete", *words])
    return 0


def _with_host(app: App) -> App:
    """The parser is otherwise never shown that option."""

    def launcher(
        *, host: Annotated[str | None, Parameter(help="Do it on this machine of yours.", completer=host_names)] = None
    ) -> None:
        pass

    app.meta.default(launcher)
    for name in set(app) - FOR_A_HOST:
        # Such a command inherits no option.
        app[name].parse_mode = "strict"
    return app
