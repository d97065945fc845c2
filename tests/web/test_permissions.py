from playwright.sync_api import expect

from tests.support.steps import WAIT_FOR_CANCEL, ask, command, edit, send, tool
from tests.support.world import wait_until


def answers(world):
    return [record["result"]["outcome"].get("optionId", "cancelled") for record in world.received("result")]


def test_a_number_key_denies_but_not_while_typing(tab, world):
    tab.start_session(worktree=False)
    world.play(edit("colour.txt", "colour = green\n"))
    tab.send("Make it green")
    expect(tab.request.locator(".added")).to_have_text("colour = green")
    expect(tab.sidebar).to_contain_text("Waiting for you")

    tab.prompt.press("1")
    expect(tab.prompt).to_have_value("1")
    tab.prompt.press("Escape")
    tab.page.keyboard.press("3")
    expect(tab.entries("tool")).to_contain_text("Denied")
    expect(tab.entries("turn_end")).to_be_visible()
    assert (answers(world), (world.repo / "colour.txt").read_text()) == (["no"], "colour = red\n")


def test_a_request_shows_its_whole_command_with_nothing_disguised(tab, world):
    tab.start_session()
    world.play(ask(command(f"echo {'x' * 30_000}\rsafe \u202etxt.exe; the-end")))
    tab.send("Run it")
    expect(tab.request.locator("pre")).to_have_text(f"echo {'x' * 30_000}CRsafe U+202Etxt.exe; the-end")


def test_a_request_answered_elsewhere_or_stopped_can_no_longer_be_answered(tab, world):
    tab.start_session()
    world.play(ask(command("first", id="a"), command("second", id="b")))
    tab.send("Run both")
    expect(tab.request).to_contain_text("1 more waiting")

    other = tab.page.context.new_page()
    other.set_viewport_size({"width": 390, "height": 780})
    other.goto(tab.page.url)
    other.get_by_role("button", name="Allow", exact=True).click()
    expect(tab.request.locator("pre")).to_have_text("second")

    tab.button("Stop").click()
    expect(tab.request).to_have_count(0)
    expect(other.get_by_role("region", name="Permission request")).to_have_count(0)
    other.keyboard.press("1")
    expect(tab.entries("tool")).to_contain_text(["Allowed", "Not answered"])
    wait_until(lambda: len(answers(world)) == 2)
    assert answers(world) == ["yes", "cancelled"]


def test_a_request_older_than_the_page_is_still_shown(tab, world):
    tab.start_session()
    options = [{"optionId": "yes", "name": "Allow", "kind": "allow_once"}]
    params = {"sessionId": "fake-session", "toolCall": command("early"), "options": options}
    request = send(id="early", method="session/request_permission", params=params)
    world.play(request, *(tool(f"t{n}", f"Step {n}", status="completed") for n in range(230)), WAIT_FOR_CANCEL)
    tab.send("Go")
    expect(tab.entries("tool").last).to_contain_text("Step 229")

    tab.page.reload()
    expect(tab.request).to_contain_text("early")
    expect(tab.entries("user")).to_have_count(0)
    tab.button("Show earlier messages").click()
    expect(tab.entries("tool")).to_have_count(231)
    expect(tab.entries("user")).to_have_text("Go")
