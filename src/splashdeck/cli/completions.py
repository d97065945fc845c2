"""`splashdeck completions`."""

import sys
from typing import Literal

from splashdeck.cli.app import build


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
    sys.stdout.buffer.write(build(["--help"]).generate_completion(shell=shell).encode())
    sys.stdout.buffer.flush()
    return 0
