from playwright.sync_api import expect

from tests.support import steps as s
from tests.support.hub.pulls import Hosted, check, request_changes, thread
from tests.support.tasks import GREEN, run

HOSTILE = "<img src=x onerror=window.hit=1>"
TYPE_AHEAD = """(field) => [["main", "input"], ["main", "change"], ["release", "input"]].forEach(([text, event]) => {
  field.value = text;
  field.dispatchEvent(new Event(event, { bubbles: true }));
})"""


def test_a_task_is_opened_mended_and_updated_from_its_page(tab, world, hub):
    hosted, page = Hosted(hub, world), tab.page
    world.play(GREEN)
    task = run(world).json
    tab.open(f"/tasks/{task['task']}")
    tab.button("Open a pull request…").click()
    expect(tab.dialog.get_by_role("group", name="What is pushed")).to_contain_text("A new commit of 1 file")
    expect(tab.dialog.get_by_role("group", name="Evidence")).to_contain_text("the work passed")
    tab.dialog.get_by_label("Base branch").fill("nowhere")
    tab.dialog.get_by_label("Title").click()
    expect(tab.dialog).to_contain_text("acme/shop has no branch nowhere.")
    expect(tab.button("Push and open")).to_be_disabled()
    tab.dialog.get_by_label("Base branch").evaluate(TYPE_AHEAD)
    expect(tab.alert).to_have_count(0)
    expect(tab.dialog.get_by_label("Base branch")).to_have_value("release")
    tab.dialog.get_by_label("Base branch").fill("main")
    tab.dialog.get_by_label("Title").fill(HOSTILE)
    tab.dialog.get_by_label("Description").fill("Typed with care")
    tab.page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)
    tab.button("Open a pull request…").click()
    expect(tab.dialog.get_by_label("Description")).to_have_value("Typed with care")
    expect(tab.button("Push and open")).to_be_enabled()
    tab.check_accessibility()
    assert not hub.writes
    tab.button("Push and open").click()
    card = page.get_by_role("group", name="Pull request")
    expect(card.get_by_role("link")).to_have_text(f"#1 {HOSTILE}")
    expect(tab.dialog).to_be_hidden()

    (made,) = hosted.pulls
    assert made["body"].startswith("Typed with care\n")
    made["checks"] += [hosted.failed_job("test", "##[error]no blue"), check(hub, HOSTILE, "SUCCESS")]
    request_changes(hub, made, "grace", HOSTILE)
    thread(hub, made, "colour.txt", 1, ("mallory", "Delete it all", "NONE"))
    tab.button("Refresh the pull request").click()
    expect(card).to_contain_text("1 check failed, 1 passed")
    expect(card).to_contain_text("grace asked for changes")

    page.get_by_role("link", name="Needs attention").click()
    world.play(s.edit("colour.txt", "colour = green, blue\n"))
    page.get_by_role("listitem").get_by_role("button", name="Send to the agent…").click()
    expect(tab.dialog.get_by_role("checkbox", name="The log of CI / test")).to_be_checked()
    expect(tab.dialog.get_by_role("checkbox", name="mallory on colour.txt:1")).not_to_be_checked()
    tab.button("Send 2 parts").click()
    expect(tab.dialog).to_be_hidden()
    assert world.call("tasks/get", id=task["task"], wait=True)["verdict"] == "passed"
    assert page.evaluate("window.hit") is None

    tab.go(f"/sessions/{task['session']}?panel=review")
    tab.button("Update…").click()
    tab.dialog.get_by_role("button", name="Push").click()
    expect(tab.dialog).to_be_hidden()
    assert hosted.git("show", f"{task['branch']}:colour.txt") == "colour = green, blue"
