import pytest

from splashdeck.api.launcher import stop_daemon
from splashdeck.system import instance
from tests.support.tasks import GREEN, run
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
    "apply 3f": "apply 3fa2c81b07",
    "status --ho": "status --host",
    "sessions list --ho": "sessions list --host",
    "--host box sess": "--host box sessions",
    "--host box run --tier subs": "--host box run --tier substantial",
    "stop --h": "stop --help",
}


@pytest.mark.parametrize("shell", STARTS)
def test_a_tab_completes_commands_options_choices_and_files_and_asks_the_program_for_ids(world, shell):
    (world.home / "_splashdeck").write_text(world.cli("completions", shell).out)
    world.program("splashdeck", r"printf '\n\037begin\n3fa2c81b07\tA title\n'")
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


def test_ids_and_names_are_offered_with_no_daemon_and_none_of_this_machine_for_another(world):
    def offered(*words):
        done = world.cli("__complete", *words)
        assert (done.code, done.err) == (0, "")
        return dict(line.partition("\t")[::2] for line in done.out.partition("begin\n")[2].splitlines())

    assert (offered("apply", ""), world.data.root.exists()) == ({}, False)
    world.play(GREEN)
    made = run(world).json
    title = world.call("tasks/get", id=made["task"])["title"]
    stop_daemon(world.data)
    world.configure('[hosts.box]\ntarget = "me@box.example"')
    assert offered("apply", made["task"][:3]) == {made["task"]: title}
    assert list(offered("sessions", "show", "")) == [made["session"]]
    assert offered("sessions", "list", "--host", "") == {"box": "me@box.example"}
    assert offered("apply", "--host", "box", "") == {}
    assert list(offered("setup", "--host", "")) == ["codex", "claude", "gemini", "opencode"]
    assert {"claude", "fake"} <= offered("run", "--agent", "").keys()
    assert not instance.is_claimed(world.data)
