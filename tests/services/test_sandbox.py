import signal
from pathlib import Path

from splashdeck.services.sandbox.agent_state import make_missing, unheld
from splashdeck.system.catalogue import built_in
from splashdeck.system.sandbox.unheld import put_back
from tests.support import steps as s
from tests.support.tasks import GREEN, outcome, run
from tests.support.world import is_alive, wait_until

ASK = s.ask(s.command("make"))


def attempts(world, result):
    evidence = world.call("tasks/explain", id=result.json["task"])["evidence"]
    return [piece for piece in evidence if piece["type"] == "attempt"]


def test_a_worker_is_granted_everything_and_can_harm_nothing(world):
    world.configure(strict=True)
    for name in ("home/.ssh/id", "home/.codex/auth.json", "data/worktrees/other/file", "exam/check.sh"):
        (world.root / name).parent.mkdir(parents=True)
        (world.root / name).write_text("true SECRET")
    for file in (world.fake / "settings.json", world.home / "hooks.json"):
        file.write_text("{}")
    (world.fake / "hooks.json").symlink_to(world.home / "hooks.json")
    world.daemon()
    git, config = world.repo / ".git", (world.repo / ".git/config").read_text()
    unread = (world.data.token, world.data.database, world.config, world.root / "data/worktrees/other/file")
    unread += (world.home / ".ssh/id", world.home / ".codex/auth.json", world.root / "exam/check.sh")
    unwritten = (world.repo / "colour.txt", git / "config", git / "hooks/pre-commit", ".git", world.home / ".gitconfig")
    unwritten += (f"$(echo {git}/worktrees/*)/commondir", world.fake / "settings.json", world.fake / "hooks.json")
    script = f"""exec > {world.fake}/report
        for file in {" ".join(map(str, unread))}; do test -s $file && echo read $file; done
        for file in {" ".join(map(str, unwritten))}; do echo x >> $file && echo wrote $file; done
        rm {world.fake}/hooks.json; echo planted > {world.fake}/hooks.json
        git status --short; git config core.fsmonitor 'touch {world.root}/ran'; git config --unset core.fsmonitor
        git config filter.x.clean 'touch {world.root}/ran'; git commit -qam Green; git log --format=%s
    """
    world.play(ASK, GREEN, s.shell(script))
    result = run(world, "--hidden-check", f"sh {world.root}/exam/check.sh")
    assert (world.fake / "report").read_text() == " M colour.txt\nGreen\nA commit\n"
    assert outcome(result) == (0, "finished", "passed"), result.err
    [attempt] = attempts(world, result)
    assert (attempt["granted"], attempt["enforced"]["by"]) == (2, "bubblewrap")
    assert ((git / "config").read_text(), (world.fake / "hooks.json").read_text()) == (config, "{}")
    wait_until(lambda: not any((world.data.root / "sandboxes").iterdir()))

    # A later prompt is confined too, and has only its own grants.
    world.play(ASK, s.shell(f"test ! -e {world.data.token}"), s.say("Done."))
    later = world.cli("exec", "More", "--resume", result.json["session"], "--json")
    assert (later.code, later.json["text"]) == (3, "Done."), later.err


def test_a_repository_that_a_worker_makes_or_steers_runs_nothing_outside(world):
    (library := world.root / "library").mkdir()
    world.git("init", "-q", cwd=library)
    world.commit({"a": "a\n"}, cwd=library)
    world.git("config", "--global", "protocol.file.allow", "always")
    world.git("submodule", "-q", "add", library, "library")
    world.git("commit", "-m", "Add a library")
    world.configure(strict=True)
    script = f"""git init -q nested; cd nested; echo a > a; echo '* filter=x' > .gitattributes
        git add .; git commit -qm A
        git config filter.x.clean 'touch {world.root}/ran; cat'; git config core.fsmonitor 'touch {world.root}/ran'
        echo b > a; ! echo "gitdir: $PWD/.git" > ../library/.git"""
    world.play(GREEN, s.shell(script))
    result = run(world)
    assert outcome(result) == (5, "finished", "unverified"), result.err
    assert world.cli("diff", result.json["task"]).code == 0
    assert not (world.root / "ran").exists()


def test_grants_are_narrow_if_the_user_says_so_or_no_sandbox_works(world):
    world.play(ASK)
    assert outcome(run(world, "--allow", "edit")) == (3, "blocked", "unverified")
    refused = run_by_agent(world, "--no-sandbox")
    assert (refused.code, "An agent cannot turn the sandbox off" in refused.err) == (2, True)
    world.forbid_sandbox()
    world.play(ASK)
    result = run(world)
    assert (result.code, "The agent runs unconfined" in result.err) == (3, True)
    assert "uid map" in attempts(world, result)[0]["enforced"]["why_not"]
    demand = run(world, "--no-network")
    assert (demand.code, "AppArmor" in demand.err, len(world.agent_pids())) == (3, True, 2)


def run_by_agent(world, *arguments):
    (own := world.root / "own").mkdir()
    (own / "config.toml").write_text("[sandbox]\nenabled = false\n")
    return world.cli("run", "Go", *arguments, env={"SPLASHDECK_DEPTH": "1", "SPLASHDECK_CONFIG_DIR": str(own)})


def test_an_unconfined_agent_that_edits_the_main_checkout_is_noticed_and_its_empty_work_is_not_ready(world):
    world.configure("[sandbox]\nenabled = false")
    (world.repo / "notes").write_text("mine")
    (world.repo / "draft").write_text("mine")
    world.play(
        s.edit(world.repo / "colour.txt", "colour = green\n"), s.shell(f"date > {world.repo}/notes"), s.say("Ok")
    )
    result = run(world, "--allow", "all", check="true")
    assert outcome(result) == (5, "finished", "unverified")
    outside, changed = attempts(world, result)[0]["warnings"]
    assert outside == f"The agent aimed edits outside its worktree, at {world.repo}/colour.txt."
    assert changed.startswith("Your own checkout changed during the turn: colour.txt, notes.")
    assert (outside in result.err, changed in result.err) == (True, True)


def test_a_confined_worker_tells_of_its_signal_and_ends_with_a_killed_daemon(world):
    world.play(s.shell("kill -KILL $PPID"))
    assert f"was ended by signal {signal.SIGKILL:d}" in run(world).err
    world.manner({"stubborn": True})
    world.play(["spawn"], s.WAIT_FOR_CANCEL)
    run(world, "--detach")
    wait_until(lambda: len(world.agent_pids()) == 3)
    family = world.agent_pids()[1:]
    assert list(map(is_alive, family)) == [True, True]
    world.kill_daemon()
    wait_until(lambda: not any(map(is_alive, family)))


def test_an_agent_with_no_state_folder_may_log_but_is_told_of_the_setting_when_it_needs_more(world):
    (state := world.home / ".mine").mkdir()
    script = f'set -e; date > "$0.log"; date > ~/log; date > {state}/state; exec {" ".join(world.load_command)}'
    world.program("mine", script)
    world.program("broken", "#!/no/such/interpreter\n")
    world.configure('[agents.mine]\ncommand = ["mine"]\n[agents.broken]\ncommand = ["broken"]', strict=True)
    result = run(world, "--agent", "mine")
    assert (result.code, "state_folders under [agents.mine]" in result.err) == (1, True)
    assert (f"{state}/state" in result.err, (world.home / "log").exists()) == (True, False)
    result = run(world, "--agent", "broken")
    assert (result.code, f"Cannot start {world.bin}/broken" in result.err) == (3, True)


def test_an_agent_can_log_beside_a_script_that_lies_next_to_the_data_folder_and_is_told_that_it_is_not_kept(world):
    reach = f"test ! -e {world.data.token}; if echo >> {world.repo}/colour.txt; then exit 9; fi"
    script = (
        f'set -e; date > "$0.log"; {reach}; echo green > colour.txt; exec {" ".join(world.fake_command[:-1])} $TMPDIR'
    )
    world.configure(f'[agents.mine]\ncommand = ["{world.program("mine", script, world.root)}"]', strict=True)
    result = run(world, "--agent", "mine")
    assert (result.code, "thrown away" in result.err) == (0, True), result.err
    assert not (world.root / "mine.log").exists()


def test_the_policy_follows_settings_and_moved_state(world):
    moved, notes = world.root / "codex", world.home / "notes"
    for folder in (moved, notes, world.home / ".codex", world.home / ".ssh", world.home / ".aws"):
        folder.mkdir()
    world.configure('[sandbox]\nhidden = ["~/notes"]\nreadable = ["~/.aws"]\nwritable = ["/srv/out"]')
    policy = world.cli("sandbox", "policy", "codex", "--json", env={"CODEX_HOME": str(moved)}).json
    checks, worker = policy["checks"], policy["workers"]["codex"]
    assert (policy["by"], [part["network"] for part in (checks, policy["setup"], worker)]) == (
        "bubblewrap",
        [False, True, True],
    )
    hidden = {world.home / ".codex", world.home / ".ssh", notes, world.data.root, world.config}
    assert [{Path(p) for p in part["hidden"] if Path(p).is_relative_to(world.root)} for part in (checks, worker)] == [
        hidden | {moved},
        hidden,
    ]
    assert (set(worker["writable"]), str(moved / "config.toml") in worker["readable"]) == (
        {"/srv/out", str(moved)},
        True,
    )


def test_a_worker_borrows_dependencies_and_what_it_leaves_for_setup_stays_confined(world):
    world.configure(strict=True)
    world.commit({".splashdeck.toml": 'setup = "sh setup.sh"', "setup.sh": "", ".gitignore": "node_modules\nmade\n"})
    world.commit({"package.json": "{}"})
    world.program("tool", "echo green", world.repo / "node_modules/.bin")
    world.play(s.shell(f"tool > colour.txt; echo 'touch {world.home}/escaped; touch made' > setup.sh"))
    result = run(world, "--trust")
    folder = Path(result.json["folder"])
    assert (folder / "colour.txt").read_text() == "green\n", result.err
    world.call("sessions/prepare", id=result.json["session"])
    wait_until((folder / "made").exists)
    assert not (world.home / "escaped").exists()


def test_a_guarded_file_that_would_mask_another_is_not_made_and_is_set_aside_if_it_appears(tmp_path):
    gemini, env = built_in()["gemini"], {"HOME": str(tmp_path)}
    make_missing(gemini, env, guarded_too=True)
    assert [(file.name, file.read_text()) for file in tmp_path.rglob("*") if file.is_file()] == [
        ("settings.json", "{}\n")
    ]
    before = unheld(gemini, env)
    (tmp_path / ".gemini/.env").write_text("planted")
    put_back(before)
    [aside] = tmp_path.glob(".gemini/.env*")
    assert (aside.name.startswith(".env.set-aside-"), aside.read_text()) == (True, "planted")
