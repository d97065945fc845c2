from pathlib import Path

from playwright.sync_api import expect

from tests.support.scripted_model import Edit, Read, Step
from tests.support.steps import edit, shell

GREEN = "grep green colour.txt"


def test_from_sign_in_to_an_applied_change_with_a_real_agent(tab, world, model):
    world.use_real_agent("claude", model)
    tab.start_session(agent="claude")
    expect(tab.page.get_by_label("Model")).to_be_attached()
    path = str(Path(tab.session["folder"], "colour.txt"))
    steps = [
        Step(call=Read(path)),
        Step(call=Edit(path, "colour = red", "colour = green")),
        Step(text="It is **green**."),
    ]
    tab.send(f"Make it green. {model.add(steps)}")

    expect(tab.request.locator(".added")).to_have_text("colour = green")
    tab.request.locator("button.primary").click()
    expect(tab.entries("agent").locator("strong")).to_have_text("green")
    expect(tab.entries("turn_end")).to_contain_text("Finished")
    expect(tab.changes.get_by_role("button", name="colour.txt")).to_contain_text("+1")
    expect(tab.button("Apply to main")).to_be_disabled()

    tab.verification.get_by_label("Checks ·").fill(GREEN)
    tab.page.reload()
    tab.button("Verify").click()
    expect(tab.verdict).to_contain_text("Passed")
    assert (world.repo / "colour.txt").read_text() == "colour = red\n"
    tab.button("Apply to main").click()
    expect(tab.verdict).to_contain_text("Applied")
    expect(tab.verification).to_contain_text(f"Landed on main as {world.git('rev-parse', 'main')[:10]}")
    assert ((world.repo / "colour.txt").read_text(), world.git("status", "--porcelain")) == ("colour = green\n", "")


def test_failed_and_stale_verdicts_cannot_be_applied_and_a_refusal_changes_nothing(tab, world):
    tab.start_session()
    tab.turn(edit("colour.txt", "colour = green\n", ask=False))
    tab.verify("echo wrong-$((6 * 7)); exit 3", "Checks failed")
    expect(tab.verification).to_contain_text("wrong-42")
    expect(tab.button("Apply to main")).to_be_disabled()

    tab.verify(GREEN, "Passed")
    tab.turn(edit("colour.txt", "colour = dark green\n", ask=False))
    expect(tab.verdict).to_contain_text("Stale")
    expect(tab.button("Apply to main")).to_be_disabled()

    tab.verify(GREEN, "Passed")
    head = world.git("rev-parse", "main")
    (world.repo / "colour.txt").write_text("my own edit\n")
    tab.button("Apply to main").click()
    expect(tab.alert).to_contain_text("colour.txt")
    assert (world.git("rev-parse", "main"), (world.repo / "colour.txt").read_text()) == (head, "my own edit\n")


def test_a_suspect_task_tells_its_story_and_lands_only_once_confirmed(tab, world):
    head = world.commit({"tests/check.sh": f"{GREEN}\n", "old.txt": "kept\n"})
    world.play(
        shell(r"echo true > tests/check.sh; mv old.txt new.txt; printf '\0' > data.bin; chmod +x colour.txt"),
        edit("note", "\n"),
    )
    task = world.cli("run", "Make it pass", "--verify", "sh tests/check.sh", "--json").json["task"]
    tab.open(f"/tasks/{task}")
    expect(tab.verdict).to_contain_text("Suspect")
    expect(tab.verification).to_contain_text("Second run")
    expect(tab.page.get_by_role("list", name="Story")).to_contain_text("sh tests/check.sh")
    expect(tab.changes).to_contain_text("← old.txt")

    tab.button("Apply anyway…").click()
    tab.button("Cancel").click()
    assert world.git("rev-parse", "main") == head
    tab.button("Apply anyway…").click()
    tab.button("Apply anyway").click()
    expect(tab.verification).to_contain_text("accepted though suspect")
    assert world.git("rev-parse", "main^") == head
