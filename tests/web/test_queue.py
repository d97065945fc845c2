from playwright.sync_api import expect

from tests.support.steps import WAIT_FOR_CANCEL, say, wait_for_file
from tests.support.world import wait_until


def sent(world, method="session/prompt"):
    return [blocks[0]["text"] for blocks in world.prompts(method)]


def enter(tab, text, key="Enter"):
    tab.prompt.fill(text)
    tab.prompt.press(key)
    expect(tab.prompt).to_have_value("")


def queue_of(tab):
    queue = tab.page.get_by_role("region", name="Queue")
    return queue, queue.get_by_role("listitem")


def test_an_interruption_goes_first_and_the_queue_follows_once_each_across_a_reload(tab, world):
    tab.start_session()
    queue, rows = queue_of(tab)
    world.play(say("Working."), WAIT_FOR_CANCEL)
    world.play(say("Interrupted."), wait_for_file(world.root / "go"))
    for text in ("First", "A", "B"):
        enter(tab, text)
    tab.prompt.fill("C")
    expect(tab.button("Interrupt")).to_be_enabled()
    expect(tab.button("Steer")).to_have_count(0)
    enter(tab, "C", "Control+Shift+Enter")
    expect(tab.transcript).to_contain_text("Interrupted.")

    tab.page.reload()
    expect(rows).to_have_text(["Edit: A", "Edit: B"])
    assert sent(world) == ["First", "C"]
    (world.root / "go").touch()
    expect(tab.entries("turn_end")).to_have_count(4)
    expect(queue).to_have_count(0)
    assert sent(world) == ["First", "C", "A", "B"]
    kinds = [entry.get("role", entry["type"]) for entry in tab.session["entries"]]
    assert kinds == ["user", "agent", "turn_end"] * 4


def test_queued_prompts_are_steered_moved_removed_and_edited_while_held(tab, world):
    world.manner({"steering": True})
    session = tab.start_session()
    queue, rows = queue_of(tab)
    editor = queue.get_by_label("Queued prompt")
    world.play(say("Working."), wait_for_file(world.root / "go"))
    world.play(say("Working again."), WAIT_FOR_CANCEL)
    for text in ("First", "Add tests", "Update the manual", "Never mind", "Keep it short", "Tidy up"):
        enter(tab, text)
    tab.prompt.fill("Use tabs")
    tab.check_accessibility()
    enter(tab, "Use tabs", "Control+Enter")
    rows.nth(3).get_by_role("button", name="Steer with this now").click()
    expect(rows).to_have_count(4)
    rows.nth(2).get_by_role("button", name="Remove").click()
    expect(rows).to_have_count(3)
    rows.nth(1).get_by_role("button", name="Move up").click()
    expect(rows).to_contain_text(["Update the manual", "Add tests", "Tidy up"])
    assert sent(world, "_session/steering") == ["Use tabs", "Keep it short"]

    tab.button("Edit: Update the manual").click()
    expect(queue).to_contain_text("Held while you edit")
    editor.fill("Rewrite the manual")
    (world.root / "go").touch()
    expect(tab.entries("turn_end")).to_have_count(1)
    tab.page.reload()
    expect(editor).to_have_value("Rewrite the manual")
    tab.check_accessibility()
    editor.press("Enter")
    expect(tab.transcript).to_contain_text("Working again.")

    tab.button("Stop").click()
    expect(tab.button("Resume")).to_be_enabled()
    tab.button("Edit: Add tests").click()
    editor.fill("Add many tests")
    prompt = world.call("sessions/watch", id=session["id"])["controls"]["queue"]["prompts"][0]["id"]
    world.call("queue/send", id=session["id"], prompt=prompt, if_busy="interrupt")
    expect(queue).to_contain_text("before your edit was saved")
    expect(editor).to_be_focused()
    tab.check_accessibility()
    tab.button("Move to the composer").click()
    expect(tab.prompt).to_have_value("Add many tests")
    tab.button("Resume").click()
    wait_until(lambda: len(sent(world)) == 4)
    assert sent(world) == ["First", "Rewrite the manual", "Add tests", "Tidy up"]
