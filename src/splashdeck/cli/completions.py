"""`splashdeck completions`."""

import sys
from typing import Literal

from splashdeck.cli.app import build

# By itself, cyclopts's script for Zsh works only from a file that is named after its function.
_ZSH_END = """
if (( ${+compstate} )); then
  _cyclopts_splashdeck "$@"
else
  compdef _cyclopts_splashdeck splashdeck
fi
"""


def completions(shell: Literal["bash", "zsh", "fish"], /) -> int:
    """Print a script with which your shell completes commands, options and their values.

    Save it where the shell looks, and again after an update:

    - Bash: `~/.local/share/bash-completion/completions/splashdeck`, or a file that `~/.bashrc` sources
    - Zsh: `_splashdeck`, in a folder that is on `fpath` before `compinit` runs
    - Fish: `~/.config/fish/completions/splashdeck.fish`

    Parameters
    ----------
    shell
        The shell that will read it.
    """
    script = build(["--help"]).generate_completion(shell=shell) + (_ZSH_END if shell == "zsh" else "")
    sys.stdout.buffer.write(script.encode())
    sys.stdout.buffer.flush()
    return 0
