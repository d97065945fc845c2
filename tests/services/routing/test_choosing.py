"""Work that names no agent, and the policy that it is held to."""

from tests.support.routing import routing
from tests.support.tasks import CHECK, GREEN

RUN = ("run", "Make it green", "--verify", CHECK)


def test_a_dry_run_makes_nothing_a_race_is_routed_and_with_nobody_eligible_it_is_blocked(world):
    first, second = routing(world, "fake", "other")
    first.sign_in(used=70)
    (world.repo / "colour.txt").write_text("colour = mine\n")
    objects = world.git("count-objects")
    dry = world.cli(*RUN, "--dry-run", "--include-changes", "--max-passes", 2)
    told = (
        f"Check: {CHECK}",
        "At most: 2 passes",
        "Agent other\n  1. other: It has no results",
        "30% of its quota left",
    )
    assert (dry.code, [text for text in told if text not in dry.out]) == (0, [])
    (plan := world.root / "plan.json").write_text('{"title": "Paint", "tasks": [{"id": "a", "prompt": "Paint"}]}')
    assert "another worker may get it" in world.cli("run", "--plan", plan, "--verify", CHECK, "--dry-run").out
    assert (world.call("sessions/list"), world.call("projects/list"), second.prompts()) == ([], [], [])
    assert world.git("count-objects") == objects

    second.play(GREEN)
    second.play(GREEN)
    race = world.cli(*RUN, "--attempts", 2, "--json").json
    assert [each["agent"] for each in race["standings"]["entrants"]] == ["other", "other"]
    assert (race["verdict"], race["contract"]["routed"]["escalations"]) == ("passed", 0)

    first.sign_in(kind="api_key")
    (world.repo / ".splashdeck.toml").write_text("[routing]\nreserve = 0.7\n")
    blocked, dry = world.cli(*RUN), world.cli(*RUN, "--dry-run", "--json")
    told = (
        "fake: It works on an API key",
        'billing = "any"',
        "70% is kept in reserve",
        "load: It is not",
        "--agent ID",
    )
    assert (blocked.code, [text for text in told if text not in blocked.err]) == (3, [])
    assert (dry.code, dry.json["agents"], len(world.call("tasks/list"))) == (3, [], 2)


def test_a_project_tightens_without_trust_and_a_looser_or_broken_file_says_so(world):
    file = world.repo / ".splashdeck.toml"
    file.write_text(recipe := 'verify = "true"\n')
    trusted = world.call("projects/file", folder=str(world.repo))["digest"]
    world.call("projects/trust", folder=str(world.repo), digest=trusted)
    file.write_text(f"{recipe}[tasks]\nmax_passes = 2\nmax_cost = 9\n")
    world.commit({"inner/.splashdeck.toml": "[routing]\nescalations = 0\n"})
    inner = world.repo / "inner"
    assert world.call("projects/file", folder=str(inner))["trusted"]

    assert world.cli("configure", "--max-cost", 5, "--billing", "fake=any", "--unset", "default_agent").code == 0
    policy = world.cli("policy", "--json", cwd=inner).json
    assert {each["name"]: (each["value"], each["file"]) for each in policy["settings"] if each["file"]} == {
        "routing.escalations": (0, str(inner / file.name)),
        "tasks.max_passes": (2, str(file)),
        "tasks.max_cost": (5, str(world.config)),
        "agents.fake.billing": ("any", str(world.config)),
    }
    note = f"{file} sets tasks.max_cost to 9, but a project can only tighten it, so it is 5."
    dry = world.cli(*RUN, "--agent", "fake", "--dry-run", "--json").json["contract"]
    assert (dry["limits"]["passes"], dry["limits"]["cost"], dry["unheeded"]) == (2, 5, [note])
    above = world.cli(*RUN, "--agent", "fake", "--max-passes", 3)
    assert (above.code, f"raise max_passes under [tasks] in {file}" in above.err) == (2, True)

    file.write_text("[tasks]\nmax_pases = 2\n")
    broken = world.cli(*RUN, "--agent", "fake")
    assert (broken.code, "line 2" in broken.err, world.call("tasks/list")) == (2, True, [])
    before = world.config.read_bytes()
    assert world.cli("configure", "--unset", "max_cost", env={"SPLASHDECK_DEPTH": "1"}).code == 3
    assert world.cli("configure", "--max-cost", "nan").code == 2
    assert world.config.read_bytes() == before
