from playwright.sync_api import expect

from tests.support.steps import edit, say


def open_dialog(tab):
    tab.button("Session actions").click()
    tab.page.get_by_role("menuitem", name="Fork…").click()
    expect(tab.dialog.get_by_role("radio", name="Another approach")).to_be_focused()


def test_a_session_is_forked_for_another_approach_and_for_review(tab, world):
    parent = tab.start_session()
    tab.turn(edit("colour.txt", "colour = green\n", False), say("It is green."), prompt="Paint it green")
    open_dialog(tab)
    expect(tab.dialog.get_by_role("radio", name="In a worktree of its own")).to_be_checked()
    tab.check_accessibility()
    tab.page.keyboard.press("Enter")
    expect(tab.header.get_by_role("heading")).to_have_text("Fork: Paint it green")
    for text in ("It is green.", "your next prompt will carry a recap"):
        expect(tab.transcript).to_contain_text(text)
    expect(tab.changes).to_contain_text("colour.txt")
    expect(tab.prompt).to_be_focused()
    assert tab.session["folder"] != parent["folder"]

    tab.header.get_by_role("link", name="Forked from Paint it green").click()
    expect(tab.header.get_by_role("link", name="1 fork")).to_be_visible()
    open_dialog(tab)
    tab.page.keyboard.press("ArrowDown")
    tab.page.keyboard.press("Enter")
    expect(tab.header).to_contain_text("Reviews Paint it green")
    expect(tab.prompt).to_have_value(tab.session["draft"])
    assert (tab.session["folder"], len(world.prompts())) == (parent["folder"], 1)
    expect(tab.button("Send these findings to fake")).to_have_count(0)
    world.play(say("It is too green."))
    tab.prompt.press("Enter")
    expect(tab.entries("turn_end")).to_have_count(2)
    tab.button("Send these findings to fake").click()
    expect(tab.entries("user").last).to_contain_text("It is too green.")

    tab.button("2 forks").click()
    tab.page.keyboard.type("own")
    tab.page.keyboard.press("Enter")
    expect(tab.header.get_by_role("heading")).to_have_text("Fork: Paint it green")
