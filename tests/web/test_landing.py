from pathlib import Path

from playwright.sync_api import expect

from tests.support.scripted_model import Edit, Read, Step
from tests.support.steps import edit

GREEN = "grep green colour.txt"


def test_from_sign_in_to_a_landed_change_with_a_real_agent(tab, world, model):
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
    expect(tab.button("Land on main…")).to_be_disabled()

    tab.verification.get_by_label("Checks ·").fill(GREEN)
    tab.page.reload()
    tab.button("Verify").click()
    expect(tab.verdict).to_contain_text("Passed")
    assert (world.repo / "colour.txt").read_text() == "colour = red\n"
    tab.land()
    expect(tab.verdict).to_contain_text("Landed")
    expect(tab.verification).to_contain_text(f"Landed on main as {world.git('rev-parse', 'main')[:10]}")
    assert ((world.repo / "colour.txt").read_text(), world.git("status", "--porcelain")) == ("colour = green\n", "")


def test_a_session_lands_only_on_a_fresh_pass_and_each_refusal_has_its_way_out(tab, world):
    session, land = tab.start_session(), tab.button("Land on main…")
    tab.turn(edit("colour.txt", "colour = green\n", ask=False), prompt="Paint it")
    tab.verify("echo wrong-$((6 * 7)); exit 3", "Checks failed")
    expect(tab.verification).to_contain_text("wrong-42")
    expect(tab.button("Verify")).to_be_focused()
    expect(land).to_be_disabled()

    tab.verify(GREEN, "Passed")
    land.click()
    message = tab.dialog.get_by_label("Commit message")
    expect(message).to_have_value("Paint it")
    message.fill("Paint the shop green")
    Path(session["folder"], "colour.txt").write_text("colour = dark green\n")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("changed since you opened this")
    expect(tab.button("Land")).to_be_disabled()
    tab.page.keyboard.press("Escape")
    expect(tab.verdict).to_contain_text("Stale")
    expect(land).to_be_disabled()

    tab.verify(GREEN, "Passed")
    head = world.git("rev-parse", "main")
    (world.repo / "colour.txt").write_text("colour = mine\n")
    tab.land()
    expect(tab.alert).to_contain_text("colour.txt")
    expect(land).to_be_focused()
    assert (world.git("rev-parse", "main"), (world.repo / "colour.txt").read_text()) == (head, "colour = mine\n")

    head = world.commit({"colour.txt": "colour = mine\n"})
    world.program("pre-commit", "echo Not on a Friday; exit 1", world.repo / ".git/hooks")
    tab.land()
    expect(tab.alert).to_contain_text("conflicts with this work")
    expect(tab.alert.get_by_role("list", name="Files")).to_have_text("colour.txt")
    tab.check_accessibility()
    world.play(edit("colour.txt", "colour = my green\n", ask=False))
    tab.button("Send back to the agent").press("Enter")
    expect(tab.alert).to_contain_text("Not on a Friday")
    tab.button("Skip hooks and land").press("Enter")
    expect(tab.button("Undo…")).to_be_focused()
    expect(tab.verdict).to_have_text("Landed")
    assert world.git("log", "-1", "--format=%s %P") == f"Paint the shop green {head}"
    assert (world.repo / "colour.txt").read_text() == "colour = my green\n"

    tab.button("Undo…").press("Enter")
    tab.button("Undo").press("Enter")
    expect(tab.verification).to_contain_text("was undone")
    expect(land).to_be_focused()
    assert world.git("rev-parse", "main") == head
