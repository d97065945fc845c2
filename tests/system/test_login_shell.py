import shlex
import shutil

import pytest


@pytest.fixture
def hidden(world):
    """An agent and its interpreter in a folder that only the shell's rc file adds to the PATH."""
    folder = world.home / ".nvm/bin"
    world.program("own-runtime", f"exec {shlex.join(world.fake_command)}", folder)
    world.program("own-agent", "#!/usr/bin/env own-runtime\n", folder)
    world.configure('[agents.own]\ncommand = ["own-agent"]')
    del world.env["SPLASHDECK_PATH"]
    # Keep whatever this machine has installed out of the search.
    world.env |= {"PATH": "/usr/bin:/bin", "SHELL": "/bin/bash"}
    return folder


@pytest.mark.parametrize(
    ("shell", "file", "text"),
    [
        (
            "bash",
            ".bashrc",
            'case $- in *i*) ;; *) return;; esac\necho Welcome; read -r name\nPATH="$HOME/.nvm/bin:$PATH"',
        ),
        ("bash", ".bash_profile", 'printf "no newline"; export PATH="$HOME/.nvm/bin:$PATH"'),
        ("fish", ".config/fish/config.fish", "echo Welcome\nset -x PATH $HOME/.nvm/bin $PATH"),
    ],
)
def test_an_agent_known_only_to_the_shell_is_found(world, hidden, shell, file, text):
    world.program(file, text, world.home)
    result = world.cli("exec", "Hello", "--agent", "own", env={"SHELL": shutil.which(shell)})
    assert (result.code, result.out) == (0, "Hello\n"), result.err


def test_a_shell_that_hangs_is_given_up_on_and_asked_once(world, hidden):
    shell = world.program("slow-shell", f"echo asked >> {world.root / 'asked'}; exec sleep 300")
    for _ in range(2):
        assert world.cli("exec", "Hello", env={"SHELL": str(shell)}).code == 0
    assert (world.root / "asked").read_text() == "asked\n"


def test_splashdeck_path_replaces_the_search_and_doctor_shows_it(world, hidden):
    world.program(".bashrc", 'PATH="$HOME/.nvm/bin:$PATH"', world.home)
    only = {"SPLASHDECK_PATH": str(world.bin)}
    assert world.cli("exec", "Hello", "--agent", "own", env=only).code == 3
    assert world.cli("doctor", "--json", env=only).json["search_path"] == [str(world.bin)]


def test_a_relative_path_entry_finds_no_agent_in_the_repository(world, hidden):
    world.program("own-agent", f"exec {shlex.join(world.fake_command)}", world.repo)
    assert world.cli("exec", "Hello", "--agent", "own", env={"PATH": ".::/usr/bin:/bin"}).code == 3
