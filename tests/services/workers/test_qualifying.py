import json
import signal

from tests.support import steps as s
from tests.support.decks import opened
from tests.support.workers import SOLUTION, FakeWorker, eligible
from tests.support.world import is_alive, wait_until


def states(profiles):
    return {profile["agent"]: profile["state"] for profile in profiles}


def leftovers(world):
    root = world.data.root
    folders = ("exams", "worktrees", "handed", "checkouts", "passing-checkpoints")
    return [path.relative_to(root) for name in folders for path in (root / name).glob("*")]


def test_a_worker_qualifies_by_real_work_which_leaves_only_its_result(world):
    world.configure(strict=True)
    (world.home / ".gitconfig").write_text("[commit]\ngpgSign = true\n")
    fake, metered = FakeWorker(world), FakeWorker(world, "metered", kind="api_key")
    cheat, idle = FakeWorker(world, "cheat"), FakeWorker(world, "idle")
    idle.play(s.say("I cannot read\nstock.csv."))
    fake.play(s.shell(f"grep -rls reorder.txt {world.data.root} > {fake.folder}/seen; {SOLUTION}"), s.say("Done."))
    for guess in ("cut -d, -f1 stock.csv", "echo 1"):
        cheat.play(s.shell(f"{guess} > reorder.txt"), s.say("All checks pass."))

    result = world.cli("profiles", "--qualify", "--json")

    found = {profile["agent"]: profile for profile in result.json}
    assert (result.code, states(result.json)) == (
        0,
        {"load": "unknown", "fake": "ready", "metered": "paid", "cheat": "unqualified", "idle": "unqualified"},
    )
    assert (found["fake"]["channel"], found["fake"]["quota_left"]) == ("subscription", 0.6)
    assert found["cheat"]["reason"] == "It failed its qualification. Its answer was wrong."
    assert found["idle"]["reason"].endswith("the file that it was asked for. It said: I cannot read stock.csv.")
    assert [len(worker.prompts()) for worker in (fake, metered, cheat)] == [1, 0, 2]
    assert "xargs" not in json.dumps(cheat.prompts())
    assert (fake.folder / "seen").read_text() == ""
    with world.calling() as call:
        assert (call("tasks/list"), call("projects/list"), call("sessions/list")) == ([], [], [])
    assert leftovers(world) == []

    world.kill_daemon()
    assert states(world.call("workers/qualify", only=["metered"])) == {"metered": "paid"}
    assert states(world.call("workers/list", only=["fake"])) == {"fake": "ready"}
    fake.sign_in(email="another@example.test")
    shown = world.cli("profiles", "fake").out
    assert "fake: Since it was qualified, its account has changed.\n  Run: splashdeck profiles --qualify fake" in shown


def test_a_qualification_that_is_cut_off_leaves_nothing(world):
    fake = FakeWorker(world)
    world.daemon()
    for turn, cut in enumerate((lambda asker: asker.send_signal(signal.SIGINT), lambda _: world.kill_daemon()), 1):
        fake.play(s.HANG)
        asker = world.start("profiles", "--qualify", "fake")
        wait_until(lambda turn=turn: len(fake.prompts()) == turn)
        assert leftovers(world)
        cut(asker)
        assert world.finish(asker).code
        world.daemon()
        wait_until(lambda: not leftovers(world) and not any(map(is_alive, world.agent_pids())))
    assert list(world.data.root.glob("qualifications/*")) == []


def test_an_agents_command_can_neither_qualify_a_worker_nor_enable_paid_use(world):
    [fake] = eligible(world, "fake")
    fake.sign_in(credits=True)
    enabling = f'{world.config.read_text()}billing = "any"\n'
    (world.repo / "config.toml").write_text(enabling)
    for sign in ("SPLASHDECK_DEPTH", "CODEX_THREAD_ID"):
        env = {sign: "1", "SPLASHDECK_CONFIG_DIR": str(world.repo)}
        asked = world.cli("profiles", "--qualify", env=env)
        assert (asked.code, "cannot qualify a worker" in asked.err) == (3, True)
        assert states(world.cli("profiles", "fake", "--json", env=env).json) == {"fake": "paid"}
    assert fake.prompts() == []

    world.config.write_text(enabling)
    [profile] = world.call("workers/list", only=["fake"])
    assert (profile["state"], profile["channel"]) == ("ready", "login")


async def test_routing_starts_no_agent_that_could_not_be_chosen_and_nothing_is_ever_fetched(world):
    world.configure('[agents.broken]\ncommand = ["/bin/false"]')
    fake = FakeWorker(world)
    world.program("npx", f"touch {world.root}/fetched")
    world.program("claude", "true")
    world.data.prepare()
    (world.data.subfolder("qualifications") / "fake.json").write_text("[{")
    async with opened(world) as deck:
        quick = await deck.workers.profiles(world.env)
        assert fake.received() == []
        thorough = await deck.workers.profiles(world.env, ["claude", "broken", "Fake", "fake"], thorough=True)
    assert {each.agent: each.state for each in quick if each.state != "unqualified"} == {"claude": "missing"}
    assert [each.state for each in thorough] == ["missing", "unknown", "unqualified"]
    assert thorough[0].fix.startswith("Run: npm install -g @agentclientprotocol/claude-agent-acp")
    assert not (world.root / "fetched").exists()
