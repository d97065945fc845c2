import pytest

from tests.support.tmux import tmux

STARTS = {
    "bash": ("PS1=$(echo bash)-ready: bash --norc", ". ~/_splashdeck"),
    "zsh": ("PS1=$(echo zsh)-ready: zsh -f", "fpath+=~; autoload -U compinit; compinit -u -D"),
    # Without that folder, Fish would first make completions from every manual page.
    "fish": (
        "mkdir -p ~/.local/share/fish/generated_completions; "
        "fish -N -C 'function fish_prompt; echo (echo fish)-ready:; end'",
        "source ~/_splashdeck",
    ),
}
COMPLETED = {
    "sess": "sessions",
    "service unins": "service uninstall",
    "sandbox grants rev": "sandbox grants revoke",
    "plans approve 3fa2 --hidd": "plans approve 3fa2 --hidden-check",
    "run --tier subs": "run --tier substantial",
    "exec --file col": "exec --file colour.txt",
}


@pytest.mark.parametrize("shell", STARTS)
def test_a_tab_completes_commands_options_choices_and_files_without_starting_the_program(world, shell):
    (world.home / "_splashdeck").write_text(world.cli("completions", shell).out)
    world.program("splashdeck", f"touch {world.root}/started")
    start, load = STARTS[shell]
    with tmux(world, (200, 50)) as terminal:
        terminal.enter(f"export PATH={world.bin}:$PATH; {start}")
        terminal.sees(f"{shell}-ready")
        terminal.enter(f"{load}; echo loaded | tr a-z A-Z")
        # Keys that come before the next prompt would go to the terminal's driver.
        terminal.until(lambda: "-ready:" in terminal.text.partition("LOADED")[2])
        for typed, whole in COMPLETED.items():
            terminal.type(f"splashdeck {typed}\tEND")
            terminal.sees(f"splashdeck {whole} END")
            terminal.press("C-u")
    assert not (world.root / "started").exists()
